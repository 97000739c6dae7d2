"""Turns a calendar file's rows into drafts. Their cards come a batch at a time."""

import re
from collections.abc import Sequence
from hashlib import sha256

from pydantic import Field

from copydesk.access.members import Member, require_full_member
from copydesk.access.visible_posts import Sight
from copydesk.campaigns.campaign import open_campaign
from copydesk.campaigns.runs import taken_numbers
from copydesk.conversations.places import NOWHERE, channel_of
from copydesk.errors import Refused
from copydesk.outbox.views import refresh, show
from copydesk.posts.changes import held_back
from copydesk.posts.post import Post
from copydesk.posts.saving import calendar_view, save_post
from copydesk.store import Reader, Record, Transaction, Value
from scheduler.files.parsing.sheet import BadRow, DateOrder, Row, Sheet, post_key

BATCH = 20
_ROWS_SHOWN = 8
_BAD_ROWS_SHOWN = 15
# An id goes into buttons, so one from a file is kept only if it could be ours.
_OUR_ID = re.compile(r"[\w.:-]{1,100}", re.ASCII)


class Preview(Value):
    new: int
    known: int
    first_rows: tuple[Post, ...]
    bad: int
    first_bad: tuple[BadRow, ...]
    notes: tuple[str, ...]


class Import(Record):
    """A file that was dropped in a thread. Its view has the same id."""

    table = "import"
    thread: str
    name: str
    # With ambiguous dates, a reading for each order and the question that settles it.
    readings: dict[DateOrder, Sheet] = Field(default_factory=dict)
    question: str = ""
    sheet: Sheet | None = None
    preview: Preview | None = None
    added: int | None = None
    decided_by: str | None = None

    def indexes(self) -> dict[str, float]:
        return {f"thread:{self.thread}": 0}


async def new_posts(
    reader: Reader | None, rows: Sequence[Row], thread: str = NOWHERE
) -> list[Post]:
    """A draft, numbered by its row, for each row whose id, or words and time, are new.

    In a thread, a post that may not be shown there does not count, or a file could test for it.
    """
    known, hidden = set(), set()
    if reader:
        sight = Sight(reader, thread)
        for post in await reader.scan(Post, "all"):
            if thread == NOWHERE or await sight.allows(post):
                known |= {post.id, post_key(post.network, post.title, post.text, post.at)}
            else:
                hidden.add(post.id)
    found = []
    for row in rows:
        id = row.id if row.id and _OUR_ID.fullmatch(row.id) else f"import:{row.key}"
        while id in hidden:
            id = f"import:{sha256(f'{channel_of(thread)}:{id}'.encode()).hexdigest()[:24]}"
        if not known & {id, row.key}:
            known.add(id)
            found.append(_draft(id, row))
    return found


async def import_rows(tx: Transaction, rows: Sequence[Row]) -> list[Post]:
    """For the command line, which has no thread to put them in."""
    posts = await new_posts(tx, rows)
    for post in posts:
        tx.put(post)
    return posts


async def offer(tx: Transaction, file: Import, by: Member) -> None:
    require_full_member(by, "import a calendar")
    if sheet := file.sheet:
        new = await new_posts(tx, sheet.rows, file.thread)
        preview = Preview(
            new=len(new),
            known=len(sheet.rows) - len(new),
            first_rows=new[:_ROWS_SHOWN],
            bad=len(sheet.bad),
            first_bad=sheet.bad[:_BAD_ROWS_SHOWN],
            notes=sheet.notes,
        )
        file = file.but(preview=preview, readings={})
    tx.put(file)
    await show(tx, file.id, file.thread, "import", file.id)


async def choose_order(tx: Transaction, id: str, order: DateOrder, by: Member) -> None:
    file = await tx.get(Import, id)
    if order not in file.readings:
        raise Refused(
            "The order was already chosen. If it was wrong, cancel and drop the file again."
        )
    await offer(tx, file.but(sheet=file.readings[order]), by)


async def decide(tx: Transaction, id: str, by: Member, *, accept: bool) -> None:
    require_full_member(by, "import a calendar")
    file = await tx.get(Import, id)
    if file.decided_by:
        raise Refused(f"That file was already {'dropped' if file.added is None else 'imported'}.")
    added = None
    if accept and file.sheet:
        posts = await new_posts(tx, file.sheet.rows, file.thread)
        await _place(tx, posts, file.thread, by)
        added = len(posts)
    tx.put(file.but(sheet=None, readings={}, added=added, decided_by=by.id))
    await refresh(tx, id)


async def adopt(tx: Transaction, id: str, thread: str, by: Member) -> None:
    """Give this thread the drafts that the command line imported."""
    require_full_member(by, "import a calendar")
    posts = await tx.scan(Post, f"without a card:{NOWHERE}")
    if not posts:
        raise Refused("No imported drafts are waiting. Drop a CSV or xlsx calendar here.")
    await _place(tx, posts, thread, by)
    file = Import(id=id, thread=thread, name="the command line", added=len(posts), decided_by=by.id)
    await offer(tx, file, by)


async def show_batch(tx: Transaction, thread: str, *, only_dated: bool = False) -> None:
    # A draft with no time has the score 0.
    since = 1 if only_dated else 0
    if not (posts := await tx.scan(Post, f"without a card:{thread}", since=since, limit=BATCH)):
        raise Refused("Every imported draft has its card.")
    await _show(tx, posts)
    for file in await tx.scan(Import, f"thread:{thread}"):
        await refresh(tx, file.id)


async def _place(tx: Transaction, posts: Sequence[Post], thread: str, by: Member) -> None:
    await open_campaign(tx, thread, by, tx.now)
    first = max(await taken_numbers(tx, thread), default=0) + 1
    in_order = sorted(posts, key=lambda post: post.at or tx.now)
    coming = []
    for number, post in enumerate(in_order, first):
        post = post.but(thread=thread, owner=by.id, number=number)
        if not post.is_closed and post.has_passed(tx.now):
            post = held_back(post, "missed", tx.now)
        elif not post.is_closed:
            coming.append(post)
        await save_post(tx, post)
    if coming:
        await _show(tx, [await tx.get(Post, post.id) for post in coming[:BATCH]])


async def _show(tx: Transaction, posts: Sequence[Post]) -> None:
    batch, start = f"{posts[0].id}:batch", tx.now.timestamp()
    for position, post in enumerate(posts, 1):
        await save_post(tx, post.but(card=post.id, batch=batch), order=start + position / 1000)
    await show(tx, calendar_view(batch), posts[0].thread, "calendar", batch, order=start + 1)


def _draft(id: str, row: Row) -> Post:
    return Post(
        id=id,
        thread=NOWHERE,
        card="",
        number=row.number,
        owner="",
        minutes_after_approval=None if row.at else 0,
        # A file can say that a post is over, but never that it is approved.
        state=row.state if row.state in ("posted", "skipped") else "draft",
        brief=row.text,
        word_for_word=True,
        **row.model_dump(include={"network", "text", "title", "is_thread", "at", "zone"}),
    )
