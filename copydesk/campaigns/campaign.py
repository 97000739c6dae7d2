"""A thread's campaign, and the turns that its graph takes one at a time."""

from datetime import date, datetime
from typing import Literal
from zoneinfo import ZoneInfo

from copydesk.access.members import Member, require_teammate
from copydesk.access.rate_limit import count_campaign
from copydesk.brands.belonging import settle_brand
from copydesk.errors import Refused
from copydesk.kit.history import last_change
from copydesk.outbox.views import Notice, tell
from copydesk.posts.post import Picture
from copydesk.requests import Ask, Work
from copydesk.store import Record, Transaction
from copydesk.text.wording import shortened

MAX_BRIEF_CHARACTERS = 20_000
MAX_POSTS = 60


class Campaign(Record):
    """The work in one Slack thread. Its id is the thread's."""

    table = "campaign"
    asker: str
    # The day that "this Thursday" in its brief counts from.
    briefed_on: date
    brief: str = ""
    # Passages of the brief that say when to post, each with the form in which writers see it.
    posting_times: tuple[tuple[str, str], ...] = ()
    # The last change to a kit before it began. A later correction outranks its brief.
    kit_change: int = 0
    title: str = ""
    launch: date | None = None
    # Questions alone do not count against a person's campaigns for the hour.
    is_counted: bool = True
    # The last few questions, with their answers.
    conversation: tuple[str, ...] = ()
    tokens: int = 0

    @property
    def name(self) -> str:
        return self.title or shortened(self.brief, 40) or "Imported posts"


class Turn(Record):
    """One piece of work for the graph. Its reply is the view that has the same id."""

    table = "turn"
    thread: str
    by: Member
    at: datetime
    kind: Literal["message", "rewrite", "gloss", "decision", "instalment"]
    # What a message asked for, and its author's words for it.
    request: Work | None = None
    text: str = ""
    # The first comment of words that were given exactly.
    comment: str = ""
    # What other people said in the thread.
    context: str = ""
    pictures: tuple[Picture, ...] = ()
    # The plan or post whose button was used, or the instalment to write.
    subject: str = ""
    # The posts that this attempt rewrites, fixed once so that a replay takes the same ones.
    claimed: tuple[str, ...] = ()
    # The approved posts that a person agreed to have rewritten.
    confirmed: tuple[str, ...] = ()
    state: Literal["open", "done", "failed"] = "open"
    attempt: int = 1

    def indexes(self) -> dict[str, float]:
        if self.state != "open":
            return {}
        return dict.fromkeys(("open", f"open:{self.thread}"), self.at.timestamp())


def require_brief_fits(text: str) -> None:
    if len(text) > MAX_BRIEF_CHARACTERS:
        raise Refused(
            f"That message has {len(text):,} characters, and my limit is {MAX_BRIEF_CHARACTERS:,}. "
            "Send the parts that matter most."
        )


def require_posts_fit(count: int) -> None:
    if count > MAX_POSTS:
        raise Refused(
            f"That makes {count:,} posts, and my limit is {MAX_POSTS} in one campaign. "
            "Ask for fewer, or split them over several threads."
        )


async def open_campaign(
    tx: Transaction, thread: str, by: Member, at: datetime, *, counts: bool = True
) -> None:
    known = await tx.find(Campaign, thread)
    campaign = known or Campaign(
        id=thread,
        asker=by.id,
        briefed_on=at.astimezone(ZoneInfo(by.zone)).date(),
        kit_change=await last_change(tx),
        is_counted=False,
    )
    require_teammate(by, campaign.asker)
    if counts and not campaign.is_counted:
        await count_campaign(tx, by)
        campaign = campaign.but(is_counted=True)
    await settle_brand(tx, thread)
    if campaign != known:
        tx.put(campaign)


async def queue_turn(tx: Transaction, turn: Turn, making: str = "") -> None:
    """Queue work for the graph, and acknowledge it in the thread with what it is `making`."""
    await open_campaign(tx, turn.thread, turn.by, turn.at, counts=not isinstance(turn.request, Ask))
    busy = await tx.scan(Turn, f"open:{turn.thread}")
    tx.put(turn)
    on_it = f"On it: {making}…" if making else "On it…"
    words = "Got it. I'll take this next, once the work above is done." if busy else on_it
    await tell(tx, turn.thread, Notice(id=turn.id, text=words, shows_live_text=True))


async def is_wanted(tx: Transaction, turn: Turn) -> bool:
    """False once the turn has been cancelled or has ended."""
    return (await tx.get(Turn, turn.id)).state == "open"


async def retry_turn(tx: Transaction, turn_id: str, *, seen_attempt: int, by: Member) -> None:
    turn = await tx.get(Turn, turn_id)
    require_teammate(by, turn.by.id)
    if turn.state != "failed" or turn.attempt != seen_attempt:
        raise Refused("That has already been retried.")
    await queue_turn(tx, turn.but(state="open", attempt=turn.attempt + 1, claimed=(), at=tx.now))


async def update_campaign(tx: Transaction, thread: str, /, **changes: object) -> None:
    tx.put((await tx.get(Campaign, thread)).but(**changes))


async def charge_tokens(tx: Transaction, thread: str, tokens: int) -> None:
    """Adds tokens to the thread's campaign, if it has one."""
    if campaign := await tx.find(Campaign, thread):
        tx.put(campaign.but(tokens=campaign.tokens + tokens))
