"""A post's life. Each change is a pure function that says why it refuses."""

from datetime import datetime, timedelta
from typing import Literal

from copydesk.checks import Problem, check
from copydesk.errors import Refused
from copydesk.members import Member, require_approver, require_owner_or_approver, require_teammate
from copydesk.networks import NETWORKS
from copydesk.slots import after_approval, local_time
from copydesk.store import Record, Value

SNOOZE = timedelta(hours=1)

State = Literal["draft", "scheduled", "due", "posted", "skipped"]
Action = Literal["edited", "rewritten", "approved", "moved", "snoozed", "posted", "skipped"]


class Change(Value):
    """A line of the audit trail."""

    action: Action
    by: str
    at: datetime
    text_before: str | None = None


class Post(Record):
    table = "post"
    thread: str
    number: int
    owner: str
    network: str
    text: str
    zone: str
    # A post has a time, or else a wait that becomes a time when it is approved.
    at: datetime | None = None
    minutes_after_approval: int | None = None
    card: str
    plan: str | None = None
    # Posts of a plan use the plan's brief.
    brief: str = ""
    angle: str = ""
    word_for_word: bool = False
    advice: tuple[str, ...] = ()
    state: State = "draft"
    # Buttons carry the version that they showed. New words or a new time make a new one.
    version: int = 1
    text_version: int = 1
    approved_by: str | None = None
    # The turn whose rewrite is awaited. Anything that a person decides meanwhile cancels it.
    rewriting: str | None = None
    reminder: str | None = None
    history: tuple[Change, ...] = ()

    def indexes(self) -> dict[str, float]:
        at = self.at.timestamp() if self.at else 0
        waiting = {"scheduled": at} if self.state == "scheduled" else {}
        return {"all": at, f"thread:{self.thread}": self.number, **waiting}

    @property
    def problems(self) -> list[Problem]:
        return check(NETWORKS[self.network], self.text)

    @property
    def when(self) -> str:
        if self.at is None:
            return after_approval(self.minutes_after_approval or 0)
        return local_time(self.at, self.zone)

    @property
    def is_closed(self) -> bool:
        return self.state in ("posted", "skipped")

    def has_passed(self, now: datetime) -> bool:
        return self.at is not None and self.at < now

    def is_ready(self, now: datetime) -> bool:
        """Whether `Approve all` may take it."""
        waiting = self.state == "draft" and not self.rewriting
        return waiting and not self.has_passed(now) and not self.problems


def approve(post: Post, *, seen_version: int, by: Member, now: datetime) -> Post:
    """Schedule the version that the approver saw."""
    require_approver(by)
    if post.state in ("scheduled", "due"):
        raise Refused(f"Post {post.number} is already approved.")
    _require_seen(post, seen_version)
    _require_no_problem(post)
    if post.has_passed(now):
        raise Refused(f"The time for post {post.number} has passed. Choose Post now or Move.")
    at = post.at or now + timedelta(minutes=post.minutes_after_approval or 0)
    return _log(post, "approved", by, now).but(
        state="scheduled", at=at, approved_by=by.id, rewriting=None
    )


def post_now(post: Post, *, seen_version: int, by: Member, now: datetime) -> Post:
    require_approver(by)
    if post.state == "due":
        raise Refused(f"Post {post.number} is already due.")
    moved = _retime(_require_seen(post, seen_version), now)
    if post.state == "scheduled":
        return _log(moved, "moved", by, now)
    return approve(moved, seen_version=moved.version, by=by, now=now)


def edit(post: Post, text: str, *, seen_version: int, by: Member, now: datetime) -> Post:
    require_teammate(by, post.owner)
    _require_open(post)
    if post.text_version > seen_version:
        raise Refused(
            "The words changed while you were editing. Copy yours, close this, and read the card."
        )
    if not text.strip():
        raise Refused("A post cannot be empty. To drop it, choose Skip.")
    return post if text == post.text else _reword(post, text, "edited", by, now)


def request_rewrite(post: Post, turn: str, *, seen_version: int, by: Member) -> Post:
    """An approval stands until there are new words: the rewrite may yet fail."""
    require_current(post, seen_version=seen_version, by=by)
    return post.but(rewriting=turn)


def rewritten(post: Post, text: str, advice: list[str], *, by: Member, now: datetime) -> Post:
    return _reword(post, text, "rewritten", by, now).but(advice=advice, word_for_word=False)


def move(post: Post, at: datetime, *, seen_version: int, by: Member, now: datetime) -> Post:
    """The words stay the same, so an approval stands."""
    _require_control(post, by)
    _require_seen(post, seen_version)
    if at <= now:
        raise Refused(f"{local_time(at, post.zone)} has passed. Pick a later time.")
    return _log(_retime(post, at), "moved", by, now)


def skip(post: Post, *, seen_version: int, by: Member, now: datetime) -> Post:
    _require_control(post, by)
    _require_seen(post, seen_version)
    return _log(post, "skipped", by, now).but(state="skipped", rewriting=None)


def snooze(post: Post, *, seen_version: int, by: Member, now: datetime) -> Post:
    _require_due(post, seen_version, by)
    return _log(_retime(post, now + SNOOZE), "snoozed", by, now)


def mark_posted(post: Post, *, seen_version: int, by: Member, now: datetime) -> Post:
    _require_due(post, seen_version, by)
    return _log(post, "posted", by, now).but(state="posted")


def require_current(post: Post, *, seen_version: int, by: Member) -> None:
    require_teammate(by, post.owner)
    _require_seen(post, seen_version)


def _reword(post: Post, text: str, action: Action, by: Member, now: datetime) -> Post:
    return _log(post, action, by, now, text_before=post.text).but(
        text=text, text_version=post.version + 1, advice=(), rewriting=None, **_unapproved(post)
    )


def _unapproved(post: Post) -> dict[str, object]:
    # A wait that counted from the old approval counts afresh from the next.
    at = post.at if post.minutes_after_approval is None else None
    return {"state": "draft", "approved_by": None, "at": at, "version": post.version + 1}


def _retime(post: Post, at: datetime) -> Post:
    state = "scheduled" if post.state == "due" else post.state
    return post.but(at=at, minutes_after_approval=None, state=state, version=post.version + 1)


def _log(
    post: Post, action: Action, by: Member, now: datetime, text_before: str | None = None
) -> Post:
    change = Change(action=action, by=by.id, at=now, text_before=text_before)
    return post.but(history=(*post.history, change))


def _require_open(post: Post) -> None:
    if post.is_closed:
        raise Refused(f"Post {post.number} was already {post.state}.")


def _require_seen(post: Post, seen_version: int) -> Post:
    _require_open(post)
    if post.version != seen_version:
        raise Refused(f"Post {post.number} changed after you saw it. Please read its card again.")
    return post


def _require_no_problem(post: Post) -> None:
    if problems := post.problems:
        raise Refused(f"Post {post.number} cannot be approved. {problems[0].message}")


def _require_control(post: Post, by: Member) -> None:
    require_teammate(by, post.owner)
    if post.approved_by:
        require_owner_or_approver(by, post.owner)


def _require_due(post: Post, seen_version: int, by: Member) -> None:
    require_current(post, seen_version=seen_version, by=by)
    if post.state != "due":
        raise Refused(f"Post {post.number} is not due yet.")
