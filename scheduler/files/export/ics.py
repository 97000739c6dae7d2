"""iCalendar, as in RFC 5545."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

from copydesk.networks import NETWORKS
from copydesk.posts.post import Post
from copydesk.text.wording import shortened

STATUS = {"draft": "TENTATIVE", "skipped": "CANCELLED"}
LENGTH = timedelta(minutes=15)
# A line holds 75 bytes with its leading space, and must not end inside a character.
FOLD = re.compile(rb".{1,74}(?![\x80-\xbf])")


def ics(posts: Sequence[Post], now: datetime) -> str:
    lines = [
        "BEGIN:VCALENDAR",
        "VERSION:2.0",
        "PRODID:-//Copydesk//Calendar//EN",
        *(line for post in posts if post.at for line in _event(post, post.at, now)),
        "END:VCALENDAR",
    ]
    return "".join(b"\r\n ".join(FOLD.findall(line.encode())).decode() + "\r\n" for line in lines)


def _event(post: Post, at: datetime, now: datetime) -> Iterator[str]:
    summary = f"{NETWORKS[post.network].name}: {shortened(post.title or post.text, 60)}"
    yield "BEGIN:VEVENT"
    yield f"UID:{quote(post.id, safe=':')}@copydesk"
    yield f"SEQUENCE:{post.version}"
    yield f"DTSTAMP:{_utc(now)}"
    yield f"DTSTART:{_utc(at)}"
    yield f"DTEND:{_utc(at.astimezone(UTC) + LENGTH)}"
    yield f"SUMMARY:{_text(summary)}"
    yield f"DESCRIPTION:{_text(post.words.whole)}"
    yield f"STATUS:{STATUS.get(post.state, 'CONFIRMED')}"
    yield "TRANSP:TRANSPARENT"
    yield "END:VEVENT"


def _utc(at: datetime) -> str:
    return f"{at.astimezone(UTC):%Y%m%dT%H%M%SZ}"


def _text(text: str) -> str:
    text = re.sub(r"\r\n?|\n", r"\\n", re.sub(r"[\\;,]", r"\\\g<0>", text))
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", "", text)
