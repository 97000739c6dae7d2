"""Previews a calendar file, and on a click turns its rows into drafts and updates."""

import asyncio
from collections.abc import Sequence
from datetime import datetime
from hashlib import sha256

from copydesk.access.members import Member, require_full_member
from copydesk.accounts.roster import roster_of
from copydesk.conversations.places import NOWHERE
from copydesk.errors import Refused
from copydesk.outbox.views import refresh, show
from copydesk.posts import changes
from copydesk.posts.post import Post
from copydesk.posts.saving import save_posts
from copydesk.store import StoreReader, Transaction
from scheduler.files.accounts import on_its_account
from scheduler.files.cards import place
from scheduler.files.comparing import Comparison, compare
from scheduler.files.dropped import Import, Preview, Source
from scheduler.files.matching import Origin
from scheduler.files.parsing.sheet import DateOrder, Sheet
from scheduler.files.parts import get_whole, put_in_parts
from scheduler.files.updates import HOST, Update
from scheduler.pauses.holds import save_released

_ROWS_SHOWN = 8
_UPDATES_SHOWN = 30
_BAD_ROWS_SHOWN = 15
_LOOK_AGAIN = "Things changed after you saw that preview, so I did nothing. Please read it again."


async def offer(tx: Transaction, file: Import, by: Member) -> None:
    require_full_member(by, "import a calendar")
    if sheet := file.sheet:
        found = await _compared(tx, file, sheet)
        preview = Preview(
            new=len(found.new),
            known=found.known,
            first_rows=found.new[:_ROWS_SHOWN],
            bad=len(sheet.bad),
            first_bad=sheet.bad[:_BAD_ROWS_SHOWN],
            notes=(*_first(found.notes), *_first(sheet.notes)),
            updates=len(found.updates),
            first_updates=[
                (update.row.number, update.described(update.applied(HOST, tx.now)))
                for update in found.updates[:_UPDATES_SHOWN]
            ],
            has_guesses=found.has_guesses,
            digest=_digest(file, found),
        )
        file = file.but(preview=preview, readings={})
        if found.known and not (found.new or found.updates or found.has_guesses):
            file = file.but(source=None, sheet=None)  # there is nothing left to decide
    await put_in_parts(tx, file)
    await show(tx, file.id, file.thread, "import", file.id)


async def undecided(reader: StoreReader, id: str, by: Member) -> Import:
    require_full_member(by, "import a calendar")
    file = await get_whole(reader, id)
    if file.decided_by:
        raise Refused(f"That file was already {'cancelled' if file.added is None else 'imported'}.")
    return file


async def choose_order(tx: Transaction, id: str, order: DateOrder, by: Member) -> None:
    file = await get_whole(tx, id)
    if order not in file.readings:
        raise Refused(
            "The order was already chosen. If it was wrong, cancel and drop the file again."
        )
    source = file.source and file.source.but(date_order=order)
    await offer(tx, file.but(sheet=file.readings[order], source=source), by)


async def read_again(tx: Transaction, file: Import, source: Source, by: Member) -> None:
    file = await asyncio.to_thread(file.read_from, source)
    await offer(tx, file.but(revision=file.revision + 1), by)


async def take_as_new(tx: Transaction, id: str, as_new: bool, by: Member) -> None:
    file = await undecided(tx, id, by)
    await offer(tx, file.but(as_new=as_new, revision=file.revision + 1), by)


async def accept(tx: Transaction, id: str, seen: str, by: Member) -> list[str]:
    """Returns what the person should be told besides the card."""
    file = await undecided(tx, id, by)
    if not file.sheet:
        return [_LOOK_AGAIN]
    found = await _compared(tx, file, file.sheet)
    if seen != _digest(file, found):
        await offer(tx, file, by)
        return [_LOOK_AGAIN]
    await _save_updates(tx, found.updates, [u.applied(by, tx.now) for u in found.updates])
    if found.new:
        await place(tx, found.new, file.thread, by)
    for origin in await asyncio.to_thread(found.origins, file.id, file.name):
        tx.put(origin)
    await _close(tx, file.but(added=len(found.new), updated=len(found.updates)), by)
    return []


async def drop(tx: Transaction, id: str, by: Member) -> None:
    await _close(tx, await undecided(tx, id, by), by)


async def import_unasked(tx: Transaction, sheet: Sheet, name: str, as_new: bool) -> Comparison:
    """For the command line, which has no thread to put new posts in, and no approver."""
    found = await compare(tx, sheet, name, tx.now, as_new=as_new)
    await _save_updates(tx, found.updates, [by_the_host(u, tx.now) for u in found.updates])
    for record in (*found.new, *found.origins(f"host:{tx.now.isoformat()}", name)):
        tx.put(record)
    return found


def by_the_host(update: Update, now: datetime) -> Post:
    """The post after an update from the command line. Only a hold or a skip keeps its approval."""
    post = update.applied(HOST, now)
    stops_it = post.is_closed or update.steps == ("hold",)
    return changes.withdrawn(post) if post.approved_by and not stops_it else post


async def adopt(tx: Transaction, id: str, thread: str, by: Member) -> None:
    """Give this thread the drafts that the command line imported."""
    require_full_member(by, "import a calendar")
    posts = await tx.scan(Post, f"without a card:{NOWHERE}")
    if not posts:
        raise Refused("No imported drafts are waiting. Drop a calendar here, as CSV or a workbook.")
    roster = await roster_of(tx, thread)
    for n, post in enumerate(posts):
        if origin := await tx.find(Origin, post.id):
            posts[n] = on_its_account(post, roster, origin.row)
    await place(tx, posts, thread, by)
    file = Import(id=id, thread=thread, name="the command line", added=len(posts), decided_by=by.id)
    await offer(tx, file, by)


async def _compared(tx: Transaction, file: Import, sheet: Sheet) -> Comparison:
    return await compare(tx, sheet, file.name, tx.now, file.thread, as_new=file.as_new)


async def _save_updates(tx: Transaction, updates: Sequence[Update], posts: Sequence[Post]) -> None:
    pairs = list(zip(updates, posts, strict=True))
    await save_posts(tx, [post for update, post in pairs if "release" not in update.steps])
    await save_released(tx, [post for update, post in pairs if "release" in update.steps])


async def _close(tx: Transaction, file: Import, by: Member) -> None:
    await put_in_parts(tx, file.but(source=None, sheet=None, readings={}, decided_by=by.id))
    await refresh(tx, file.id)


def _first(notes: Sequence[str]) -> list[str]:
    more = len(notes[_BAD_ROWS_SHOWN:])
    return [*notes[:_BAD_ROWS_SHOWN], *[f"And {more:,} more notes."] * bool(more)]


def _digest(file: Import, found: Comparison) -> str:
    if not (found.updates or file.revision):
        return ""
    seen = [(u.row.key, u.steps, u.post.id, u.post.version, u.post.state) for u in found.updates]
    return sha256(repr((file.revision, seen)).encode()).hexdigest()[:12]
