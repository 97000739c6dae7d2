"""A post's life. Each change is a pure function that says why it refuses."""

from copydesk.post_changes.common import require_current, require_poster, withdrawn
from copydesk.post_changes.content import (
    MAX_PICTURES,
    as_brief,
    edit,
    illustrate,
    request_rewrite,
    restore,
    rewritten,
)
from copydesk.post_changes.course import (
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
    with_link,
)

__all__ = [
    "MAX_PICTURES", "approve", "as_brief", "assign", "edit", "held_back", "illustrate",
    "mark_posted", "move", "not_live", "override", "post_now", "request_rewrite",
    "require_current", "require_poster", "restore", "rewritten", "skip", "snooze", "with_link",
    "withdrawn",
]  # fmt: skip
