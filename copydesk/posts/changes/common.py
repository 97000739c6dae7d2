"""What every kind of change needs."""

from datetime import datetime

from copydesk.access.members import (
    Member,
    require_approver,
    require_owner_or_approver,
    require_teammate,
)
from copydesk.errors import Refused
from copydesk.posts.post import Action, Change, Post


def withdrawn(post: Post) -> Post:
    """The post as a draft again, without its approval, in a new version."""
    # A wait that counted from the old approval counts afresh from the next.
    at = post.at if post.minutes_after_approval is None else None
    state = "missed" if post.state == "missed" and at else "draft"
    draft = post.but(state=state, approval=None, at=at).with_delivery(trouble="")
    return draft.but(version=post.version + 1)


def without_approval(post: Post) -> Post:
    """One that is being published keeps its approval until that ends."""
    if post.approval and post.delivery.publication:
        return post.but(approval=post.approval.but(is_outdated=True))
    return withdrawn(post)


def logged(post: Post, action: Action, by: Member | None, now: datetime, **details: object) -> Post:
    """The post with one more line in its history."""
    change = Change.model_validate(
        {"action": action, "by": by.id if by else "", "at": now, **details}
    )
    return post.but(history=(*post.history, change))


def require_may_approve(post: Post, by: Member) -> None:
    if not post.own_approver:
        require_approver(by)
    elif by.id != post.own_approver or not by.is_full:
        raise Refused(f"{post.name} can be approved only by its account's approver. See its card.")


def require_poster(post: Post, by: Member) -> None:
    """Allows any full member, and a guest who owns the post or was assigned it."""
    require_teammate(by, by.id if by.id == post.assignee else post.owner)


def require_control(post: Post, by: Member) -> None:
    """Once it is approved, allows only its owner, its decider and the approvers."""
    require_poster(post, by)
    if post.approved_by and by.id not in (post.decider, post.own_approver):
        require_owner_or_approver(by, post.owner)


def require_current(post: Post, *, seen_version: int, by: Member) -> None:
    require_poster(post, by)
    require_seen(post, seen_version)


def why_not_open(post: Post) -> str:
    if post.is_closed:
        return f"Post {post.number} was already {post.state}."
    if post.delivery.publication:
        return f"Post {post.number} has gone to {post.route.via}, so it cannot be changed now."
    return ""


def require_open(post: Post) -> None:
    if why := why_not_open(post):
        raise Refused(why)


def require_seen(post: Post, seen_version: int) -> Post:
    require_open(post)
    if post.version != seen_version:
        raise Refused(f"Post {post.number} changed after you saw it. Please read its card again.")
    return post
