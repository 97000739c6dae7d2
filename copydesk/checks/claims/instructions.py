"""The parts of a source that state no fact: orders to the writer, goals and undecided things."""

import re
from collections.abc import Iterator

from copydesk.checks.claims.records import Span
from copydesk.checks.claims.text import Pieces, blank

_FORBIDDEN = re.compile(
    r"(?:\b(?:do not|don't|never|must not|mustn't|cannot|can't|shouldn't|should not|not to)"
    r"(?: ever)? (?:say|claim|mention|call|promise|use|write|quote|describe|state|imply|share"
    r"|invent|make up|include|reveal|announce|advertise)|^\W*avoid|banned (?:words|phrases)"
    r"|\bno (?:claims?|mention)|(?:不要|不能|不得|不可|别|禁止|避免|勿)(?:说|写|提|用|使用|宣称"
    r"|出现|承诺|夸大))"
    r".{0,300}?(?=\bbut\b|\binstead\b|, (?:just )?say\b|但|$)",
    re.DOTALL,
)
_UNDECIDED = re.compile(
    r"\btb[dca]\b|\bundecided|\bunconfirmed|(?:\bnot|n't) (?:yet |been )*(?:decided|confirmed|final"
    r"|approved|set\b|sure)|to be (?:decided|confirmed)|\b(?:maybe|might|perhaps|possibly|probably"
    r"|considering|thinking (?:of|about))\b|no longer|待定|未定|没定|未确定|不确定|未确认|可能"
    r"|考虑|已取消"
)
_GOAL = re.compile(
    r"\b(?:our|the|my|campaign|ad|media|with an?|have an?) (?:\S{1,12} )?budget\b"
    r"|\bbudget(?::| is| of)"
    r"|\bto spend\b|\bad spend|\b(?:goal|target|objective|aim|kpi)s?(?::| is| are"
    r"| of)|\bkpi"
    r"|\b(?:aim|aiming|hope|hoping|want|need|like) (?:to (?:get|reach|hit|sell|gain|grow|lift"
    r"|add)\b"
    r"|(?=[\d$£€]))|预算|目标|希望(?:达到|提升|涨|卖|增)|涨粉"
)
_KEPT_INSIDE = re.compile(
    r"budget|spend|kpi|follower|impression|engagement|conversion|\bleads\b|click|revenue|sales"
    r"|预算|涨粉|曝光|转化|销[量售]"
)
# A fundraiser's goal is news for its readers.
_APPEAL = re.compile(r"raise [$£€]|appeal|in aid of|charity|fundrais|crowdfund|donat|[筹募捐]")
_SUM_SOUGHT = re.compile(r"(?:goal|target|aim|目标)\D{0,16}(?:[$£€¥]|[\d.]{1,9}万?元)")
_GROWTH = re.compile(
    r"(?:(?:^|[,:] ?|\b(?:to|should|and|must) )(?:lift|increase|boost|grow|raise|drive|double|get"
    r"|reach|gain)|(?:social|campaign|posts|content|plan) that \w+) (?:[\w,%]{1,12} ){0,2}"
    r"(?:awareness|sales|sign-?ups|followers|engagement|traffic|leads|conversions|impressions)"
    r".{0,120}"
)
_DELIVERABLE = re.compile(
    r"\b(?:\d{1,5}|two|three|four|five|six|seven|eight|nine|ten)[ -](?:[a-z]{1,12} ){0,2}"
    r"(?:posts?|tweets?|captions?|threads?|drafts?|hashtags?|emojis?|variants?)\b"
    r"|[\d一二两三四五六七八九十]{1,4}(?:篇|条(?=[^，。]{0,5}(?:笔记|文案|微博|帖))|字)"
)
_LENGTH = re.compile(r"\b\d{2,5}[ -](?:characters|words)\b")
_OF_COPY = re.compile(r"\b(?:post|caption|tweet|draft|copy|write|keep|each|under|max)")
_POST_THEM = re.compile(r"\b(?:post|schedule|publish) (?:it|them|this|these|(?=at\b|on\b))\b")
_POSTING = re.compile(
    r"^\W*(?:please )?(?:post|schedule|publish|put|send|tweet|spread)\b|发帖|发出|排期"
)
_WHEN = re.compile(
    r"\b(?:at|on|by|for|over|across|from|starting|every|between) (?:the |next |this )*"
    r"(?:\d|two|three|four|mon|tue|wed|thu|fri|sat|sun|tom|noon|jan|feb|mar|apr|may|ju[nl]|aug"
    r"|sep|oct|nov|dec)"
    r".{0,60}|\btomorrow|\btoday|(?:每天|明天|[上下]午|[早晚]上)[^，]{0,8}(?=发)"
)
_DAY = r"(?:next |this )?(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?s?\b"
# In "2 posts on X, Tue and Thu at 9am" nothing but networks stands between the order and its days.
_BARE_DAYS = re.compile(
    r"(?:(?: (?:on|for|to) (?:(?!\b(?:the|our|my|an?)\b)[a-z,&/ ]){1,60}?)?,)? "
    rf"({_DAY}(?:(?:,? and|,| &| to|[/-]) ?{_DAY}){{0,6}}"
    r"(?:,? (?:at )?\d\d?(?::\d\d)? ?(?:[ap]m)?)?)(?=\W*$|[,:;]| about)"
)
_SUBJECT = re.compile(
    r"\b(?:about|announc\w+|promot\w+|saying|that|for (?:our|the|my)(?! next)|word for word)\b"
    r"|:(?!\d)|介绍|宣传|关于"
)
_SPEECH = re.compile(r'["“]([^"“”\n]{20,300})[.!]["”]')


def is_a_goal(passage: str) -> bool:
    """Whether one of the non-facts is a wish, which a post may repeat as a wish."""
    return bool(_GOAL.search(passage)) and not _KEPT_INSIDE.search(passage)


def non_facts(text: str) -> Iterator[Span]:
    appeal = bool(_APPEAL.search(text))
    # A customer's "I no longer…" or "they never call…" orders nothing.
    text = blank(text, (match.span(1) for match in _SPEECH.finditer(text)))
    for offset, end in Pieces(text).spans:
        for start, stop in _in_sentence(text[offset:end], appeal=appeal):
            yield offset + start, offset + stop


def _in_sentence(sentence: str, *, appeal: bool) -> Iterator[Span]:
    for pattern in (_FORBIDDEN, _GROWTH):
        yield from (match.span() for match in pattern.finditer(sentence))
    orders = [match.span() for match in _DELIVERABLE.finditer(sentence)]
    yield from orders
    if _OF_COPY.search(sentence):
        yield from (match.span() for match in _LENGTH.finditer(sentence))
    yield from _posting_times(sentence, [end for _, end in orders])
    if not (_UNDECIDED.search(sentence) or _GOAL.search(sentence)):
        return
    previous = 0
    for start, end in Pieces(sentence, clauses=True).spans:
        clause = sentence[start:end]
        if (goal := _GOAL.search(clause)) and not (appeal and _SUM_SOUGHT.search(clause)):
            # "The drive runs in May and the goal is 4,000 coats" keeps its month.
            yield start + max(0, clause.rfind(" and ", 0, goal.start() + 1)), end
        elif doubt := _UNDECIDED.search(clause):
            # A bare "not confirmed" takes back the clause before it.
            lead = clause[: doubt.start()].strip()
            bare = re.fullmatch(r"(?:(?:that|it|this)(?:'s| is)|still|还|尚|暂)?", lead)
            afterthought = bare and not re.search(r"\d", clause)
            yield previous if afterthought else start, end
        previous = start


def _posting_times(sentence: str, order_ends: list[int]) -> Iterator[Span]:
    """When to post is an order; what follows "about" is the news itself."""
    verb = _POST_THEM.search(sentence)
    if not (order_ends or verb or _POSTING.search(sentence)):
        return
    stretches = [(0, order_ends[0] if order_ends else 0), *([verb.span()] if verb else [])]
    for start, order_end in stretches:
        subject = _SUBJECT.search(sentence, order_end)
        limit = subject.start() if subject else len(sentence)
        yield from (match.span() for match in _WHEN.finditer(sentence, start, limit))
        if days := _BARE_DAYS.match(sentence, order_end):
            yield days.span(1)
