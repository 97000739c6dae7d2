"""Sorts a sheet's rows into new posts, posts that are already here, and updates to them."""

import asyncio
import re
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from hashlib import sha256

from copydesk.access.visible_posts import VisiblePosts
from copydesk.accounts.roster import Roster, roster_of
from copydesk.brands.brand import all_brands
from copydesk.conversations.places import NOWHERE, channel_of
from copydesk.errors import Refused
from copydesk.posts.post import Draft, Post
from copydesk.store import StoreReader
from copydesk.text.extras import Extras
from copydesk.text.wording import counted, listed
from scheduler.files.accounts import account_key, doubt_about, on_its_account
from scheduler.files.matching import Earlier, Origin, corrections
from scheduler.files.parsing.sheet import Row, Sheet, post_key
from scheduler.files.updates import HOST, Update, row_of, update_for

# An id goes into buttons, so one from a file is kept only if it could be ours.
_OUR_ID = re.compile(r"[\w.:-]{1,100}", re.ASCII)
# The posts that count here, the ids of the others, and those that a file could correct.
_Seen = tuple[dict[str, Post], set[str], dict[str, Earlier]]


@dataclass
class Comparison:
    # Drafts that are numbered by their rows, and have no thread yet.
    new: list[Post] = field(default_factory=list)
    updates: list[Update] = field(default_factory=list)
    known: int = 0
    # Whether a row was taken for a correction by its likeness alone.
    has_guesses: bool = False
    notes: list[str] = field(default_factory=list)
    # By the id of its post, each row that a later version of the file is to be compared with.
    rows: dict[str, Row] = field(default_factory=dict)

    def origins(self, file: str, name: str) -> list[Origin]:
        """Blocking."""
        return [Origin(id=id, file=file, name=name, row=row) for id, row in self.rows.items()]

    def add(self, row: Row, post: Post, before: Row, now: datetime) -> None:
        """`before` is the row as it was, so that what was changed in Slack since then stays."""
        try:
            if update := update_for(post, before, row):
                update.applied(HOST, now)
                self.updates.append(update)
            else:
                self.known += not row.mark
        except Refused as refusal:
            self.notes.append(f"Row {row.number} changes nothing. {refusal}")
            row = before
        if not row.id:
            self.rows[post.id] = row


async def compare(
    reader: StoreReader | None,
    sheet: Sheet,
    name: str,
    now: datetime,
    thread: str = NOWHERE,
    *,
    as_new: bool = False,
) -> Comparison:
    """A post that may not be shown in the thread does not count, or a file could test for it."""
    seen = await _seen_from(reader, thread, name)
    # The command line's posts have no brand, and so no accounts, until a thread takes them.
    roster = await roster_of(reader, thread) if reader and thread != NOWHERE else Roster()
    return await asyncio.to_thread(_sorted_out, sheet, name, now, thread, seen, roster, as_new)


def _sorted_out(
    sheet: Sheet, name: str, now: datetime, thread: str, seen: _Seen, roster: Roster, as_new: bool
) -> Comparison:
    found, (posts, hidden, earlier) = Comparison(), seen
    by_key = {old.origin.row.key: old for old in earlier.values()}
    present = {post_key(p.network, p.title, p.text, p.at): p for p in posts.values()}
    rest, unchanged, used = [], [], set()
    # A copied row has its original's id, and the one that is still as it was keeps it.
    for row in sorted((*sheet.rows, *sheet.marked), key=lambda row: row.key not in present):
        post = posts.get(_unhidden(row.id, hidden, thread)) if row.id else None
        if post and post.id not in used:
            found.add(row, post, row_of(post), now)
        elif old := by_key.get(row.key):
            found.add(row, post := old.post, old.origin.row, now)
            unchanged.append(old)
        elif post := present.get(row.key):
            found.add(row, post, row_of(post), now)
            unchanged += [earlier[post.id]] if post.id in earlier else []
        else:
            rest.append(row)
        used |= {post.id} if post else set()

    open_ones = [o for id, o in earlier.items() if id not in used and o.post.state != "skipped"]
    pairs, gone = corrections(
        rest, name, [] if as_new else open_ones, unchanged, partial(account_key, roster)
    )
    for row, old in pairs:
        found.add(row, old.post, old.origin.row, now)
    found.has_guesses = bool(pairs)
    found.updates.sort(key=lambda update: update.row.number)
    # A row that cannot be read may well be its row.
    if gone and not sheet.bad:
        found.notes.append(_about_the_missing([old.post for old in gone]))

    corrected, taken = {id(row) for row, _ in pairs}, {*hidden, *posts}
    for row in sorted(rest, key=lambda row: row.number):
        if id(row) not in corrected and not row.mark:
            is_ours = row.id and _OUR_ID.fullmatch(row.id)
            its = _unhidden(row.id if row.id and is_ours else f"import:{row.key}", taken, thread)
            taken.add(its)
            found.new.append(on_its_account(_draft(its, row), roster, row))
            found.rows[its] = row
    doubts = dict.fromkeys(doubt_about(roster, found.rows[post.id]) for post in found.new)
    found.notes += filter(None, doubts)
    return found


async def _seen_from(reader: StoreReader | None, thread: str, name: str) -> _Seen:
    if not reader:
        return {}, set(), {}
    posts, hidden, earlier = {}, set(), {}
    sight, has_one_brand = VisiblePosts(reader, thread), len(await all_brands(reader)) == 1
    origins = {origin.id: origin for origin in await reader.scan(Origin, "all")}
    for post in await reader.scan(Post, "all"):
        if thread != NOWHERE and not await sight.allows(post):
            hidden.add(post.id)
            continue
        posts[post.id] = post
        if not (origin := origins.get(post.id) or _presumed_origin(post)):
            continue
        # The command line sees every brand, and two clients' sheets can be much alike.
        is_hosts = origin.file.startswith("host:") and (has_one_brand or origin.name == name)
        if thread != NOWHERE or post.thread == NOWHERE or is_hosts:
            earlier[post.id] = Earlier(post, origin)
    return posts, hidden, earlier


def _presumed_origin(post: Post) -> Origin | None:
    """Format 1 kept no rows, but the row's key is the post's id, and its text the brief."""
    if not post.id.startswith("import:"):
        return None
    key, at = post.id.removeprefix("import:"), post.planned_at or post.at
    row = row_of(post).but(text=post.brief, at=at, key=key)
    return Origin(id=post.id, file=post.thread, name="", row=row)


def _unhidden(id: str, taken: set[str], thread: str) -> str:
    while id in taken:
        id = f"import:{sha256(f'{channel_of(thread)}:{id}'.encode()).hexdigest()[:24]}"
    return id


def _about_the_missing(posts: list[Post]) -> str:
    names = [f"{post.name} ({post.when if post.at else 'no date'})" for post in posts[:5]]
    more = [f"{len(posts) - 5:,} more"] if len(posts) > 5 else []
    return (
        f"The earlier version had {counted(len(posts), 'post')} that this one lacks: "
        f"{listed([*names, *more])}. Such a post stays until someone skips it."
    )


def _draft(id: str, row: Row) -> Post:
    words = Draft(text=row.text, extras=row.extras or Extras())
    return Post(
        id=id,
        thread=NOWHERE,
        card="",
        number=row.number,
        owner="",
        minutes_after_approval=None if row.at else 0,
        # A file can say that a post is over, but never that it is approved.
        state=row.state if row.state in ("posted", "skipped") else "draft",
        brief=words.as_given,
        extras=words.extras,
        word_for_word=True,
        **row.model_dump(include={"network", "text", "title", "is_thread", "at", "zone"}),
    )
