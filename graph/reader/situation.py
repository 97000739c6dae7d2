"""What the reader is told of a thread: its plan, its posts, and what was last said."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from copydesk.access.members import Member
from copydesk.access.visible_posts import channel_posts
from copydesk.accounts.records import Account
from copydesk.accounts.roster import roster_of
from copydesk.brands.belonging import brand_of
from copydesk.brands.brand import has_brands
from copydesk.calendar.slots import day_name, describe
from copydesk.campaigns.campaign import Campaign, Turn
from copydesk.campaigns.plans import Plan, thread_plans, unstarted_plan
from copydesk.conversations.history import Conversation, Said
from copydesk.networks import NETWORKS
from copydesk.posts.post import Post
from copydesk.posts.selection import by_campaign
from copydesk.requests import ChangePlan, Research, Write
from copydesk.series.finding import series_shown_in, thread_series
from copydesk.series.records import Series
from copydesk.store import Store
from copydesk.text.wording import shortened
from graph.prompts import as_data

Stage = Literal["new", "plan", "posts"]

_POSTS_SHOWN = 100
_POSTS_SHOWN_IN_SHORT = 8
_ALL_COPY = 8000
_MATERIAL = 1500
_MESSAGE_IN_SHORT = 1200
_STATES = {"scheduled": "approved", "due": "approved and due", "unknown": "may be live"}


@dataclass(frozen=True)
class Situation:
    # The plan that waits, and the one that is being written or was stopped.
    plan: Plan | None
    begun: Plan | None
    is_planning: bool
    posts: Sequence[Post]
    launch: date | None
    # In a thread with no posts of its own: the channel's campaigns, by name.
    others: Sequence[tuple[str, Sequence[Post]]]
    has_a_question: bool
    # Its name, if the workspace has several. No other brand is ever named.
    brand: str = ""
    accounts: Sequence[Account] = ()
    # Those that can be named here, and the ids of those that this thread is about.
    series: Sequence[Series] = ()
    own_series: Sequence[str] = ()

    @property
    def is_writing(self) -> bool:
        return bool(self.begun and self.begun.state != "stopped")

    @property
    def missing(self) -> list[int]:
        written = {post.number for post in self.posts}
        is_stopped = self.begun and not self.is_writing
        return (
            [n for n in self.begun.numbers if n not in written] if self.begun and is_stopped else []
        )

    @property
    def stage(self) -> Stage:
        if self.plan or (self.is_planning and not self.posts):
            return "plan"
        return "posts" if self.posts or self.begun else "new"


async def situation_in(store: Store, thread: str, by: Member) -> Situation:
    plan = await unstarted_plan(store, thread)
    begun = [
        each
        for each in await thread_plans(store, thread)
        if each.started_at and each.state in ("approved", "running", "stalled", "stopped")
    ]
    posts = await store.scan(Post, f"thread:{thread}", limit=_POSTS_SHOWN)
    others = []
    if not (posts or plan):
        since = (store.clock() - timedelta(days=7)).timestamp()
        near = await channel_posts(store, thread, since=since, limit=_POSTS_SHOWN)
        others = await by_campaign(store, [post for post in near if not post.is_closed])
    campaign, talk = await store.find(Campaign, thread), await store.find(Conversation, thread)
    turns = await store.scan(Turn, f"open:{thread}")
    return Situation(
        plan=plan,
        begun=begun[-1] if begun else None,
        is_planning=any(isinstance(turn.request, Write | Research | ChangePlan) for turn in turns),
        posts=posts,
        launch=campaign.launch if campaign else None,
        others=others,
        has_a_question=bool(talk and talk.question),
        brand=(await brand_of(store, thread)).name if await has_brands(store) else "",
        accounts=(await roster_of(store, thread)).accounts,
        series=await series_shown_in(store, thread, by),
        own_series=[each.id for each in await thread_series(store, thread)],
    )


def as_lines(
    situation: Situation, talk: Conversation, said: Said, tables: Sequence[str], in_main_box: bool
) -> dict[str, str]:
    """The values of the prompt."""
    now = said.at.astimezone(ZoneInfo(said.by.zone))
    return {
        "now": f"{now:%A} {now.day} {now:%B %Y, %H:%M} ({said.by.zone})",
        "situation": _in_full(situation),
        "main_box": "This message was typed in the main box, after the thread shown here."
        * in_main_box,
        "exchanges": "".join(
            f"\n- {e.name}: {as_data(e.text[:_MATERIAL])} was read as {e.outcome}"
            for e in talk.exchanges
        ),
        "question": _question(talk),
        "context": said.context and as_data(said.context[-_MATERIAL:]),
        "quoted": said.quoted and as_data(said.quoted[:_MATERIAL]),
        "files": _files(said, tables, with_openings=True),
        "author": said.by.name,
        "message": said.text,
    }


def as_short_lines(
    situation: Situation, talk: Conversation, said: Said, tables: Sequence[str]
) -> dict[str, str]:
    """A small model is easily led, so it is shown no material, and no brief that is done with."""
    last = talk.exchanges[-1] if talk.exchanges else None
    earlier = shortened(last.text, 150) if last else ""
    is_done_with = last and not talk.question and last.outcome.startswith('{"kind": "write"')
    return {
        "posts": "\n".join(
            f"{post.number} {NETWORKS[post.network].name}{' (tweet)' * (post.network == 'x')} "
            + as_data(shortened(post.text, 60))
            for post in situation.posts[:_POSTS_SHOWN_IN_SHORT]
        ),
        "earlier": "" if is_done_with else earlier,
        "unanswered": earlier if talk.question else "",
        "question": _question(talk),
        "files": _files(said, tables, with_openings=False),
        "message": said.text[:_MESSAGE_IN_SHORT],
    }


def _question(talk: Conversation) -> str:
    question = talk.question
    return f"{question.words} {' / '.join(question.choices)}".strip() if question else ""


def _files(said: Said, tables: Sequence[str], *, with_openings: bool) -> str:
    files = [
        *(f"{as_data(name)}, a calendar of posts" for name in tables),
        *(f"{as_data(picture.alt)}, a picture" for picture in said.pictures),
        *(
            f"{as_data(name)}, a document" + f" that begins {as_data(text[:500])}" * with_openings
            for name, text in said.documents
            if name not in tables
        ),
    ]
    return "; ".join(files)


def _in_full(situation: Situation) -> str:
    lines = [f"Launch day: {day_name(situation.launch)}"] if situation.launch else []
    if situation.posts:
        room = min(600, _ALL_COPY // len(situation.posts))
        lines += ["Posts in this thread:", *(_row(post, room) for post in situation.posts)]
    if situation.begun and (situation.is_writing or situation.missing):
        written = {post.number for post in situation.posts}
        lines += [
            "Being written now:"
            if situation.is_writing
            else "Not written, as the work was stopped:",
            *_planned(situation.begun, leave_out=written),
        ]
    if plan := situation.plan:
        outline = plan.outline
        lines += [f"Plan waiting for approval: {as_data(outline.title)}", *_planned(plan)]
        lines.append(f"Its timing, as asked for: {describe(outline.timing) or 'left open'}")
        lines += [f"Its question {n}: {as_data(q)}" for n, q in enumerate(outline.questions, 1)]
    if situation.is_planning:
        lines.append("The team is at work on the last request.")
    if not lines:
        lines.append("This thread has no plan and no posts.")
    if situation.brand:
        lines.append(f"This thread's brand, one of several: {as_data(situation.brand)}")
    if situation.accounts:
        lines.append(f"Accounts: {'; '.join(as_data(each.label) for each in situation.accounts)}")
    if situation.series:
        lines.append("Series and feeds:")
        lines += [_series_row(each, each.id in situation.own_series) for each in situation.series]
    for name, posts in situation.others:
        lines += [
            f"Another campaign in this channel: {as_data(name)}",
            *(_row(p, 60) for p in posts),
        ]
    return "\n".join(lines)


def _series_row(series: Series, is_this_threads: bool) -> str:
    facts = [series.noun, as_data(series.plan.lineup), series.rhythm, series.standing]
    facts += ["this thread is about it"] * is_this_threads
    return f"- {as_data(series.plan.title)}: {', '.join(facts)}"


def _row(post: Post, room: int) -> str:
    facts = [post.where, post.when, _STATES.get(post.state, post.state)]
    facts += ["on hold"] * bool(post.hold) + ["word for word"] * post.word_for_word
    return f"{post.number}. {', '.join(facts)}: {as_data(shortened(post.text, room))}"


def _planned(plan: Plan, leave_out: frozenset[int] | set[int] = frozenset()) -> list[str]:
    return [
        f"{number}. {post.where}, {plan.outline.when(post)}: {as_data(post.angle)}"
        for number, post in zip(plan.numbers, plan.outline.posts, strict=True)
        if number not in leave_out
    ]
