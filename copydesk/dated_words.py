"""Words in a post that a change of its day could make untrue."""

import re

from copydesk.claims.dates import calendar, weekdays
from copydesk.claims.text import fold

_RELATIVE = re.compile(
    r"\b(?:today|tonight|tomorrow|yesterday|(?:this|next|last) (?:week(?:end)?|month)"
    r"|in \w+ (?:days?|weeks?)|\w+ (?:days?|weeks?) (?:to go|left|until|away))\b"
    r"|[今明后昨][天日晚早]|[本这下]周末?|倒计时|还[有剩].{1,3}天"
)


def named_days(text: str) -> list[str]:
    plain = fold(text)
    spans = [(figure.start, figure.end) for figure in calendar(plain) if figure.unit != "clock"]
    spans += [(start, end) for start, (end, _) in weekdays(plain).items()]
    spans += [match.span() for match in _RELATIVE.finditer(plain)]
    whole = [s for s in spans if not any(o != s and o[0] <= s[0] and s[1] <= o[1] for o in spans)]
    return list(dict.fromkeys(text[start:end] for start, end in sorted(whole)))
