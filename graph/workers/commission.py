"""All that a creator and its reviewers are told about one post, planned or not."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from copydesk.access.visibility import draws_on_its_brand
from copydesk.accounts.roster import roster_of
from copydesk.brands.belonging import brand_of
from copydesk.calendar.slots import Timing, day_name
from copydesk.campaigns.campaign import Campaign
from copydesk.campaigns.plans import Plan
from copydesk.checks import Rules
from copydesk.checks.sources import rules_for
from copydesk.kit.edit_lessons import Fix
from copydesk.kit.records import corrections_for
from copydesk.posts.changes import brief_to_rewrite
from copydesk.posts.orders import Order
from copydesk.posts.post import Draft, Post
from copydesk.posts.saving import thread_posts
from copydesk.requests import Rewrite
from copydesk.store import StoreReader
from copydesk.text.extras import Extra, changed_kinds
from copydesk.text.languages import language_of
from graph.context.briefing import Briefing, briefing_for
from graph.context.other_posts import arc_of, day_of, place_in, siblings_of
from graph.context.prompt_budget import room_for_posts
from graph.model.client import Call
from graph.prompts import Prompt, as_data
from graph.state import Services

_AS_THE_BRIEF = "the brief's language, unless the brief or the voice names another"
_AS_IT_IS = "its present language, unless you are asked for another"


@dataclass(frozen=True)
class Commission:
    services: Services
    order: Order
    briefing: Briefing
    rules: Rules
    language: str
    audience: str
    today: str
    when: str
    launch: str
    arc: str
    place: str
    siblings: str
    # From the plan's task, and the research before it.
    findings: str = ""
    speciality: str = ""
    criterion: str = ""
    # Other writers' versions of it, and of the posts around it.
    rough_drafts: str = ""
    lost_its_rough_drafts: bool = False
    # For a rewrite: the words so far, and what to do with them. It holds through every round.
    earlier: Draft | None = None
    instruction: str = ""
    fixes: Sequence[Fix] = ()
    on_text: Callable[[str], None] = lambda _: None
    # Set once the model has begun on its first draft.
    is_under_way: asyncio.Event = field(default_factory=asyncio.Event)

    @classmethod
    async def new(cls, services: Services, order: Order) -> Self:
        store, thread, is_small = services.store, order.thread, services.has_a_small_model
        plan = await store.get(Plan, order.plan) if order.plan else None
        brief = f"{plan.brief if plan else ''}\n{order.brief}".strip()
        briefing = await briefing_for(services, thread, brief, order.angle)
        briefing = replace(briefing, voice=await _voice(store, order, briefing.voice))
        rules = await rules_for(store, thread, order.network, brief, plan=order.plan)
        named = order.language or (await brand_of(store, thread)).writes_in
        # Our guess knows few languages, so only a model that needs a name is given it.
        unnamed = language_of(brief) if is_small else _AS_THE_BRIEF
        return cls(
            services,
            order,
            briefing,
            rules,
            language=named or rules.network.language or unnamed,
            audience=(plan.outline.audience if plan else "") or briefing.audience,
            # A small model may take a second date for news.
            today="" if is_small else day_of(store.clock(), order.timing.zone),
            when=day_of(order.time(store.clock()), order.timing.zone),
            launch=day_name(order.launch) if order.launch else "",
            arc=arc_of(plan, order.number) if plan and not is_small else "",
            place=place_in(plan, order.number) if plan and order.number in plan.numbers else "",
            siblings=siblings_of(
                await thread_posts(store, thread), order.number, room_for_posts(services)
            ),
            fixes=briefing.fixes,
        )

    @classmethod
    async def to_rewrite(
        cls,
        services: Services,
        post: Post,
        instruction: str,
        asked: Rewrite | None = None,
        note: str = "",
    ) -> Self:
        """A person's `instruction` joins the brief. A reviewer's `note` vouches for nothing."""
        store, is_small = services.store, services.has_a_small_model
        asked = asked or Rewrite()
        order = Order(
            is_thread=post.is_thread if asked.as_threads is None else asked.as_threads,
            extras=changed_kinds(post.extras.kinds, asked.add_extras, asked.drop_extras),
            account=post.account,
            timing=Timing(zone=post.zone),
            brief=brief_to_rewrite(post, instruction),
            launch=(await store.get(Campaign, post.thread)).launch,
            **post.model_dump(
                include={"thread", "owner", "network", "plan", "number", "at", "angle"}
            ),
        )
        job = await cls.new(services, order)
        corrections = await corrections_for(store, post.thread, post.kit_marks.corrections)
        as_it_is = language_of(post.words.whole) if is_small else _AS_IT_IS
        return replace(
            job,
            rules=replace(job.rules, corrections=corrections),
            language=asked.language or as_it_is,
            earlier=post,
            instruction=instruction or note or "Say it in a fresh way.",
            fixes=[*job.fixes, *post.learning.fixes],
        )

    @property
    def thread(self) -> str:
        return self.order.thread

    @property
    def is_thread(self) -> bool:
        return self.order.is_thread and self.rules.network.has_threads

    @property
    def extras(self) -> tuple[Extra, ...]:
        return self.order.extras if self.rules.network.is_social else ()

    @property
    def needs_a_picture(self) -> bool:
        if "slides" in self.extras or "script" in self.extras:
            return False  # They say themselves what is to be shown.
        return self.order.needs_picture or self.rules.network.needs_media

    def prompt(self, name: str, /, **values: object) -> Prompt:
        """Each prompt names what it wants of all this."""
        briefing = self.briefing
        known = {
            "voice": briefing.voice,
            "banned": briefing.banned,
            "lessons": briefing.lessons,
            "examples": briefing.examples,
            "bad_examples": briefing.bad_examples,
            "facts": briefing.facts,
            "undecided": briefing.undecided,
            "brief": briefing.brief,
            "questions": briefing.questions,
            "audience": self.audience,
            "findings": self.findings,
            "launch": self.launch,
            "arc": self.arc,
            "siblings": self.siblings,
            "speciality": self.speciality,
            "criterion": self.criterion,
            "network": self.rules.network.name,
            "shape": "thread" if self.is_thread else "post",
            "language": self.language,
            "today": self.today,
            "when": self.when,
            "angle": self.order.angle,
            "direction": self.order.direction,
            "instruction": self.instruction,
        }
        return self.services.prompt(name, **known | values)

    def call(self, prompt: Prompt, max_tokens: int) -> Call:
        """A call whose reply is not the copy, and so is not shown live."""
        return Call(self.thread, prompt, max_tokens)


async def _voice(reader: StoreReader, order: Order, of_the_brand: str) -> str:
    """Like the kit, an account's voice is kept from a guest's work."""
    accounts = (await roster_of(reader, order.thread)).on(order.network)
    own = next((a for a in accounts if not order.account or a.id == order.account.id), None)
    if not (own and (own.voice or accounts[1:]) and await draws_on_its_brand(reader, order.thread)):
        return of_the_brand
    voice = own.voice and f" Its own voice outranks the brand's: {own.voice}"
    return f"{of_the_brand}\nThis goes out from the account {as_data(own.name)}.{voice}".strip()
