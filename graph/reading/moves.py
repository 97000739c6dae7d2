"""A request to move posts: "push the launch back two days", "move post 3 to Friday at 5pm"."""

import re
from datetime import datetime
from typing import NamedTuple

from copydesk.errors import Refused
from copydesk.slots import Move
from graph.reading.dates import MONTH, WEEKDAY, read_zone
from graph.reading.intents import post_numbers
from graph.reading.lineup import NETWORK, read_networks
from graph.reading.numbers import NUMBER, number
from graph.reading.timing import MAX_DAYS_AHEAD, read_timing

# In "post 3 to 5 April", the 5 is no post.
_NOT_A_TIME = rf"(?![a-z:/]| ?(?:[ap]m|min|hour|day|week)| {MONTH})"
_WHAT = (
    rf"it|them(?: all)?|everything|(?:the |our |all (?:the )?)?"
    rf"(?:(?:{NETWORK}|\w+) )?(?:launch|campaign|calendar|schedule|ones?|posts?)"
    rf"(?: #?{NUMBER}{_NOT_A_TIME}(?:(?:, ?| and | & |-|–| to ){NUMBER}{_NOT_A_TIME})*)?|all"
)
_ASKS = re.compile(
    r"\W*+(?:(?:please|ok|actually|let'?s|(?:can|could) (?:you|we)|we (?:need|have) to),? )*"
    r"(?:(?P<verb>move|push|reschedule|postpone|delay|shift|bring|pull)(?P<way> back| forward| up)?"
    rf" (?P<what>{_WHAT})\b(?!['’]s)"
    rf"|(?P<subject>{_WHAT}) (?:should go out|must go out|(?:has |is )?(?:moved|delayed|slipped))"
    r"|[把将]?(?P<zh>[^，。,]{0,12}?)(?=推迟|延后|推后|提前|改到|挪到|移到))(?P<when>.{0,120})",
    re.I | re.S,
)
_AMOUNT = re.compile(
    rf"(?P<n>{NUMBER}|\ban?\b) ?个?"
    r"(?P<unit>(?:min(?:ute)?|h(?:ou)?r|day|week|fortnight)(?=s?\b)|分钟|小时|天|周|星期)",
    re.I,
)
_A_TIME = re.compile(
    rf"{_AMOUNT.pattern}|{WEEKDAY}|{MONTH}|\d(?:st|nd|rd|th| ?[ap]m|[:/-]\d|[日号点])"
    r"|\b(?:at|to) \d|\b(?:today|tonight|tomorrow|morning|noon|afternoon|evening|week|month)\b"
    r"|\b(?:later|earlier)\b|[今明后][天早晚]|下周",
    re.I,
)
_DAYS = {"d": 1, "w": 7, "f": 14, "天": 1, "周": 7, "星": 7}
_MINUTES = {"m": 1, "h": 60, "分": 1, "小": 60}
_EARLIER = re.compile(r"\b(?:earlier|sooner|forward|up|pull)\b|提前", re.I)


class AskedMove(NamedTuple):
    # With neither numbers nor networks, every post.
    numbers: list[int]
    networks: list[str]
    when: str
    is_earlier: bool
    of_launch: bool

    def move(self, zone: str, now: datetime) -> Move:
        """`zone` is the posts' own."""
        # "From Monday to Friday" goes to Friday.
        when = re.sub(r"^\W*from .*?\bto\b", "to", self.when, flags=re.I)
        is_an_amount = not re.match(r"\W*(?:to|until)\b|.?.到", when, re.I)
        days = minutes = 0
        for amount in _AMOUNT.finditer(when) if is_an_amount else ():
            count = number(amount["n"]) * (-1 if self.is_earlier else 1)
            days += count * _DAYS.get(amount["unit"][0].lower(), 0)
            minutes += count * _MINUTES.get(amount["unit"][0].lower(), 0)
        if abs(days) + abs(minutes) / 1440 > MAX_DAYS_AHEAD:
            raise Refused("That is further than my limit of two years.")
        timing = read_timing(
            _AMOUNT.sub("", when) if is_an_amount else when, zone, now, is_change=True
        )
        if not (days or minutes or timing.start or timing.end or timing.times):
            raise Refused(
                "Move it to when? Say “two days later”, “to the 20th” or “to Friday 5pm”."
            )
        return Move(
            days=days,
            minutes=minutes,
            to_day=None if days else timing.start or timing.end,
            to_time=next(iter(timing.times), None),
            zone=read_zone(when),
            of_launch=self.of_launch,
        )


def read_move(text: str) -> AskedMove | None:
    if not (found := _ASKS.fullmatch(text)):
        return None
    if not _A_TIME.search(found["when"]) and re.search(r"\w", found["when"]):
        return None
    what = found["what"] or found["subject"] or found["zh"] or ""
    numbers, networks = post_numbers(what), read_networks(f"on {what.removeprefix('the ')}")[0]
    way = f"{found['verb']} {found['way']} {found['when']}"
    return AskedMove(
        numbers,
        list(networks),
        found["when"],
        bool(_EARLIER.search(way)),
        not (numbers or networks),
    )
