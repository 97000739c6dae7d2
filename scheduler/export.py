"""The calendar as a file."""

import json
from datetime import UTC

from copydesk.posts import Post
from copydesk.store import Store


async def export_json(store: Store) -> str:
    """Every post by time. `at` is null while a draft's time still counts from its approval."""
    rows = [
        {
            "id": post.id,
            "network": post.network,
            "text": post.text,
            "at": post.at and f"{post.at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
            "timezone": post.zone,
            "state": post.state,
            **({"title": post.title} if post.title else {}),
            **({"parts": post.words.parts} if post.is_thread else {}),
        }
        for post in await store.scan(Post, "all")
    ]
    return json.dumps(rows, ensure_ascii=False, indent=2)
