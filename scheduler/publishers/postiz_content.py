"""A post as Postiz wants it: in HTML, with each network's required settings."""

import html
from typing import Any

from scheduler.publishers.contract import Outgoing

_REQUIRED: dict[str, dict[str, Any]] = {
    "x": {"who_can_reply_post": "everyone"},
    "instagram": {"post_type": "post"},
    "tiktok": {
        "privacy_level": "PUBLIC_TO_EVERYONE",
        "content_posting_method": "DIRECT_POST",
        "comment": True,
        "duet": False,
        "stitch": False,
        "autoAddMusic": "no",
        "brand_content_toggle": False,
        "brand_organic_toggle": True,
    },
}


def network_settings(post: Outgoing, provider: str) -> dict[str, Any]:
    title = {"title": post.title} if post.title else {}
    return {"__type": provider, **_REQUIRED.get(post.network, {}), **title}


def as_html(text: str) -> str:
    """Postiz parses even plain text as HTML, and turns it back only if it has paragraphs."""
    return "".join(f"<p>{html.escape(line, quote=False)}</p>" for line in text.split("\n"))
