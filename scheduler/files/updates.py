"""What a changed row does to its post."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from copydesk.access.members import Member
from copydesk.accounts.roster import folded
from copydesk.calendar.slots import local_time
from copydesk.checks import Copy
from copydesk.errors import Refused
from copydesk.posts import changes
from copydesk.posts.post import Change, Post
from copydesk.text.extras import Extras
from copydesk.text.wording import shortened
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


@dataclass(frozen=True)
class Update:
    post: Post
    row: Row
    steps: tuple[Step, ...]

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
                parts.append(_difference(_all_of(row_of(post)), _all_of(_filled(row, post))))
            elif step == "move" and row.at:
                was = post.when if post.at else "no date"
                parts.append(f"{was} → {local_time(row.at, post.zone)}")
            else:
                parts.append(_SAID[step])
        return f"{post.name}: {'; '.join(parts)}." + " It needs approval again." * voids_approval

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


def update_for(post: Post, before: Row, row: Row) -> Update | None:
    """Only what differs both from the row as it was, and from the post as it is."""
    if row.network != post.network:
        raise Refused("A post cannot change its network. To add a new post, empty the row's id.")
    if row.id and row.account and post.account and folded(row.account) != folded(post.account.name):
        raise Refused(f"To give {post.name} another account, choose Account on its card.")
    mark = row.mark or ("cancelled" if row.state == "skipped" else None)
    if mark:
        if post.is_closed or mark == before.mark or (mark == "on hold" and post.hold):
            return None
        return Update(post, row, ("hold" if mark == "on hold" else "skip",))
    now = row_of(post)
    is_reworded = _words(_filled(row, post)) not in (_words(_filled(before, post)), _words(now))
    if is_reworded and row.id and any(_was(row, change) for change in post.history):
        raise Refused(f"{post.name} was reworded after this export. Export it again to edit it.")
    wanted: dict[Step, object] = {
        "unskip": before.mark == "cancelled" and post.state == "skipped",
        "reword": is_reworded,
        "move": row.at and _minute(row) not in (_minute(before), _minute(now)),
        "release": before.mark == "on hold" and post.hold,
    }
    steps = tuple(step for step, is_wanted in wanted.items() if is_wanted)
    return Update(post, row, steps) if steps else None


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
