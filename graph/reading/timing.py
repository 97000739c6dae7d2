"""When a request wants its posts to go out."""

import re
from datetime import date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from copydesk.errors import Refused
from copydesk.slots import Timing, day_name
from graph.reading import dates
from graph.reading.dates import MONTH, WEEKDAY
from graph.reading.lineup import NETWORK, POSTS
from graph.reading.numbers import NUMBER, number
from graph.reading.spelling import respelled

MAX_DAYS_AHEAD = 730
_ENOUGH = 600

_SENTENCE_END = re.compile(
    r"(?<![ap]\.m\.)(?<=[.!?])\s+(?!\d)"
    r"|(?<=[.!?])\s+(?=\d+ \w+s\b)|[\n。！？]"
)
_ABOUT_POSTING = re.compile(
    rf"\b(?:{POSTS}|posting|publish|schedule|campaign|remind|spread|go out"
    r"|timing|cadence|when(?=:)|(?:send|run|put) (?:them|it|these))"
    rf"|{NETWORK}|发布?|篇|笔记",
    re.I,
)
_LAUNCH = re.compile(
    r"\b(?:launch(?:es|ing)?|go(?:es|ing)? live|ships?|releas(?:es?|ing)|announce)\b|上线|上市",
    re.I,
)
# What the post should say is not when it should go out.
_CONTENT = re.compile(
    r"\b(?:saying|that says|(?<=announcing )that)\b.*|“[^“”]*”|\"[^\"]*\""
    r"|\b(?:we|i|they) (?:\w+ed|won|met|held|sold)\b[^,;:]*|\b(?:results|recap|numbers) (?:in"
    r"|from|of|for) \w+"
    r"|\b(?:ready|done|delivered|charges?|cooks?|set up|installs?) in \w+ (?:min|hour|day)\w*"
    r"|\b(?:which|that) (?!go|is|ends|starts|launches|ships)\w+s\b[^,;:]*"
    rf"|\b(?:our|my|its|their|your|black|cyber|good) (?:new )?(?:{WEEKDAY}|{MONTH}|morning|lunch"
    r"|afternoon|evening|daily|weekly|weekday|weekend)",
    re.I,
)
_EVENT = re.compile(
    r"\b(?:webinar|event|sale|party|conference|meetup|workshop|show|deadline|opening|concert)"
    r"(?: (?:which|that))?(?: (?:is|ends|starts))? (?=on|this|next|tomorrow)(?:[^,;:]|:(?=\d))*",
    re.I,
)
_TIMING_WORDS = re.compile(
    rf"{WEEKDAY}|{MONTH}|{NUMBER}|\d|\b(?:at|on|and|or|the|in|a|an|of|from|to|until|for|over|next|this"
    r"|every|each|please|only|start|starting|them|it|do|make|move|instead|time|times|today|tomorrow"
    r"|mornings?|afternoons?|evenings?|noon|daily|weekly|weekdays?|weekends?|days?|weeks?|months?"
    r"|minutes?|hours?|(?-i:[A-Z]{2,4}))\b|(?<=[\d ])(?:[ap]m|st|nd|rd|th)\b|\b\w{1,20} time\b"
    r"|[每今明后天早晚上下午点半分周月日号和]",
    re.I,
)
_AMOUNT = rf"(?P<n>{NUMBER}|\ban?\b)"
_DELAY = re.compile(
    rf"\bin (?:(?P<half>half an hour)|{_AMOUNT} ?(?P<unit>m|mins?|minutes?|h|hrs?|hours?)\b"
    rf"(?:,? (?:and )?(?P<more>{NUMBER}) ?min)?)|(?P<zh>{NUMBER})个?(?P<zh_unit>分钟|小时)[之以]?后"
    r"|\b(?:right now|right away|immediately|asap"
    r"|(?:post|tweet|publish)\b[\w ]{0,24} now)\b|马上|立刻",
    re.I,
)
_DAYS = {"d": 1, "w": 7, "f": 14, "m": 30, "天": 1, "周": 7, "月": 30}
_SPAN = re.compile(
    rf"\b(?:(?:over|for|across|during|within|(?:in|for|over) the (?:next|coming)) "
    rf"|an? (?=\w+-\w+ (?:\w+ )?campaign))(?:{_AMOUNT}[ -])?"
    rf"(?P<unit>day|week|fortnight|month)s?\b"
    rf"|(?:未来|接下来|持续|连续)(?P<zh>{NUMBER})个?(?P<zh_unit>[天周月])",
    re.I,
)
_LATER = re.compile(rf"\bin {_AMOUNT} (?P<unit>day|week)s?\b", re.I)
_FROM = re.compile(
    r"\b(?:from|between|start(?:ing|s)?|begin(?:ning)?)(?: on)?(?: \w+,?)? $|从$", re.I
)
_UNTIL = re.compile(r"\b(?:until|till|through|by|before|up to|ending)(?: on)?(?: \w+,?)? $", re.I)
_AT = r"\d\d?(?::\d\d)? ?[ap]m\b|\d\d?:\d\d"
_DAY_AT = re.compile(rf"(?P<day>{WEEKDAY}) (?:at )?(?:{_AT})", re.I)
_RULED_OUT = re.compile(
    r"\b(?:instead of|rather than|not|never|no|nothing|except|avoid|skip|drop|don['’]?t|can['’]?t)"
    r"(?: (?:post|posts|posting|publish|send|schedule|use|do)(?: any\w*| them)?)?"
    rf"(?: (?:on|at|for))? (?:{WEEKDAY}|{_AT})(?:(?: or| and|,) {WEEKDAY}(?! at))*"
    rf"|{WEEKDAY}(?:先?(?:不要?|别)发|不行| (?:is (?:out|bad|no good|an? (?:\w+ )?holiday)"
    rf"|doesn['’]?t work))|(?:不要|别)在?{WEEKDAY}",
    re.I,
)
_THROUGH = re.compile(r"(?:\b(?:to|until|till|through)|[-–到至]) ?(?:\w+,? )?$", re.I)
_RANGE = re.compile(rf"({WEEKDAY}) ?(?:-|–|to|through|到|至) ?({WEEKDAY})", re.I)


def read_timing(text: str, zone: str, now: datetime, *, is_change: bool = False) -> Timing:
    """Only sentences about posting count: a shop that opens at 7am does not post at 7am."""
    sentences = [_CONTENT.sub("", sentence) for sentence in _SENTENCE_END.split(respelled(text))]
    wish = ". ".join(s for s in sentences if _is_about_timing(s, is_change))
    # Nobody needs more to say when, and a pasted document must not hold up the event loop.
    wish = wish if len(wish) <= 2 * _ENOUGH else f"{wish[:_ENOUGH]}. {wish[-_ENOUGH:]}"
    zone = dates.read_zone(wish) or zone
    today = now.astimezone(ZoneInfo(zone)).date()
    events = " ".join(_EVENT.findall(wish))
    ruled_out = " ".join(_RULED_OUT.findall(wish))
    wish = _RULED_OUT.sub(" ", _EVENT.sub("", wish))
    fields = _days(wish, today) | {"times": dates.read_times(wish)}
    if (delay := _DELAY.search(wish)) and not (fields["times"] or fields["weekdays"]):
        return _within_reach(Timing(zone=zone, minutes_after_approval=_minutes(delay)), today)
    fields["not_weekdays"] = sorted(
        {dates.weekday(d) for d in re.findall(WEEKDAY, ruled_out, re.I)}
    )
    own_times = {dates.weekday(m["day"]): dates.read_times(m[0]) for m in _DAY_AT.finditer(wish)}
    if (
        len(own_times) > 1
        and set(own_times) == set(fields["weekdays"])
        and len(fields["times"]) > 1
    ):
        fields["own_times"] = own_times
    if not any(fields.get(name) for name in ("start", "end", "span_days")):
        launch = ". ".join(s for s in sentences if _LAUNCH.search(s))[:_ENOUGH]
        if event_day := _days(events, today).get("start"):
            fields["end"] = event_day
        elif launch_day := _days(launch, today).get("start"):
            fields |= {"start": launch_day, "launch": True}
    elif _LAUNCH.search(wish) and fields.get("start") == fields.get("end") is not None:
        fields |= {"end": None, "days": (), "launch": True}
    return _within_reach(Timing(zone=zone, **fields), today)


def changed_timing(before: Timing, asked: Timing) -> Timing:
    """A change replaces only what it names: "at 5pm instead" keeps the days."""
    if asked.not_weekdays:
        # "Wednesday instead of Tuesday" swaps one day of several.
        kept = [day for day in before.weekdays if day not in asked.not_weekdays]
        one_day = asked.start if asked.start == asked.end and before.weekdays else None
        days = {*kept, *asked.weekdays, *([one_day.weekday()] if one_day else [])}
        before = before.but(weekdays=sorted(days), not_weekdays=asked.not_weekdays, own_times={})
        asked = asked.but(
            weekdays=(), not_weekdays=(), **({"start": None, "end": None} if one_day else {})
        )
    if asked.is_open:
        return before.but(zone=asked.zone)
    if asked.minutes_after_approval is not None or before.minutes_after_approval is not None:
        return asked
    timing = before.but(zone=asked.zone, times=asked.times or before.times)
    if asked.times or asked.weekdays:
        timing = timing.but(own_times=asked.own_times)
    on_given_days = before.days or (before.start is not None and before.start == before.end)
    if on_given_days and asked.names_days:
        timing = timing.but(start=None, end=None, days=())
    if asked.start:
        timing = timing.but(start=asked.start, end=None, days=asked.days, launch=asked.launch)
    if asked.end or asked.span_days:
        timing = timing.but(end=asked.end, span_days=asked.span_days)
    if asked.weekdays or (asked.start and asked.start == asked.end):
        timing = timing.but(weekdays=asked.weekdays)
    return timing


def _is_about_timing(sentence: str, is_change: bool) -> bool:
    if is_change and not re.search(r"\b(?:mention|say|add that|note that)\b", sentence, re.I):
        return True
    return bool(_ABOUT_POSTING.search(sentence)) or is_only_timing(sentence)


def is_only_timing(words: str) -> bool:
    return not re.search(r"[^\W\d]", _TIMING_WORDS.sub(" ", words))


def _minutes(delay: re.Match[str]) -> int:
    if delay["half"]:
        return 30
    amount, unit = delay["n"] or delay["zh"], delay["unit"] or delay["zh_unit"]
    if not amount:
        return 0
    return number(amount) * (60 if unit[0] in "hH小" else 1) + number(delay["more"] or "0")


def _days(text: str, today: date) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    # "March 29-31" and "29-31 March" name their month once.
    text = re.sub(rf"({MONTH}) (\d\d?) ?[-–] ?(\d\d?)\b", r"\1 \2 to \1 \3", text, flags=re.I)
    text = re.sub(rf"\b(\d\d?) ?[-–] ?(\d\d?) ({MONTH})", r"\1 \3 to \2 \3", text, flags=re.I)
    found = dates.read_dates(text, today)
    names = list(re.finditer(WEEKDAY, text, re.I))
    # In "Monday 18 January", the weekday only describes the date.
    names = [name for name in names if not any(0 < at - name.end() <= 2 for at, _ in found)]
    if span := _SPAN.search(text):
        unit = (span["unit"] or span["zh_unit"])[0].lower()
        fields["span_days"] = number(span["n"] or span["zh"] or "one") * _DAYS[unit] or None
        text = text.replace(span[0], " " * len(span[0]))
    window = _window(text, today)
    for name in list(names):
        before = text[: name.start()]
        repeats = name[0].lower().endswith("days") or re.search(
            r"(?:every|each) $|每$", before, re.I
        )
        is_edge = (_FROM.search(before) or _UNTIL.search(before)) and not _RANGE.search(text)
        if not repeats and (is_edge or (len(names) == 1 and not found and not span)):
            after = window[0] - timedelta(days=1) if window else today
            found.append((name.start(), _coming(name[0], before, after)))
            names.remove(name)
    if later := _LATER.search(text):
        days = min(number(later["n"]) * _DAYS[later["unit"][0].lower()], MAX_DAYS_AHEAD + 1)
        found.append((later.start(), today + timedelta(days=days)))
    fields["weekdays"] = _weekdays(text, [name[0] for name in names])

    if len(found) > 1:
        if not any(_FROM.search(text[:at]) or _THROUGH.search(text[:at]) for at, _ in found):
            fields["days"] = sorted({day for _, day in found})
        fields["start"], fields["end"] = min(day for _, day in found), max(day for _, day in found)
    elif found:
        at, day = found[0]
        if _UNTIL.search(text[:at]):
            fields["end"] = day
        else:
            goes_on = _FROM.search(text[:at]) or fields["weekdays"] or span
            fields["start"], fields["end"] = day, None if goes_on else day
    elif window:
        goes_on = span or re.search(r"\b(?:from|start(?:ing)?) (?:next|in)\b", text, re.I)
        fields["start"], fields["end"] = window[0], None if goes_on else window[1]
    return fields


def _weekdays(text: str, names: list[str]) -> tuple[int, ...]:
    days = {dates.weekday(name) for name in names}
    if through := _RANGE.search(text):
        first, last = dates.weekday(through[1]), dates.weekday(through[2])
        days.update((first + step) % 7 for step in range((last - first) % 7 + 1))
    for words, named in (
        (r"\bweekdays?\b|工作日", range(5)),
        (r"(?<!no )(?<!not on )\bweekends\b", (5, 6)),
        (r"\b(?:no|not on) weekends\b", range(5)),
        (r"\b(?:daily|every (?:day|morning|evening)|(?:each|per|(?<!for )a) day)\b|每天", range(7)),
    ):
        if not days and re.search(words, text, re.I):
            days.update(named)
    return tuple(sorted(days))


def _coming(name: str, before: str, today: date) -> date:
    day = today + timedelta(days=(dates.weekday(name) - today.weekday() - 1) % 7 + 1)
    same_week = day.isocalendar()[:2] == today.isocalendar()[:2]
    return day + timedelta(days=7 if same_week and re.search(r"next $", before, re.I) else 0)


def _window(text: str, today: date) -> tuple[date, date] | None:
    monday = today - timedelta(days=today.weekday())
    if re.search(r"\bnext week\b|下周", text, re.I):
        return monday + timedelta(days=7), monday + timedelta(days=13)
    if re.search(r"\bthis week(end)?\b|本周|这周", text, re.I):
        start = monday + timedelta(days=5) if "this weekend" in text.lower() else today
        return max(start, today), monday + timedelta(days=6)
    if named := re.search(rf"\b(?:in|during|through(?:out)?) ({MONTH})", text, re.I):
        ahead = (dates.month(named[1]) - today.month) % 12
    elif named := re.search(r"\b(this|next) month\b", text, re.I):
        ahead = int(named[1].lower() == "next")
    else:
        return None
    first = today + relativedelta(months=ahead, day=1)
    return max(first, today), first + relativedelta(day=31)


def _within_reach(timing: Timing, today: date) -> Timing:
    if (last := timing.end or timing.start) and last < today:
        raise Refused(f"{day_name(last)} has passed. Give me a day that is still to come.")
    days = [(last - today).days if last else 0, timing.span_days or 0]
    if max(*days, (timing.minutes_after_approval or 0) / 1440) > MAX_DAYS_AHEAD:
        raise Refused("That is further ahead than my limit of two years.")
    return timing
