"""Wishes that something should not go out. Missing one costs more than hearing one too many."""

import re

from graph.reading.dates import WEEKDAY
from graph.reading.lineup import NETWORK, POSTS
from graph.reading.manners import KINDLY, POLITELY
from graph.reading.moves import is_a_brief

_LONGEST = 200
_ALL = (
    r"(?:everything|it all|all(?: (?:of )?(?:the |our )?(?:scheduled )?"
    r"(?:posts|tweets|posting|campaigns|them))?|posting|publishing)"
)
_ZH_ALL = r"(?:全部|所有|一切)?的?(?:发布|帖子|排期)?"
_CLAUSE = rf"(?:^|[.!?,:;—-] |[，。！？]|\b(?:and|wait) ){POLITELY}"
_ENDS = (
    rf"{KINDLY}(?:\W*$|[,.:;!?—] |[，。！]"
    r"| (?:and|because|until|till?|while|for|since|today|we|i)\b)"
)
_QUOTED = re.compile(r"[\"“「][^\"”」]*[\"”」]")
_SURELY_PAUSE = re.compile(rf"\bpause {_ALL}{_ENDS}", re.I)
# What makes "pause everything" a question, a denial or a post's words.
_NOT_MEANT = re.compile(
    r"\b(?:no need to|don['’]?t|not|never|should (?:we|i)|how (?:do|can) (?:we|i)|says?|with"
    r"|too late to) $",
    re.I,
)
# A slogan in a brief can read like these.
_PAUSE = re.compile(
    rf"{_CLAUSE}(?:pause|(?:stop|hold|freeze|halt) {_ALL}|put {_ALL} on hold"
    rf"|(?:先|马上|立即|全部)*暂停(?:一下)?{_ZH_ALL}|把?(?:全部|所有){_ZH_ALL}都?先?停[掉下]?)"
    rf"{_ENDS}",
    re.I,
)
_RESUME = re.compile(
    rf"{POLITELY}(?:(?:resume|unpause)(?: {_ALL}| the campaign)?{KINDLY}"
    rf"|(?:可以)?恢复{_ZH_ALL}[了吧]?)\W*+",
    re.I,
)
_SOME = (
    rf"(?:(?:all |any )?(?:of )?(?:it|this|that|them|these|those)(?: ones?| {POSTS})?|{_ALL}"
    rf"|anything|(?:(?:the|our|all|this|that|any) )?(?:[\w'’]+ ){{0,2}}?(?:{POSTS}|ones?\b|launch"
    rf"|campaign)(?!['’]s)(?: #?\d+(?:(?:, ?| and )\d+)*)?)"
)
_THEN = (
    rf"(?:{_ENDS}| (?:yet|out|off|down|back(?= *$)|tomorrow|tonight|this week|next week"
    rf"|on (?:{NETWORK}|{WEEKDAY}))\b)"
)
_HOLD = re.compile(
    rf"{_CLAUSE}(?:(?:pause|hold|freeze|halt|stop|cancel|kill|scrap|pull|abort|skip|delete|snooze"
    rf"|remove|drop|unapprove|unschedule|take down|hold off on|hold back) {_SOME}{_THEN}"
    rf"|(?:don['’]?t|do not) (?:post|send|publish|tweet)(?: {_SOME})?{_THEN}"
    rf"|take {_SOME} (?:down|off)|(?:(?:stop|cancel|abort|hold off)\b ?)+{KINDLY}\W*$"
    rf"|pause all\b|no (?:more )?{POSTS} (?:on|this|today|tomorrow|until))"
    r"|\bon hold\b|\b(?:should|must|can)(?:n?['’]?t| ?not) go out\b|\bapproved .{0,12}by mistake"
    r"|(?:别|不要|先不|不能)(?:发|用第)|不发了|(?:^|[，。 ])(?:取消|停止?|暂停)(?:第|\W*$)",
    re.I,
)


def asks_to_pause(text: str) -> bool:
    """Whether it asks, beyond doubt, to pause everything."""
    text = _QUOTED.sub("…", text[: 10 * _LONGEST])
    if found := _SURELY_PAUSE.search(text):
        before = text[: found.start()]
        return len(before) < _LONGEST and not (is_a_brief(before) or _NOT_MEANT.search(before))
    return _may_command(text) and bool(_PAUSE.search(text))


def asks_to_resume(text: str) -> bool:
    return _RESUME.fullmatch(text) is not None


def asks_to_hold(text: str) -> bool:
    """Whether it wants some post stopped, dropped or taken down."""
    return _may_command(text) and bool(_HOLD.search(_QUOTED.sub("…", text)))


def _may_command(text: str) -> bool:
    return len(text) < _LONGEST and not is_a_brief(text)
