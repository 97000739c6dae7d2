"""A post's life. Each change is a pure function that says why it refuses."""

from copydesk.posts.changes.common import (
    require_current,
    require_poster,
    withdrawn,
    without_approval,
)
from copydesk.posts.changes.content import (
    MAX_PICTURES,
    as_brief,
    brief_to_rewrite,
    edit,
    illustrate,
    request_rewrite,
    restore,
    rewritten,
)
from copydesk.posts.changes.holding import hold, release, unskip
from copydesk.posts.changes.lifecycle import (
    approve,
    assign,
    held_back,
    mark_posted,
    move,
    not_live,
    override,
    post_now,
    skip,
    snooze,
    unassign,
    with_link,
)

__all__ = [
    "MAX_PICTURES",
    "approve",
    "as_brief",
    "assign",
    "brief_to_rewrite",
    "edit",
    "held_back",
    "hold",
    "illustrate",
    "mark_posted",
    "move",
    "not_live",
    "override",
    "post_now",
    "release",
    "request_rewrite",
    "require_current",
    "require_poster",
    "restore",
    "rewritten",
    "skip",
    "snooze",
    "unassign",
    "unskip",
    "with_link",
    "withdrawn",
    "without_approval",
]  # fmt: skip
