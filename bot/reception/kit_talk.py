"""Tells talk about the brand kit from a request for work. One message may hold both."""

import re
from typing import NamedTuple

from copydesk.kit.entries import LIMIT
from copydesk.kit.teaching import has_a_heading
from copydesk.relevance import sentences
from graph.reading.lineup import NETWORK, POSTS
from graph.reading.numbers import NUMBER

_HERE = r"(?:for|in) this channel(?: only)?"
_REMEMBER = re.compile(
    rf"(?:please |{_HERE},? )*(?:remember(?! to\b)|learn|记住|(?:add|save)(?: this"
    rf"| these)? (?:to|in) (?:the|our) "
    rf"(?:brand )?kit|for the brand kit)(?: (?:this|these|that|{_HERE})\b)*[\s:：,，.]*",
    re.I,
)
_SAYS_IT_FOR_GOOD = re.compile(
    r"never (?:say|use the word)|ban\b|(?:our )?banned words|add (?:an? )?(?:\w+ ){0,2}reviewer"
    r"|our (?:brand )?(?:voice|tone|audience) is|.{0,6}(?:价格|售价)(?:改[为成]|现在是)"
    r"|(?:[\w']+ ){0,3}(?:price (?:is now|(?:has )?changed to)|now costs) \S+$",
    re.I,
)
_SPEC_SHEET = re.compile(r"^(?:here(?: is|'s) )?(?:our |the )?spec sheet:?\s*$", re.I | re.M)
_REQUEST = re.compile(
    r"(?:(?:now|then|please|and|so|ok),? )*(?:(?:launch|write|plan|draft|create|promote|announce"
    r"|make|give me"
    rf"|let's|can you|(?:i|we) (?:need|want)|{NUMBER})\b.{{0,200}}?(?:{POSTS}|{NETWORK}|campaign)"
    r"|.{0,30}(?:写|做).{0,12}(?:笔记|种草|微博))",
    re.I,
)
_INTRODUCES_A_FILE = re.compile(r"^\W*+$|\b(?:spec|brand|kit|guide|facts|here|attached|fyi)", re.I)

SHOW = re.compile(
    r"(?:(?:show|list|open)(?: me)? )?(?:the |our )?(?:brand )?kit\W*+"
    r"|what (?:do you|have you) (?:remember|know|learn)\w*(?: about (?P<about>.{1,100}?))?\W*+"
    r"|(?:查看)?品牌资料库?",
    re.I,
)
FORGET = re.compile(
    r"(?:please )?(?:forget|unban|忘记)(?! (?:it|that|this)\b\W)(?! (?:it|that"
    r"|this)$):? ?(?:that |about )?(?P<what>.{1,300})",
    re.I,
)


class Teaching(NamedTuple):
    lesson: str
    # What is left of the message once the lesson is taken out.
    request: str
    for_this_channel: bool


def read_teaching(text: str, *, has_documents: bool) -> Teaching | None:
    cue = _REMEMBER.match(text)
    lines, requests = [], []
    for line in text[cue.end() if cue else 0 :].splitlines():
        asks = (
            line.index(s)
            for s in sentences(line)
            if _REQUEST.match(s) and not has_a_heading(s, "example")
        )
        at = next(asks, len(line))
        lines.append(line[:at])
        requests += [line[at:]] if line[at:] else []
    lesson, request = "\n".join(lines).strip(), "\n".join(requests)
    for_this_channel = re.search(_HERE, text[:80], re.I) is not None
    is_a_lesson = (
        cue
        or LIMIT.fullmatch(lesson)
        or (_SAYS_IT_FOR_GOOD.match(lesson) and not request and not lesson.endswith("?"))
        or _SPEC_SHEET.search(lesson)
        or any(has_a_heading(line, "banned", "example", "reviewer") for line in lines)
    )
    if is_a_lesson:
        return Teaching(lesson, request, for_this_channel)
    if has_documents and not request and _INTRODUCES_A_FILE.search(text):
        return Teaching("", "", for_this_channel)
    return None
