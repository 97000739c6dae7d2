"""Keeping a post back for now, and bringing one back."""

from datetime import datetime

from copydesk.access.members import Member
from copydesk.errors import Refused
from copydesk.posts.changes.common import logged, require_control, require_poster, withdrawn
from copydesk.posts.changes.lifecycle import held_back
from copydesk.posts.post import Post
from copydesk.posts.values import OnHold


def hold(post: Post, until: datetime | None, *, by: Member, now: datetime) -> Post:
    """Anyone who may work on it may hold it. Its approval and its time stay."""
    require_poster(post, by)
    if post.is_closed:
        raise Refused(f"Post {post.number} was already {post.state}.")
    if post.hold and post.hold.outlasts(until):
        _require_may_release(post, by)
    # Holding it again must not give the right to end someone else's hold.
    holder = "" if post.hold and post.hold.by != by.id else by.id
    held = logged(post, "held", by, now).but(hold=OnHold(by=holder, until=until))
    return held_back(held, "paused", now) if post.delivery.reminder else held


def release(post: Post, *, by: Member, now: datetime) -> Post:
    """If its time passed on hold, it needs a new one, even if its timer has not rung yet."""
    if not post.hold:
        raise Refused(f"Post {post.number} is not on hold.")
    _require_may_release(post, by)
    if post.state == "scheduled" and post.has_passed(now):
        post = held_back(post, "paused", now)
    return logged(post, "released", by, now).but(hold=None)


def _require_may_release(post: Post, by: Member) -> None:
    if not (post.hold and post.hold.by == by.id):
        require_control(post, by)


def unskip(post: Post, *, by: Member, now: datetime) -> Post:
    """A draft again: nothing checked it while it was skipped, so no approval comes back."""
    require_poster(post, by)
    if post.state != "skipped":
        raise Refused(f"Post {post.number} is not skipped.")
    if post.live.parts:
        raise Refused(f"Part of post {post.number} is live, so it cannot come back as a draft.")
    doubt = ["It was tried once before it was skipped. Make sure that it is not live."]
    back = (
        withdrawn(logged(post, "unskipped", by, now))
        .but(concerns=[*post.concerns, *doubt * bool(post.delivery.trouble)], checks=None)
        .with_lesson(None)
    )
    return back.but(state="missed") if back.has_passed(now) else back
