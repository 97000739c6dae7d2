"""A report's chart, as a picture and in words. Slack shows it about 340 points wide on a phone."""

from functools import lru_cache
from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

from copydesk.results.sentences import engagements
from copydesk.text.wording import counted
from scheduler.reports.records import Bar

WIDTH = 720
# About 14 points at half the size. The font has only Latin letters, so no team's words are drawn.
TYPE_SIZE = 30
_MARGIN, _TOP, _ROW, _GAP = 28, 92, 58, 18
_INK, _FAINT, _EARLIER, _OWN = "#1d1c1d", "#55555a", "#9fb3c8", "#1264a3"


def days_in_words(bar: Bar) -> str:
    first, last = bar.first, bar.last
    if first == last:
        return f"{last.day} {last:%b}"
    month = "" if first.month == last.month else f" {first:%b}"
    return f"{first.day}{month}–{last.day} {last:%b}"


def title_of(bars: tuple[Bar, ...]) -> str:
    span = "month" if any((bar.last - bar.first).days > 6 for bar in bars) else "week"
    return f"{'Engagement' if _has_figures(bars) else 'Posts'} by {span}"


def bar_in_words(bar: Bar) -> str:
    posts = counted(bar.posts, "post")
    if bar.engagement is None:
        figures = f"{posts}, no figures" if bar.posts else "no posts"
    elif bar.measured < bar.posts:
        figures = f"{engagements(bar.engagement)}, {bar.measured} of {posts}"
    else:
        figures = f"{engagements(bar.engagement)}, {posts}"
    return f"{days_in_words(bar)}: {figures}"


def alt_text(bars: tuple[Bar, ...]) -> str:
    return f"Bar chart. {title_of(bars)}. " + " ".join(f"{bar_in_words(bar)}." for bar in bars)


@lru_cache(maxsize=8)
def chart(bars: tuple[Bar, ...], own: int) -> bytes:
    """The last `own` bars are the report's. Any before them are there to compare with."""
    picture = Image.new("RGB", (WIDTH, _TOP + _ROW * len(bars) + _MARGIN // 2), "white")
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(TYPE_SIZE)
    pen.text((_MARGIN, _MARGIN), title_of(bars), _INK, ImageFont.load_default(TYPE_SIZE + 6))
    values = [bar.engagement if _has_figures(bars) else bar.posts for bar in bars]
    days = [days_in_words(bar).replace("–", "-") for bar in bars]
    figures = [
        f"{value:,}" if value is not None else "no figures" if bar.posts else "no posts"
        for bar, value in zip(bars, values, strict=True)
    ]
    left = _MARGIN + max(map(font.getlength, days)) + _GAP
    longest = max(value or 0 for value in values) or 1
    room = WIDTH - left - _GAP - font.getlength(f"{longest:,}") - _MARGIN
    for row, value in enumerate(values):
        middle, is_own = _TOP + _ROW * row + _ROW // 2, row >= len(bars) - own
        ink, end = _INK if is_own else _FAINT, left - _GAP
        pen.text((_MARGIN, middle), days[row], ink, font, "lm")
        # An unknown figure has no bar at all, where a zero has a sliver.
        if value is not None:
            end = left + max(3, room * value / longest)
            pen.rectangle((left, middle - 19, end, middle + 19), _OWN if is_own else _EARLIER)
        pen.text((end + _GAP, middle), figures[row], ink, font, "lm")
    picture.save(content := BytesIO(), "PNG")
    return content.getvalue()


def _has_figures(bars: tuple[Bar, ...]) -> bool:
    return any(bar.engagement is not None for bar in bars)
