"""Sorts what people paste into entries. No model does it, so a fact keeps its exact words."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from copydesk.kit.banning import read_ban
from copydesk.kit.edit_lessons import as_lesson
from copydesk.kit.entries import LIMIT, Entry, Kind
from copydesk.text.relevance import sentences

_SPECS = r"spec(?:ification)?(?: ?sheet|s)?|product (?:details|info\w*)|产品信息|规格|参数"
_HEADINGS: dict[Kind, str] = {
    "fact": rf"facts?|事实|(?:here(?: is|['’]?s| are) (?:[\w'’]+ ){{1,4}})?(?:{_SPECS})"
    r"(?: (?:for|of) (?:our |the )?(?P<product>[^:：.?]{1,60}))?\.?",
    "voice": r"(?:brand )?voice|tone(?: of voice)?|语气|风格",
    "audience": r"(?:target )?audience|受众|目标(?:用户|人群)",
    "banned": r"(?:banned|forbidden)(?: words?| phrases)?|words (?:to avoid|we (?:never "
    "use|avoid))|禁用词",
    "example": r"(?:\w+ )?(?:example|good|best|sample)(?: posts?)|examples?|范文|示例",
    "lesson": r"lessons?",
    "reviewer": r"(?:add (?:an? )?)?reviewers?",
}
_LEAD_IN = r"(?:and )?(?:here(?: is|'s|’s| are) )?(?:our |the |some )?"
_HEADING = re.compile(
    rf"(?:# )?{_LEAD_IN}(?:{'|'.join(f'(?P<{kind}>{words})' for kind, words in _HEADINGS.items())})"
    r"\s*(?:[:：]\s*(?P<rest>.*))?",
    re.I,
)
_BAN = (
    r"(?:(?:and|also|please|we),? )*(?:(?:never|don['’]?t|do not) (?:ever )?"
    r"(?:say|use the (?:word|phrase|term)s?|use(?= [\"“]))|ban(?: the words?)?"
    r"|(?:our )?banned words are)\b"
    r"|请?(?:不要|别|禁止)(?:说|使?用)(?![得太]|那么|表情|emoji|感叹号)"
)
# "Never use emoji" is about writing, and "Never leaks" is about the product.
_OF_WRITING = (
    r"(?:write|sound|say|speak|talk|mention|address|call|refer|be|sign|joke|swear|shout|promise"
    r"|claim|compare|exaggerate|oversell|being|sounding|saying|mentioning|(?:end|start|open) with"
    r"|keep (?:it|things))\b|.*\b(?:emoji|hashtag|jargon|exclamation|tone|slang|pun|sentence|post"
    r"|word|buzzword|caps|capital|(?:lower|upper) ?case|voice|person|spelling|english|clich[eé]"
    r"|humou?r|hype|superlative|competitor|call to action|cta|link|question|comma|dash|language"
    r"|politic|reader|salesy|formal)(?:e?s)?\b"
)
_STATEMENTS: list[tuple[Kind, str]] = [
    ("voice", r"our (?:brand )?(?:voice|tone)(?: of voice)? is (.+)"),
    (
        "voice",
        r"((?:please )?(?:we (?:sound|write)\b|no emoji|(?:always|never|avoid|don['’]?t|do not) "
        rf"(?:{_OF_WRITING})|(?:不要|别)(?:说|使?用)(?:[得太]|那么|表情|emoji|感叹号)).*)",
    ),
    ("audience", r"our (?:target )?(?:audience|customers|readers) (?:is|are) (.+)"),
]
_WORDS = r"[\"“'‘]?([^\"“”‘,.]{1,30}?)[\"”'’]?"
_SWAP = re.compile(
    rf"(?:please |always |we )*(?:write|say|use(?= [\"“'‘])) {_WORDS},? "
    rf"(?:(?:and )?not|instead of|rather than) {_WORDS}\.?",
    re.I,
)
_NAMED_REVIEWER = re.compile(
    r"add (?:an? )?(\w+(?: \w+)?) reviewer[:,]? (?:who |that |to )?(.+)", re.I
)
_SAYS_SOMETHING = re.compile(
    r"[:：$]|\b(?:is|are|has|have|keeps|holds|costs|lasts|comes|we)\b", re.I
)
_BULLET = re.compile(r"^(?:[-*•◦>]|\d{1,2}[.)])\s+")
_BOLD = re.compile(r"^([ \t]*(?:[-•] )?)([*_]{1,2})(\w[^*_\n]*)\2(?=[\s:：]|$)", re.M)
# People who type in lower case start a ban without a capital.
_BEFORE_A_BAN = re.compile(rf"(?:(?<=[.!?;])\s+|，)(?={_BAN})", re.I)


def _without_bold(text: str) -> str:
    """Slack sends a bold heading or label between asterisks."""
    return _BOLD.sub(r"\1\3", text)


def _heading_of(line: str) -> tuple[Kind, str] | None:
    """Its kind, and what follows it on its line."""
    found = _HEADING.fullmatch(line.strip())
    return found and (next(kind for kind in _HEADINGS if found[kind]), found["rest"] or "")


def read_entries(text: str, kind: Kind = "fact") -> list[Entry]:
    """`kind` holds until a heading names another."""
    entries: list[Entry] = []
    for (section, topic), group in groupby(_sorted_lines(text, kind), key=lambda found: found[:2]):
        lines = [line for *_, line in group]
        if section == "example":
            entries += [Entry("example", post) for post in _posts(lines)]
        else:
            found = [e for line in lines for e in _entries_in(section, _BULLET.sub("", line))]
            topic = topic or _name_at_top([e.text for e in found if e.kind == "fact"])
            entries += [
                replace(e, topic=topic) if e.kind == "fact" and e.text.rstrip(".。") != topic else e
                for e in found
            ]
    return list(dict.fromkeys(entry for entry in entries if re.search(r"\w", entry.text)))


def _sorted_lines(text: str, usual: Kind) -> Iterator[tuple[Kind, str, str]]:
    kind, topic, has_content = usual, "", False
    for line in map(str.strip, _without_bold(text).splitlines()):
        if heading := _HEADING.fullmatch(line):
            named: Kind = next(name for name in _HEADINGS if heading[name])
            topic = heading["product"] or topic
            if heading["rest"]:
                yield named, topic if named == "fact" else "", heading["rest"]
            # "Voice: warm" covers its own line; "Voice:" covers what follows.
            kind = named if not heading["rest"] or named == "example" else usual
            has_content = False
        elif line.startswith("# "):
            kind, topic = usual, line[2:80]
        elif not line and has_content and kind != "example":
            kind = usual
        else:
            has_content = has_content or bool(line)
            yield kind, topic if kind == "fact" else "", line


def _entries_in(kind: Kind, line: str) -> Iterator[Entry]:
    if kind == "banned":
        yield from _banned(line, is_a_list=True)
    elif kind != "fact":
        yield Entry(kind, line)
    elif reviewer := _NAMED_REVIEWER.fullmatch(line):
        yield Entry("reviewer", f"{reviewer[1]}: {reviewer[2]}")
    else:
        for sentence in sentences(line):
            for part in _BEFORE_A_BAN.split(sentence):
                yield from _statement(part)


def _banned(text: str, *, is_a_list: bool) -> list[Entry]:
    words, rest = read_ban(text, is_a_list=is_a_list)
    return [*(Entry("banned", word) for word in words), *_entries_in("fact", rest)]


def _statement(sentence: str) -> Iterator[Entry]:
    if LIMIT.fullmatch(sentence):
        yield Entry("limit", sentence.rstrip("."))
        return
    if (heading := _heading_of(sentence)) and heading[1]:
        yield from _entries_in(*heading)
        return
    if swap := _SWAP.fullmatch(sentence):
        yield Entry("lesson", as_lesson((swap[2], swap[1])))
        return
    ban = re.fullmatch(rf"(?:{_BAN})[:：]? ?(.+)", sentence, re.I)
    # "不要用洗碗机清洗" tells how to treat the product.
    if ban and not re.fullmatch(r"请?不要使?用[^\W词和或]{5,}。?", sentence):
        yield from _banned(ban[1], is_a_list=False)
        return
    for kind, pattern in _STATEMENTS:
        if found := re.fullmatch(pattern, sentence, re.I):
            yield Entry(kind, found[1])
            return
    yield Entry("fact", sentence)


def _posts(lines: list[str]) -> list[str]:
    """Examples are split at their bullets, else at blank lines, else at line ends."""
    text = "\n".join(lines).strip()
    if _BULLET.match(text):
        posts = re.split(_BULLET.pattern, text, flags=re.M)
    else:
        posts = text.split("\n\n" if "\n\n" in text else "\n")
    return [post.strip().strip('"“”') for post in posts]


def _name_at_top(facts: list[str]) -> str:
    """A spec sheet opens with its product, which tells its "Price:" from another's."""
    is_a_name = len(facts) > 2 and len(facts[0]) <= 60 and not _SAYS_SOMETHING.search(facts[0])
    return facts[0].rstrip(".。") if is_a_name else ""
