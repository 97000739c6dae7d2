"""What a changed row does to its post."""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from hashlib import sha256
from typing import Literal, NamedTuple, Self

from copydesk.access.members import Member
from copydesk.accounts.roster import folded
from copydesk.calendar.slots import local_time
from copydesk.checks import Copy
from copydesk.errors import Refused
from copydesk.posts import changes
from copydesk.posts.post import Change, Post
from copydesk.text.extras import Extras
from copydesk.text.wording import listed, shortened
from scheduler.files.parsing.sheet import Row, comparable, post_key

# Whoever runs the command line. They may change any post, but approve none.
HOST = Member(id="", name="The command line", zone="UTC", standing="approver")
Step = Literal["unskip", "reword", "move", "hold", "release", "skip"]
_SAID: dict[Step, str] = {
    "unskip": "comes back as a draft",
    "hold": "is put on hold",
    "release": "is no longer on hold",
    "skip": "is skipped",
}
_STAMP = re.compile(r"v-(\w{8})-(\w{8})-(\w{8})")


@dataclass(frozen=True)
class Update:
    post: Post
    row: Row
    steps: tuple[Step, ...]
    # What it replaces that was changed in Copydesk, and so is newer than the row may be.
    undoes: tuple[str, ...] = ()

    def applied(self, by: Member, now: datetime) -> Post:
        post = self.post
        for step in self.steps:
            post = self._after(step, post, by, now)
        return post

    def described(self, after: Post) -> str:
        post, row = self.post, self.row
        voids_approval = bool(post.approved_by and not after.approved_by)
        parts = []
        for step in self.steps:
            if step == "reword":
                old = row_of(post) if row.id else _untracked(post)
                parts.append(_difference(_all_of(old), _all_of(_filled(row, post))))
            elif step == "move" and row.at:
                was = post.when if post.at else "no date"
                parts.append(f"{was} → {local_time(row.at, post.zone)}")
            else:
                parts.append(_SAID[step])
        warning = f" ⚠️ This undoes a change to its {listed(self.undoes)} in Copydesk."
        remarks = warning * bool(self.undoes) + " It needs approval again." * voids_approval
        return f"{post.name}: {'; '.join(parts)}.{remarks}"

    def _after(self, step: Step, post: Post, by: Member, now: datetime) -> Post:
        row, seen = self.row, post.version
        match step:
            case "reword":
                post = changes.edit(
                    post, row.text, row.title, row.extras, seen_version=seen, by=by, now=now
                )
                if post.is_thread != row.is_thread:
                    post = changes.withdrawn(post).but(is_thread=row.is_thread, checks=None)
                # Imported words are their own source.
                return post.but(brief=post.as_given) if post.is_imported else post
            case "move":
                return changes.move(post, row.at or now, seen_version=seen, by=by, now=now)
            case "hold":
                return changes.hold(post, None, by=by, now=now)
            case "release":
                return changes.release(post, by=by, now=now)
            case "unskip":
                return changes.unskip(post, by=by, now=now)
            case "skip":
                return changes.skip(post, seen_version=seen, by=by, now=now)


class _Digests(NamedTuple):
    """Enough of a row to tell which of its parts have changed."""

    words: str
    time: str
    state: str

    @classmethod
    def of(cls, row: Row, post: Post) -> Self:
        parts = (_words(_filled(row, post)), _minute(row), row.state == "skipped")
        return cls(*(sha256(repr(part).encode()).hexdigest()[:8] for part in parts))


def stamp_of(post: Post) -> str:
    """It begins with a letter, so that a spreadsheet leaves it as it is."""
    return "-".join(["v", *_Digests.of(row_of(post).but(state=post.state), post)])


def update_for(post: Post, before: Row, row: Row) -> Update | None:
    """Only what differs both from the row as it was, and from the post as it is."""
    if row.network != post.network:
        raise Refused("A post cannot change its network. To add a new post, empty the row's id.")
    if row.id and row.account and post.account and folded(row.account) != folded(post.account.name):
        raise Refused(f"To give {post.name} another account, choose Account on its card.")
    stamp = _STAMP.fullmatch(row.stamp)
    was = _Digests(*stamp.groups()) if stamp else _Digests.of(before, post)
    new, now = _Digests.of(row, post), _Digests.of(row_of(post), post)
    mark = row.mark or ("cancelled" if row.state == "skipped" and new.state != was.state else None)
    if mark:
        if post.is_closed or mark == before.mark or (mark == "on hold" and post.hold):
            return None
        return Update(post, row, ("hold" if mark == "on hold" else "skip",))
    present = (now.words, _Digests.of(_untracked(post), post).words)
    is_reworded = new.words not in (was.words, *present)
    if is_reworded and row.id and any(_was(row, change) for change in post.history):
        raise Refused(f"{post.name} was reworded after this export. Export it again to edit it.")
    is_moved = row.at and new.time not in (was.time, now.time)
    wanted: dict[Step, object] = {
        "unskip": before.mark == "cancelled" and post.state == "skipped",
        "reword": is_reworded,
        "move": is_moved,
        "release": before.mark == "on hold" and post.hold,
    }
    if row.id and not stamp:  # of an unknown age, so any change may have come after it
        has_other_words = any(change.text_before for change in post.history)
        has_another_time = any(change.action in ("moved", "snoozed") for change in post.history)
    else:
        has_other_words, has_another_time = was.words not in present, was.time != now.time
    undoes = ["words"] * (is_reworded and has_other_words)
    undoes += ["time"] * bool(is_moved and has_another_time)
    steps = tuple(step for step, is_wanted in wanted.items() if is_wanted)
    return Update(post, row, steps, tuple(undoes)) if steps else None


def _untracked(post: Post) -> Row:
    """Its row, with its links as a person wrote them."""
    text, comment = post.text, post.extras.comment
    for link, written in post.tracked_links:
        text, comment = text.replace(link, written), comment.replace(link, written)
    return row_of(post).but(text=text, extras=replace(post.extras, comment=comment))


def row_of(post: Post) -> Row:
    fields = post.model_dump(
        include={"number", "network", "text", "title", "is_thread", "extras", "at", "zone"}
    )
    return Row(key=post_key(post.network, post.title, post.text, post.at), **fields)


def _filled(row: Row, post: Post) -> Row:
    return row.but(extras=row.extras or post.extras)


def _all_of(row: Row) -> str:
    return Copy(row.text, row.title, extras=row.extras or Extras()).laid_out


def _words(row: Row) -> tuple[str, str, bool]:
    return comparable(row.title), comparable(_all_of(row)), row.is_thread


def _was(row: Row, change: Change) -> bool:
    earlier = row.but(text=change.text_before, extras=row.extras and change.extras_before)
    return bool(change.text_before) and _words(earlier) == _words(row)


def _minute(row: Row) -> float | None:
    """A spreadsheet drops the seconds."""
    return row.at.timestamp() // 60 if row.at else None


def _difference(old: str, new: str) -> str:
    """Only the words that differ, and two on each side, or a typo deep in a post would not show."""
    was, now = old.split(), new.split()
    if was == now:
        return "its parts change"
    same_start = _shared_start(was, now)
    same_end = _shared_start(was[same_start:][::-1], now[same_start:][::-1])
    start, end = max(same_start - 2, 0), max(same_end - 2, 0)
    shown = (shortened(" ".join(words[start : len(words) - end]), 120) for words in (was, now))
    return " → ".join(f"“{'…' * bool(start)}{words}{'…' * bool(end)}”" for words in shown)


def _shared_start(one: list[str], other: list[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((n for n, (a, b) in pairs if a != b), min(len(one), len(other)))
