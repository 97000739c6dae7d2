"""Writes the calendar as a file: JSON, iCalendar, Copydesk's own CSV, or Buffer's."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Literal
from zoneinfo import ZoneInfo

from copydesk.posts.post import Post
from scheduler.files import own_csv
from scheduler.files.export import buffer, results
from scheduler.files.export.ics import ics
from scheduler.files.updates import stamp_of

Format = Literal["json", "ics", "csv", "buffer"]


def export(posts: Sequence[Post], format: Format, now: datetime) -> bytes:
    match format:
        case "json":
            return json.dumps(list(map(_as_json, posts)), ensure_ascii=False, indent=2).encode()
        case "ics":
            return ics(posts, now)
        case "csv":
            return _own_csv(posts).encode("utf-8-sig")
        case "buffer":
            return _table(buffer.HEADER, buffer.upload(posts, now).rows).encode()


def export_notes(posts: Sequence[Post], format: Format, now: datetime) -> list[str]:
    """What the file cannot hold, for the person who asked for it."""
    if format == "buffer":
        return buffer.upload(posts, now).notes
    if format == "ics" and any(post.at is None for post in posts):
        return ["Drafts that have no time yet are left out."]
    return []


def _as_json(post: Post) -> dict[str, object]:
    """`at` is null while a draft's time still counts from its approval."""
    return {
        "id": post.id,
        "network": post.network,
        "text": post.text,
        "at": post.at and f"{post.at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
        "timezone": post.zone,
        "state": post.state,
        **({"account": name} if (name := _account(post)) else {}),
        **({"title": post.title} if post.title else {}),
        **({"parts": post.words.parts} if post.is_thread else {}),
        **{own_csv.NAMES[k]: words for k, words in asdict(post.extras).items() if words},
        **results.as_json(post.live),
    }


def _own_csv(posts: Sequence[Post]) -> str:
    extras = own_csv.EXTRAS * any(post.extras.pieces for post in posts)
    more = ("account", *extras) if extras or any(map(_account, posts)) else ()
    header, has_results = (*own_csv.HEADER, *more), any(post.live.in_words for post in posts)
    rows = (
        [
            *_as_row(post)[: len(header)],
            *map(own_csv.escaped, results.as_cells(post.live) * has_results),
            stamp_of(post),
        ]
        for post in posts
    )
    return _table((*header, *results.COLUMNS * has_results, own_csv.STAMP), rows)


def _as_row(post: Post) -> list[str]:
    # Local time is for people. Its offset tells the two halves of a repeated hour apart.
    at = post.at.astimezone(ZoneInfo(post.zone)).isoformat(timespec="seconds") if post.at else ""
    is_thread = "yes" if post.is_thread else "no"
    cells = (post.id, post.network, post.text, at, post.zone, post.state, post.title, is_thread)
    more = (_account(post), *own_csv.cells_of(post.extras))
    return [own_csv.escaped(cell) for cell in (*cells, *more)]


def _account(post: Post) -> str:
    """Only where its network has several."""
    return post.account.name if post.account and post.account.has_others else ""


def _table(header: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    body = io.StringIO()
    csv.writer(body, quoting=csv.QUOTE_ALL).writerows(rows)
    return f"{','.join(header)}\r\n{body.getvalue()}"
