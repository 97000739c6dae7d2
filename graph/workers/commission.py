"""All that a creator and its reviewers are told about one post."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from copydesk.brands.belonging import brand_of
from copydesk.campaigns.plans import Plan, PlannedPost
from copydesk.checks import Rules
from copydesk.checks.sources import brief_of, rules_for
from copydesk.kit.edit_lessons import Fix
from copydesk.kit.records import corrections_for
from copydesk.posts.changes import as_brief
from copydesk.posts.post import Draft, Post
from copydesk.text.languages import language_of
from graph.context.briefing import Briefing, briefing_for
from graph.model.client import Call
from graph.prompts import Prompt
from graph.state import Services


@dataclass(frozen=True)
class Commission:
    services: Services
    thread: str
    briefing: Briefing
    rules: Rules
    language: str
    angle: str = ""
    is_thread: bool = False
    needs_a_picture: bool = False
    audience: str = ""
    findings: str = ""
    speciality: str = ""
    criterion: str = ""
    when: str = ""
    # For a rewrite: the words so far, and what to do with them. It holds through every round.
    earlier: Draft | None = None
    instruction: str = ""
    fixes: Sequence[Fix] = ()
    on_text: Callable[[str], None] = lambda _: None

    @classmethod
    async def new(cls, services: Services, thread: str, planned: PlannedPost, brief: str) -> Self:
        briefing = await briefing_for(services.store, thread, brief, planned.angle)
        rules = await rules_for(services.store, thread, planned.network, brief)
        return cls(
            services,
            thread,
            briefing,
            rules,
            planned.language
            or rules.network.language
            or (await brand_of(services.store, thread)).writes_in
            or language_of(brief),
            planned.angle,
            is_thread=planned.is_thread and rules.network.has_threads,
            needs_a_picture=planned.needs_picture or rules.network.needs_media,
            audience=briefing.audience,
            fixes=briefing.fixes,
        )

    @classmethod
    async def to_rewrite(
        cls, services: Services, post: Post, instruction: str, language: str = ""
    ) -> Self:
        store = services.store
        brief = f"{await brief_of(store, post)}\n{as_brief(instruction, post)}".strip()
        as_it_is = PlannedPost(network=post.network, angle=post.angle)
        job = await cls.new(services, post.thread, as_it_is, brief)
        planned = (await store.get(Plan, post.plan)).outline.audience if post.plan else ""
        corrections = await corrections_for(store, post.thread, post.kit_marks.corrections)
        return replace(
            job,
            rules=replace(job.rules, corrections=corrections),
            language=language or language_of(post.words.whole),
            is_thread=post.is_thread,
            audience=planned or job.audience,
            earlier=post,
            instruction=instruction or "Say it in a fresh way.",
            fixes=[*job.fixes, *post.learning.fixes],
        )

    def call(self, prompt: Prompt, max_tokens: int) -> Call:
        """A call whose reply is not the copy, and so is not shown live."""
        return Call(self.thread, prompt, max_tokens)
