"""A thread's campaign, and the turns that its graph takes one at a time."""

from datetime import date, datetime
from typing import Literal
from zoneinfo import ZoneInfo

from copydesk.errors import Refused
from copydesk.kit.history import last_change
from copydesk.members import Member, require_teammate
from copydesk.outbox import Notice, tell
from copydesk.posts import Picture
from copydesk.rate_limit import count_campaign
from copydesk.store import Record, Transaction

MAX_BRIEF_CHARACTERS = 20_000
MAX_POSTS = 60


class Campaign(Record):
    """Its id is the thread's."""

    table = "campaign"
    asker: str
    # The day that "this Thursday" in its brief counts from.
    briefed_on: date
    brief: str = ""
    # The last change to a kit before it began. A later correction outranks its brief.
    kit_change: int = 0
    # The turn that gave exact words but no network. A later message may name one.
    incomplete_request: str = ""
    # The last few questions, with their answers.
    conversation: tuple[str, ...] = ()
    # The turns and moves that the latest request made, for "undo".
    last_asked: tuple[str, ...] = ()
    tokens: int = 0


class Turn(Record):
    """One piece of work for the graph. Its reply is the view that has the same id."""

    table = "turn"
    thread: str
    by: Member
    at: datetime
    kind: Literal["message", "change", "rewrite", "gloss", "decision"]
    text: str = ""
    # What other people said in the thread.
    context: str = ""
    pictures: tuple[Picture, ...] = ()
    # The plan or post whose button was used.
    subject: str = ""
    # The posts that this attempt rewrites, fixed once so that a replay takes the same ones.
    claimed: tuple[str, ...] = ()
    state: Literal["open", "done", "failed"] = "open"
    attempt: int = 1

    def indexes(self) -> dict[str, float]:
        if self.state != "open":
            return {}
        return dict.fromkeys(("open", f"open:{self.thread}"), self.at.timestamp())


def require_brief_fits(text: str) -> None:
    if len(text) > MAX_BRIEF_CHARACTERS:
        raise Refused(
            f"That brief has {len(text):,} characters, and my limit is {MAX_BRIEF_CHARACTERS:,}. "
            "Send the parts that matter most."
        )


def require_posts_fit(count: int) -> None:
    if count > MAX_POSTS:
        raise Refused(
            f"That makes {count:,} posts, and my limit is {MAX_POSTS} in one campaign. "
            "Ask for fewer, or split them over several threads."
        )


async def open_campaign(tx: Transaction, thread: str, by: Member, at: datetime) -> None:
    if campaign := await tx.find(Campaign, thread):
        require_teammate(by, campaign.asker)
    else:
        require_teammate(by, by.id)
        await count_campaign(tx, by)
        today = at.astimezone(ZoneInfo(by.zone)).date()
        tx.put(Campaign(id=thread, asker=by.id, briefed_on=today, kit_change=await last_change(tx)))


async def ask(tx: Transaction, turn: Turn) -> None:
    """Queue a request in words, and acknowledge it in the thread."""
    require_brief_fits(turn.text)
    await open_campaign(tx, turn.thread, turn.by, turn.at)
    busy = await tx.scan(Turn, f"open:{turn.thread}")
    tx.put(turn)
    words = "Got it. I'll take this next, once the work above is done." if busy else "On it…"
    await tell(tx, turn.thread, Notice(id=turn.id, text=words, shows_live_text=True))


async def ask_again(tx: Transaction, turn_id: str, *, seen_attempt: int, by: Member) -> None:
    turn = await tx.get(Turn, turn_id)
    require_teammate(by, turn.by.id)
    if turn.state != "failed" or turn.attempt != seen_attempt:
        raise Refused("That has already been retried.")
    await ask(tx, turn.but(state="open", attempt=turn.attempt + 1, claimed=(), at=tx.now))


async def amend(tx: Transaction, thread: str, /, **changes: object) -> None:
    tx.put((await tx.get(Campaign, thread)).but(**changes))


async def spend(tx: Transaction, thread: str, tokens: int) -> None:
    campaign = await tx.get(Campaign, thread)
    tx.put(campaign.but(tokens=campaign.tokens + tokens))
