"""Words in a post that a change of its day could make untrue."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from copydesk.checks.claims.dates import calendar, weekdays
from copydesk.checks.claims.text import fold
from copydesk.posts.post import Post

_RELATIVE = re.compile(
    r"\b(?:today|tonight|tomorrow|yesterday|(?:this|next|last) (?:week(?:end)?|month)"
    r"|in \w+ (?:days?|weeks?)|\w+ (?:days?|weeks?) (?:to go|left|until|away))\b"
    r"|[今明后昨][天日晚早]|[本这下]周末?|倒计时|还[有剩].{1,3}天"
    r"|(?<!\d)(?:[12]?\d|3[01])[号日]"
)


def words_outdated_by_move(post: Post, new_time: datetime, now: datetime) -> list[str]:
    """The post's words that name a day, if the new time is on another day."""
    zone = ZoneInfo(post.zone)
    is_same_day = (post.at or now).astimezone(zone).date() == new_time.astimezone(zone).date()
    return [] if is_same_day else named_days(post.words.with_extras)


def named_days(text: str) -> list[str]:
    plain = fold(text)
    spans = [(figure.start, figure.end) for figure in calendar(plain) if figure.unit != "clock"]
    spans += [(start, end) for start, (end, _) in weekdays(plain).items()]
    spans += [match.span() for match in _RELATIVE.finditer(plain)]
    whole = [s for s in spans if not any(o != s and o[0] <= s[0] and s[1] <= o[1] for o in spans)]
    return list(dict.fromkeys(text[start:end] for start, end in sorted(whole)))
