"""What each Slack message should show. The sender draws a view when it sends it."""

from datetime import datetime
from typing import Literal

from copydesk.conversations.latest_threads import note_activity
from copydesk.conversations.places import is_a_person, is_thread
from copydesk.store import Record, Transaction, Value

Shows = Literal[
    "reminder", "notice", "stall", "plan", "calendar", "post", "pitches", "kit", "run",
    "backlog", "shift", "pause", "digest", "wrap_up", "import", "export", "preview", "list",
    "proposal",
    "accounts",
    "series", "series_list", "instalment", "flood",
    "report",
    "figures",
]  # fmt: skip


class Page(Value):
    """One message of a view. A view too long for a message has several."""

    ts: str
    digest: str


class View(Record):
    """A message in `thread` that shows the record `subject`, and how far Slack has caught up."""

    table = "view"
    thread: str
    shows: Shows
    subject: str
    order: float
    # Who gets it directly if the bot can no longer post in that channel.
    or_else_to: str = ""
    revision: int = 1
    sent_revision: int = 0
    # Whether all that is unsent is live text, which gives way to everything else.
    only_live_text: bool = False
    pages: tuple[Page, ...] = ()
    # Set before a new message is posted and cleared by the answer: while set, it may exist.
    posting_since: datetime | None = None
    # When to look for a call that landed late: one that was given up on, or a frozen process's.
    tidy_at: datetime | None = None
    # How many times in a row Slack has refused it for good, and when to see if that has changed.
    refusals: int = 0
    retry_at: datetime | None = None
    # Its thread's `ChangeCount` when it last changed.
    change: int = 0

    @property
    def is_changed(self) -> bool:
        return self.revision > self.sent_revision

    @property
    def is_redirectable(self) -> bool:
        """A reminder that has arrived is not sent anywhere again."""
        has_arrived = self.shows == "reminder" and self.sent_revision > 0
        return bool(self.or_else_to) and not (has_arrived or is_a_person(self.thread))

    def indexes(self) -> dict[str, float]:
        untidy = {"untidy": self.tidy_at.timestamp()} if self.tidy_at else {}
        unsent = {"changed": self.order} if self.is_changed else {}
        refused = {"refused": self.retry_at.timestamp()} if self.retry_at else {}
        return (
            untidy
            | unsent
            | refused
            | ({f"thread:{self.thread}": self.change} if self.change else {})
        )


class ChangeCount(Record):
    """How often a thread's views have changed, so that a reader can ask for what it has missed."""

    table = "change_count"
    number: int


class Choice(Value):
    """A button under a notice."""

    label: str
    verb: str
    subject: str = ""
    seen: str = ""


class Notice(Record):
    """A message that is only words: an acknowledgement, an answer, a refusal or a failure.

    One with no text is withdrawn.
    """

    table = "notice"
    text: str
    only_for: str | None = None
    mentions: tuple[str, ...] = ()
    # The view that it links to.
    about: str = ""
    # The Retry button takes up this attempt of the turn that has the notice's id.
    failed_attempt: int | None = None
    shows_live_text: bool = False
    choices: tuple[Choice, ...] = ()


class LiveText(Record):
    """What is being written now, by writer. It has the id of the view that shows it."""

    table = "live"
    number: int
    texts: dict[str, str]


async def show(
    tx: Transaction,
    view_id: str,
    thread: str,
    shows: Shows,
    subject: str,
    order: float = 0,
    *,
    or_else_to: str = "",
) -> None:
    """Add a message to the thread, or make an existing one show this subject as it is now."""
    if view := await tx.find(View, view_id):
        await _change(tx, view, shows=shows, subject=subject, only_live_text=False)
    else:
        order = order or tx.now.timestamp()
        if shows == "reminder":
            await note_activity(tx, thread)
        tx.put(
            View(
                id=view_id,
                thread=thread,
                shows=shows,
                subject=subject,
                order=order,
                or_else_to=or_else_to,
                change=await _count(tx, thread),
            )
        )


async def refresh(tx: Transaction, view_id: str, *, live_text: bool = False) -> None:
    """Marks a view as changed, if it exists, so that the sender updates its message."""
    if view := await tx.find(View, view_id):
        only_live_text = live_text and (view.only_live_text or not view.is_changed)
        await _change(tx, view, only_live_text=only_live_text)


async def repaint(tx: Transaction, view_id: str) -> None:
    """Send it again even if it looks unchanged, because Slack may hold something else."""
    if view := await tx.find(View, view_id):
        pages = [page.but(digest="") for page in view.pages]
        await _change(tx, view, pages=pages, only_live_text=False)


async def tell(tx: Transaction, thread: str, notice: Notice) -> None:
    """Say something. A second notice with the same id replaces the first, in place."""
    await tx.find(Notice, notice.id)
    tx.put(notice)
    person = notice.only_for or "".join(notice.mentions[:1])
    await show(tx, notice.id, thread, "notice", notice.id, or_else_to=person)


async def _change(tx: Transaction, view: View, **changes: object) -> None:
    tx.put(view.but(revision=view.revision + 1, change=await _count(tx, view.thread), **changes))


async def _count(tx: Transaction, thread: str) -> int:
    if not is_thread(thread):
        return 0
    before = await tx.find(ChangeCount, thread)
    tx.put(count := ChangeCount(id=thread, number=before.number + 1 if before else 1))
    return count.number
