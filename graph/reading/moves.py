"""A request to move posts: "push the launch back two days", "move post 3 to Friday at 5pm"."""

import re
from collections import Counter
from datetime import datetime
from typing import NamedTuple

from copydesk.errors import Refused
from copydesk.slots import Move
from graph.reading.dates import MONTH, WEEKDAY, read_zone
from graph.reading.intents import post_numbers
from graph.reading.lineup import NETWORK, POSTS, read_networks
from graph.reading.manners import POLITELY
from graph.reading.numbers import NUMBER, number
from graph.reading.timing import MAX_DAYS_AHEAD, is_only_timing, read_timing

# In "post 3 to 5 April", the 5 is no post.
_NOT_A_TIME = rf"(?![a-z:/]| ?(?:[ap]m|min|hour|day|week|month|business|work)| {MONTH})"
_WHICH = r"first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|remaining|these|this|the|our"
_NETWORKS = rf"{NETWORK}(?:(?:, | and ){NETWORK})*"
WHICH_POSTS = (
    r"(?:all (?:of )?)?(?:the |our )?"
    r"(?:(?:\w+ )?(?:launch|campaign|calendar|schedule)(?: posts| date)?(?! post\b)"
    rf"|(?:(?:{_NETWORKS}|{_WHICH}) )?(?:ones?|posts?)(?: on {_NETWORKS})?"
    rf"(?: #?{NUMBER}{_NOT_A_TIME}(?:(?:, ?| and | & |-|–| to ){NUMBER}{_NOT_A_TIME})*)?)"
    r"|it(?: all)?|this|them(?: all)?|everything|all"
)
_ASKS = re.compile(
    rf"{POLITELY}(?:(?P<verb>move|push|reschedule|postpone|delay|shift|bring|pull)"
    rf"(?P<way> back| forward| up)?(?: (?P<what>{WHICH_POSTS})\b(?!['’]s))?"
    rf"|(?P<subject>{WHICH_POSTS}) (?:(?:should|must|needs? to|has to) go out"
    r"|(?:has |is |was )?(?:been )?(?:moved|delayed|slipped|postponed|pushed))"
    r"|[把将]?(?P<zh>[^，。,]{0,12}?)(?=推迟|[顺后]延|延[后期]|推后|往[前后]|提前|[改挪移]到))"
    r"(?P<when>.{0,120})",
    re.I | re.S,
)
# What follows the posts in a move, and does not in "bring it home on Friday".
_LEADS_TO_A_TIME = re.compile(
    r"\W*(?:$|(?:to|by|until|till|for|from|back|forward|up|out|ahead|later|earlier|half|an?"
    rf"|another)\b|{NUMBER})",
    re.I,
)
# A choice of posts that is finer than can be read, as in "all except post 2".
_NARROWS = re.compile(
    r"\b(?:except|but not|apart from|(?:after|before) (?!tomorrow|next)|posts? #?\d)|除了", re.I
)
_A_BRIEF = re.compile(
    r"(?:^|[.!?,:;] |\band )(?:please )?(?:write|draft|announce|promote)\b"
    rf"|(?<!all )(?<!the )(?<!these )(?:{NUMBER}|\ban?(?= \w+ (?:on|about) )) (?:{NETWORK} )?"
    rf"{POSTS}|写|(?<![第十\d]){NUMBER}[条篇]",
    re.I,
)
_AMOUNT = re.compile(
    rf"(?P<n>{NUMBER}|\ban(?:other)?\b|\ba\b) ?个?(?:more )?"
    r"(?P<unit>(?:min(?:ute)?|h(?:ou)?r|day|week|fortnight|month"
    r"|(?:business |working |work ?|week)day)(?=s?\b)|分钟|小时|天|周|星期|(?<=个)月|工作日)",
    re.I,
)
_IS_ONLY_A_TIME = re.compile(rf" (?:to |by |until |for |{_AMOUNT.pattern})", re.I)
_SURELY_A_MOVE = re.compile(
    rf"{POLITELY}(?:reschedule|postpone|(?:move|delay) "
    rf"(?:everything|#?\d+ to|(?:\S+ ){{0,2}}{POSTS}(?!(?: \d+)?['’]s)))",
    re.I,
)
_A_TIME = re.compile(
    rf"{_AMOUNT.pattern}|{WEEKDAY}|{MONTH}|\d(?:st|nd|rd|th| ?[ap]m|[:/-]\d|[日号点])"
    r"|\b(?:at|to) \d|\b(?:today|tonight|tomorrow|morning|noon|afternoon|evening|week|month)\b"
    r"|\b(?:later|earlier)\b|[今明后][天早晚]|下周|小时|\bdays\b",
    re.I,
)
_BEFORE_A_REASON = re.compile(
    r"[,;.!?] | [-–—(]|[，。；]| (?=because|since|as |so |cos )|(?=因为)", re.I
)
_CORRECTED = re.compile(r"^.*\b(?:no,? wait|wait,? no|i mean)\W+(?:to )?", re.I)
_UNITS = {
    ".+day|工作日": ("business_days", 1),
    "day|天": ("days", 1),
    "week|周|星期": ("days", 7),
    "fortnight": ("days", 14),
    "month|月": ("months", 1),
    "min.*|分钟": ("minutes", 1),
    "h.*|小时": ("minutes", 60),
}
_IN_DAYS = {"business_days": 7 / 5, "days": 1, "months": 30, "minutes": 1 / 1440}
_EARLIER = re.compile(r"^\W*(?:forward|up)\b|^pull$|\b(?:earlier|sooner|forward)\b|提前|往前", re.I)
_HALF_AN_HOUR = re.compile(r"half an hour|(?:(?<=hour)|(?<=hours)) and a half|半个?小时", re.I)


class AskedMove(NamedTuple):
    # With neither numbers nor networks, every post.
    numbers: list[int]
    networks: list[str]
    when: str
    is_earlier: bool
    of_launch: bool
    is_clear: bool
    # "Move it" may mean the post that was just spoken of.
    says_it: bool

    def move(self, zone: str, now: datetime) -> Move:
        """`zone` is the posts' own."""
        if not self.is_clear:
            raise Refused(
                "I cannot tell which posts to move. Name them, one move at a time, as in "
                "“move posts 1 and 3 to Friday” or “move the launch two days”."
            )
        # "From Monday to Friday" goes to Friday.
        when = re.sub(r"^\W*from .*?\bto\b", "to", self.when, flags=re.I)
        when = _HALF_AN_HOUR.sub(" 30 minutes", when).replace("couple of", "couple")
        is_an_amount = not re.match(r"\W*(?:to|until)\b|.?.到", when, re.I)
        by: Counter[str] = Counter()
        for amount in _AMOUNT.finditer(when) if is_an_amount else ():
            count = number(amount["n"]) * (-1 if self.is_earlier else 1)
            unit, size = next(v for k, v in _UNITS.items() if re.fullmatch(k, amount["unit"], re.I))
            by[unit] += count * size
        if sum(abs(count) * _IN_DAYS[unit] for unit, count in by.items()) > MAX_DAYS_AHEAD:
            raise Refused("That is further than my limit of two years.")
        timing = read_timing(
            _AMOUNT.sub("", when) if is_an_amount else when, zone, now, is_change=True
        )
        if not (by.total() or timing.start or timing.end or timing.times):
            raise Refused(
                "Move it to when? Say “two days later”, “to the 20th” or “to Friday 5pm”."
            )
        return Move(
            **by,
            to_day=None if by.total() != by["minutes"] else timing.start or timing.end,
            to_time=next(iter(timing.times), None),
            zone=read_zone(when),
            of_launch=self.of_launch,
        )


def is_a_brief(text: str) -> bool:
    """Whether it asks for new posts, whatever command it may open with."""
    return _A_BRIEF.search(text) is not None


def read_move(text: str) -> AskedMove | None:
    if is_a_brief(text) or not (found := _ASKS.fullmatch(text)):
        return None
    verb, when = (found["verb"] or "").lower(), _without_a_reason(found["when"])
    if not _A_TIME.search(when) and re.search(r"\w", when):
        return None
    if found["what"]:
        is_clear = bool(_LEADS_TO_A_TIME.match(when))
    else:
        # "Delay by a day" is whole, but "move 3 to Friday" names a post.
        is_clear = not verb or bool(_IS_ONLY_A_TIME.match(when))
    if not (is_clear or _SURELY_A_MOVE.match(text)):
        return None
    what = found["what"] or found["subject"] or found["zh"] or ""
    numbers, networks = which_posts(what)
    return AskedMove(
        numbers,
        networks,
        when,
        is_earlier=any(_EARLIER.search(w) for w in (found["way"] or "", when, verb)),
        of_launch=not (numbers or networks),
        is_clear=is_clear and not _NARROWS.search(found["when"]),
        says_it=what.lower() in ("it", "this"),
    )


def is_a_move(text: str) -> bool:
    """Not "push it", or "bring the price forward"."""
    move = read_move(text)
    return bool(move and move.is_clear and re.search(r"\w", move.when))


def _without_a_reason(when: str) -> str:
    """In "back 2 days, the supplier is a week late", the week is no part of the move."""
    when = _CORRECTED.sub(" to ", when)
    for joint in _BEFORE_A_REASON.finditer(when):
        if _A_TIME.search(when, 0, joint.start()) and not is_only_timing(when[joint.end() :]):
            return when[: joint.start()]
    return when


def which_posts(what: str) -> tuple[list[int], list[str]]:
    return post_numbers(what), list(read_networks(f"on {what.removeprefix('the ')}")[0])
