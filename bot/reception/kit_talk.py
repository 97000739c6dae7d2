"""Tells talk about the brand kit from a request for work. One message may hold both."""

import re
from typing import NamedTuple

from copydesk.kit.entries import LIMIT
from copydesk.kit.teaching import A_SWAP, SPECS, heading_of, read_entries, without_bold
from graph.reading.intents import post_numbers
from graph.reading.lineup import NETWORK, POSTS
from graph.reading.manners import ASIDES
from graph.reading.numbers import NUMBER

_BY_THE_WAY = re.compile(rf"^(?:{ASIDES})[,:!]? (?=\S)", re.I)
_HERE = r"(?:for|in) this channel(?: only)?"
_REMEMBER = re.compile(
    rf"(?:please,? |{_HERE},? )*(?:remember\b(?! (?:to|when)\b)"
    rf"|learn(?= that\b|(?: this| these| {_HERE})* *(?:[:.\n]|$))|(?:请你?|帮我)?记住"
    r"|(?:add|save)(?: this| these)? (?:to|in) (?:the|our) (?:brand )?kit\b|for the brand kit)"
    rf"(?: (?:this|these|that|{_HERE})\b)*[\s:：,，.]*",
    re.I,
)
_SAYS_IT_FOR_GOOD = re.compile(
    r"(?:(?:please|also|and|we),? )*(?:never (?:ever )?(?:say|use [\"“])|ban\b(?! post)"
    r"|(?:never|don['’]?t|do not) (?:ever )?use the (?:word|phrase|term)|(?:our )?banned words"
    r"|add (?:an? )?(?:\w+ ){0,2}reviewer|our (?:brand )?(?:voice|tone|audience) is"
    rf"|请?(?:不要|禁止)(?:说|使?用)(?!{NETWORK}|第)|.{{0,6}}(?:价格|售价)(?:改[为成]|现在是)"
    r"|(?!.*\b(?:their|competitor|rival|heard))"
    r"(?:[\w'’]+ ){0,5}(?:(?:price (?:is now|(?:has )?changed to)|now costs) \S+"
    r"|(?:is|are|it['’]s) now made (?:of|from|in) [\w -]+\.?)$)",
    re.I,
)
_COUNT = rf"{NUMBER} (?:[\w-]+ ){{0,3}}?{POSTS}"
_ORDER = (
    r"(?:(?:now|then|please|and|so|ok),? )*(?:launch(?! date)|write|plan|draft|create|promote"
    r"|announce|make|give me|let['’]s|c(?:an|ould) you|do an?|(?:i|we) (?:need|want))\b(?!:)"
    rf"(?:.{{0,200}}?(?:{POSTS}|{NETWORK}|campaign)|.{{0,200}}\n{_COUNT})"
    r"|[^，。\n]{0,30}(?:[写做].{0,12}(?:笔记|种草|微博)"
    rf"|[发写来出成] ?{NUMBER} ?(?:篇|[条个].{{0,6}}(?:{NETWORK}|帖|推文|文案))|发布?到 ?{NETWORK})"
)
_REQUEST = re.compile(
    rf"(?:^|(?<=[.!?] )|(?<=[。！？]))(?:{_ORDER}|(?:rewrite )?post #?\d+\b"
    rf"|(?:(?:now|then|please|and|so|ok),? )*{NUMBER}(?:\b|[篇条]).{{0,200}}?"
    rf"(?:{POSTS}|{NETWORK}|campaign))|(?:(?<=[,;] )|(?<=，))(?:{_ORDER})",
    re.I,
)
# "Ban plastic: 3 posts on X" only looks like teaching.
_TITLED_REQUEST = re.compile(rf"[^:\n.]+[:,–—-] (?:{_COUNT}(?! (?:a|per) )|{_ORDER})", re.I)
_INTRODUCES_A_FILE = re.compile(
    r"\W*+(?:(?:fyi|here|attached)\W*+)?|(?:(?:here|this|these|attached|fyi|learn|is|are|s|our|the"
    rf"|my)\W+)*(?:[\w'’]+ ){{0,2}}(?:{SPECS}|kit|guide(?:lines)?|facts|(?:fact|data) ?sheet"
    r"|price list|brand (?:book|voice))(?: (?:for|of) [\w ]+| attached)?[.!:]?",
    re.I,
)
_ABOUT_THE_WORK = re.compile(rf"\b(?:briefs?|campaign|use|read|summari[sz]e|{POSTS})\b", re.I)

SHOW = re.compile(
    r"(?:(?:show|list|open)(?: me)? )?(?:the |our )?(?:brand )?kit\W*+"
    r"|what (?:do you|have you) (?:remember|know|learn)\w*(?: about (?P<about>.{1,100}?))?\W*+"
    r"|(?:查看)?品牌资料库?",
    re.I,
)
FORGET = re.compile(
    r"(?:please )?(?:forget\b|(?P<unban>unban)\b|忘记)(?! (?:it|that|this)(?:$|[^\w ]))"
    r":? ?(?:that |about )?(?P<what>.{1,300}?)(?P<kit> (?:from|in) (?:the|our) (?:brand )?kit)?\.?",
    re.I,
)


class Teaching(NamedTuple):
    lesson: str
    # What is left of the message once the lesson is taken out.
    request: str
    for_this_channel: bool


def read_teaching(text: str, *, has_documents: bool) -> Teaching | None:
    text = _BY_THE_WAY.sub("", without_bold(text))
    cue = _REMEMBER.match(text)
    body = text[cue.end() if cue else 0 :]
    lesson, request = _split(body)
    for_this_channel = re.search(_HERE, text[:80], re.I) is not None
    if request and not (lesson or has_documents):
        return None
    if cue and re.search(r"[:：\n]|that|记住", cue[0]):
        return Teaching(lesson, request, for_this_channel)
    if _TITLED_REQUEST.match(body) and not _REQUEST.match(body):
        return None
    is_for_good = _SAYS_IT_FOR_GOOD.match(lesson) and not (request or post_numbers(lesson))
    if is_for_good and not cue and re.match("请?(?:不要|禁止)", lesson):
        is_for_good = any(entry.kind == "banned" for entry in read_entries(lesson))
    if (
        ((cue or is_for_good) and not lesson.endswith(("?", "？")))
        or LIMIT.fullmatch(lesson)
        or (A_SWAP.fullmatch(lesson) and re.search('["“]', lesson))
        or _is_a_paste(body)
    ):
        return Teaching(lesson, request, for_this_channel)
    if has_documents and _INTRODUCES_A_FILE.fullmatch(text) and not _ABOUT_THE_WORK.search(text):
        return Teaching("", "", for_this_channel)
    return None


def means_the_kit(forget: re.Match[str]) -> bool:
    return bool(forget["unban"] or forget["kit"])


def _is_a_paste(text: str) -> bool:
    """Most headings also turn up inside requests, so they count only at the top."""
    for position, line in enumerate(text.splitlines()):
        if not (heading := heading_of(line)):
            continue
        kind, rest = heading
        opens = position == 0 and (not rest or kind == "example" or re.search(SPECS, line, re.I))
        if opens or kind in ("banned", "reviewer"):
            return True
        if not rest and re.search(r"spec sheet|posts|范文", line, re.I):
            return not post_numbers(text.partition(line)[0])
    return False


def _split(text: str) -> tuple[str, str]:
    """The lesson and the request. A request runs on until a heading that only a kit has."""
    lines, is_asking = text.splitlines(), False
    lesson: list[str] = []
    request: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        kind, rest = heading_of(line) or (None, "")
        if kind in ("banned", "reviewer") or (kind and not rest and (kind != "fact" or not lesson)):
            is_asking = False
        at = 0 if is_asking else len(line)
        if not is_asking and kind != "example":
            line = line.strip()
            found = _REQUEST.search(f"{line}\n{following}")
            at = min(found.start(), len(line)) if found else len(line)
            if lesson and at < len(line) and re.fullmatch(r"[^.。:：]*[,，] ?", line[:at]):
                at = 0  # "For next week, write…"
            is_asking = at < len(line)
        if at or not is_asking:
            lesson.append(line[:at].rstrip(" ,，;") if is_asking else line)
        if is_asking:
            request.append(line[at:])
    return "\n".join(lesson).strip(), "\n".join(request).strip()
