"""How many posts a request asks for, and on which networks."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle, islice

from copydesk.campaigns import require_posts_fit
from copydesk.networks import NETWORK_BY_NAME
from copydesk.wording import lowered
from graph.reading.numbers import NUMBER, number
from graph.reading.spelling import respelled

_NAMES = "|".join(sorted(NETWORK_BY_NAME, key=len, reverse=True))
NETWORK = rf"(?<![A-Za-z0-9#@.-])(?:{_NAMES}|tweets?)(?![A-Za-z0-9]|\.[a-z]|-ray)"
POSTS = r"(?:posts?|psots?|tweets?|captions?|toots?|teasers?|announcements?|thread|carousels?)\b"

# "X" and "threads" are also ordinary words, so they count only where a network would stand.
_LEADS_TO_A_NETWORK = re.compile(
    rf"(?:\b(?:on|for|to|and|or|an?|via|only|just|no|not|drop|add|of|use|{NUMBER})\s|[,&/+:(]|^"
    r"|[^\x00-\x7f])\s*$",
    re.I,
)
_FOLLOWS_A_NETWORK = re.compile(rf"\s*(?:{POSTS}|only|too|instead|(?:and|,|&|/)\s*{NETWORK})", re.I)
_NEGATION = re.compile(
    r"(?:\b(?:no|not|never|without|except|drop|remove|skip|lose|instead of|rather than|swap|replace"
    r"|don'?t (?:post|use)|nothing)\s+(?:(?:on|for|to|the|any|all)\s+)*|不要|不发|去掉)"
    rf"(?:{NETWORK}\s*(?:or|and|nor)\s*)*$",
    re.I,
)
_NOT_A_COUNT = (
    r"(?:on|for|in|of|to|at|and|with|the|our|is|am|pm|off|(?:day|week|month|hour|year)s?)"
)
_COUNT = re.compile(
    rf"(?<!post )(?<!series )(?<!top )(?<!best )(?<!last )(?<!past )(?!20[2-4]\d\b)"
    rf"(?P<n>{NUMBER}|\ban?\b|\banother\b)"
    rf"(?:[ -]+(?:(?:(?!{_NOT_A_COUNT}\b)[\w'/-]+ +){{0,3}}?){POSTS}"
    r"|\s*[篇条])",
    re.I,
)
_BARE_COUNT = re.compile(
    rf"(?:\b(?:make (?:it|that)|just|only|to|add|do)|^)\s*(?P<n>{NUMBER})"
    r"(?=\s*(?:$|[,.!?;]|(?:more|instead|please|in (?:all|total)|total|on|for)\b))",
    re.I,
)
_SHARE = re.compile(
    rf"(?<!at )(?P<n>{NUMBER}|\ban?\b) +(?:more +)?"
    rf"(?:(?:{POSTS} +)?(?:on|for) +(?P<after>{NETWORK})"
    rf"|(?P<before>{NETWORK})(?:(?<=tweet)|(?<=tweets)| +{POSTS}))",
    re.I,
)
_EACH = re.compile(
    rf"(?:{POSTS}|{NUMBER}) (?:(?:on|for) )?(?:each|per (?:network|platform))\b"
    r"(?! (?:day|week|month|\w+day))|各",
    re.I,
)
_RATE = re.compile(r"\s*(?:(?:on|for) [\w ,]{1,40}? )?(?:a|per|each|every) (day|week)\b", re.I)
_ADDS = re.compile(
    rf"\b(?:add|also(?! make)|too(?= ?(?:$|[.,!]|please))|as well|plus|another|{NUMBER} more)\b"
    r"|再[加来写]|加上",
    re.I,
)
_REMOVES = re.compile(
    rf"\b(?:(?:drop|remove|cut) {NUMBER} {POSTS}|{NUMBER} (?:fewer|less)\b)", re.I
)
_REPLACES = re.compile(
    rf"\b(?:only|just|instead|rather|switch|swap|replace)\b|^(?:use|on|(?:post|put"
    rf"|do) (?:\w+ )?on) {NETWORK}|改|只",
    re.I,
)
_SWAPS = re.compile(r"\b(?:instead of|rather than|swap|replace)\b", re.I)
_TIMES_A_WEEK = re.compile(
    rf"\b(?:(once|twice|{NUMBER}) (?:times )?(?:a|per) week|(?<!our )weekly)\b", re.I
)
# "Tweet that we are closed" is one post, though it names no number.
_JUST_POST = re.compile(
    r"(?:please )?(?:tweet|post)\b(?!.*\b(?:posts|daily|every|each|until|over"
    r"|\w+days|\w+ and \w+ at)\b)",
    re.I,
)


@dataclass(frozen=True)
class Lineup:
    """An empty field was left open."""

    count: int | None = None
    networks: tuple[str, ...] = ()
    shares: dict[str, int] = field(default_factory=dict)
    excluded: tuple[str, ...] = ()
    # "3 posts a week" is (3, 7).
    rate: tuple[int, int] | None = None

    def fill(self, proposed: Sequence[str], fallback: Sequence[str]) -> list[str]:
        """The network of each post: the request decides, then the proposal, then the fallback."""
        if self.shares:
            return _in_turn(self.shares)
        proposed = [network for network in proposed if network not in self.excluded]
        spare = [network for network in fallback if network not in self.excluded]
        networks = self.networks or tuple(dict.fromkeys(proposed or spare))
        count = self.count or max(len(proposed or spare), len(networks))
        return list(islice(cycle(networks), count))


def read_networks(text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The networks asked for, and those ruled out."""
    text = respelled(text)
    wanted: dict[str, bool] = {}
    for match in re.finditer(NETWORK, text, re.I):
        before = text[max(0, match.start() - 60) : match.start()]
        if match[0].lower() == "x" or match[0] == "threads":
            led = _LEADS_TO_A_NETWORK.search(before)
            if not (led or _FOLLOWS_A_NETWORK.match(text, match.end())):
                continue
            if match[0] == "threads" and re.search(rf"(?:{NUMBER}|of) $", before, re.I):
                continue
        wanted[_network(match[0])] = not _NEGATION.search(before)
    return tuple(n for n in wanted if wanted[n]), tuple(n for n in wanted if not wanted[n])


def read_lineup(text: str, *, bare_numbers: bool = False) -> Lineup:
    """With `bare_numbers`, "make it six" is a count too, as it is in a reply to a plan."""
    text = respelled(text)
    networks, excluded = read_networks(text)
    counts = [match for match in _COUNT.finditer(text) if _is_asked_for(match)]
    # "10 posts, starting with a teaser": an article counts only when no number does.
    counts = [match for match in counts if re.fullmatch(NUMBER, match["n"], re.I)] or counts
    match = counts[0] if counts else _BARE_COUNT.search(text) if bare_numbers else None
    count = number(match["n"]) if match else None
    if match and count and (rate := _RATE.match(text, match.end())):
        days = 1 if rate[1].lower() == "day" else 7
        return Lineup(None, networks, excluded=excluded, rate=(count, days))

    if not count and (weekly := _TIMES_A_WEEK.search(text)):
        times = lowered(weekly[1] or "once")
        return Lineup(
            None, networks, excluded=excluded, rate=(2 if times == "twice" else number(times), 7)
        )
    if not count and not bare_numbers and _JUST_POST.match(text):
        count = 1

    shares: Counter[str] = Counter()
    for share in _SHARE.finditer(text):
        shares[_network(share["after"] or share["before"])] += number(share["n"])
    if len(shares) < 2 or set(shares) != set(networks):
        shares.clear()
    if not shares and count and networks and (_EACH.search(text) or count == 1):
        shares.update(dict.fromkeys(networks, count))
    if shares:
        count = shares.total()
    require_posts_fit(count or 0)
    return Lineup(count or None, networks, dict(+shares), excluded)


def read_change(text: str) -> Lineup:
    """In a change, "more formal on LinkedIn" and "one post about pricing" only describe posts."""
    text = respelled(text)
    asked = read_lineup(text, bare_numbers=True)
    adds = _ADDS.search(text)
    if asked.count == 1 and not adds and not re.search(r"\b(?:just|only|single)\b", text, re.I):
        asked = Lineup(None, asked.networks, excluded=asked.excluded)
    is_cue = asked.count or adds or _REPLACES.search(text) or names_only_networks(text)
    return asked if is_cue else replace(asked, networks=())


def changed_lineup(before: Sequence[str], text: str) -> Lineup:
    """What a change in words makes of the networks of a plan's posts."""
    asked = read_change(text)
    kept = [network for network in before if network not in asked.excluded]
    networks = tuple(dict.fromkeys(kept))
    if asked.count and _ADDS.search(text) and (asked.networks or networks):
        added = asked.fill([], networks)
        require_posts_fit(len(kept) + len(added))
        return Lineup(len(kept) + len(added), shares=dict(Counter(kept + added)))
    if removed := _REMOVES.search(text):
        fewer = re.search(NUMBER, removed[0], re.I)
        return Lineup(max(1, len(kept) - number(fewer[0] if fewer else "one")), networks)
    if asked.shares:
        return asked
    if asked.count and _EACH.search(text):
        require_posts_fit(asked.count * len(networks))
        return Lineup(asked.count * len(networks), networks)
    if not (asked.count or asked.networks or asked.excluded or asked.rate):
        if re.search(rf"\b(?:more|fewer|less|add|drop|remove|cut)\b.{{0,20}}{POSTS}", text, re.I):
            return Lineup(None, networks)
        return Lineup(len(before) or None, shares=dict(Counter(before)))
    if _ADDS.search(text) or _SWAPS.search(text) or not asked.networks:
        networks = tuple(dict.fromkeys(networks + asked.networks))
    else:
        networks = asked.networks
    count = None if asked.rate else asked.count or max(len(before), len(networks))
    return Lineup(count, networks, excluded=asked.excluded, rate=asked.rate)


def names_only_networks(text: str) -> bool:
    text = respelled(text)
    rest = re.sub(
        rf"{NETWORK}|\b(?:on|for|and|please|pls|it|is|s|just|thanks|use)\b", "", text, flags=re.I
    )
    return bool(read_networks(text)[0]) and not re.search(r"\w", rest)


def _is_asked_for(count: re.Match[str]) -> bool:
    """Not "we published 100 posts", "iPhone 15 posts" or "an announcement campaign"."""
    before = count.string[max(0, count.start() - 30) : count.start()]
    return not (
        re.search(
            r"\b(?:we|i|they)(?:'ve| have)? (?:\w+ed|wrote|had|ran|did|made|sent) $", before, re.I
        )
        or (
            count["n"].isdigit()
            and re.search(r"\w (?!X )\w*[A-Z]\w* $|\b[a-z]+[A-Z]\w* $", before)
            and not re.search(rf"{NETWORK} $", before, re.I)
        )
        or re.match(r" (?:campaign|series|plan)\b", count.string[count.end() :][:12], re.I)
    )


def _network(name: str) -> str:
    return "x" if name.lower().startswith("tweet") else NETWORK_BY_NAME[lowered(name)].id


def _in_turn(shares: dict[str, int]) -> list[str]:
    rounds = range(max(shares.values()))
    return [network for turn in rounds for network, count in shares.items() if turn < count]
