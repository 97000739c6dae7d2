"""The calendar for calendar apps."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

from icalendar import STATUS, TRANSP, Calendar, Event

from copydesk.documents.decoding import CONTROLS
from copydesk.posts.post import Post
from copydesk.text.wording import shortened

LENGTH = timedelta(minutes=15)


def ics(posts: Sequence[Post], now: datetime) -> bytes:
    calendar = Calendar(version="2.0", prodid="-//Copydesk//Calendar//EN")
    calendar.subcomponents = [_event(post, post.at, now) for post in posts if post.at]
    return bytes(calendar.to_ical())


def _event(post: Post, at: datetime, now: datetime) -> Event:
    summary = f"{post.where}: {shortened(post.title or post.text, 60)}"
    return Event.new(
        uid=f"{quote(post.id, safe=':')}@copydesk",
        sequence=post.version,
        stamp=now,
        start=at.astimezone(UTC),
        end=at.astimezone(UTC) + LENGTH,
        summary=CONTROLS.sub("", summary),
        description=CONTROLS.sub("", post.words.laid_out),
        comments=[CONTROLS.sub("", f"Results: {post.live.in_words}")] * bool(post.live.in_words),
        status=_status(post),
        transparency=TRANSP.TRANSPARENT,
    )


def _status(post: Post) -> STATUS:
    if post.state == "skipped":
        return STATUS.CANCELLED
    goes_out = post.state in ("scheduled", "due") and not post.hold
    return STATUS.CONFIRMED if goes_out or post.state == "posted" else STATUS.TENTATIVE
