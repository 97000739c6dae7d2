"""Sorts what people paste into entries. No model does it, so a fact keeps its exact words."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from copydesk.kit.entries import LIMIT, Entry, Kind
from copydesk.relevance import sentences

_HEADINGS: dict[Kind, str] = {
    "fact": r"facts?|specs?|spec sheet|specifications?|product "
    r"(?:details|info\w*)|事实|产品信息|规格|参数",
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
_STATEMENTS: list[tuple[Kind, str]] = [
    (
        "banned",
        r"(?:and )?(?:we )?(?:(?:never|don['’]?t|do not) (?:ever )?(?:say|use the words?)"
        r"|ban(?: the words?)?|(?:our )?banned words are|不要说|禁止使用):? ?(?<![a-z])(.+)",
    ),
    ("voice", r"our (?:brand )?(?:voice|tone)(?: of voice)? is (.+)"),
    ("voice", r"((?:we (?:sound|write)|always|never|avoid|don['’]?t|do not|no emoji\w*)\b.*)"),
    ("audience", r"our (?:target )?(?:audience|customers|readers) (?:is|are) (.+)"),
]
_NAMED_REVIEWER = re.compile(
    r"add (?:an? )?(\w+(?: \w+)?) reviewer[:,]? (?:who |that |to )?(.+)", re.I
)
_BULLET = re.compile(r"^(?:[-*•◦>]|\d{1,2}[.)])\s+")
_QUOTES = "\"'“”‘’「」 "


def has_a_heading(line: str, *kinds: Kind) -> bool:
    found = _HEADING.fullmatch(line.strip())
    return bool(found and any(found[kind] for kind in kinds))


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
    for line in map(str.strip, text.splitlines()):
        if heading := _HEADING.fullmatch(line):
            named: Kind = next(name for name in _HEADINGS if heading[name])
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
        for word in re.split(r"[,;，、；]|\bor\b|(?<=[\"”]) and\b", line.rstrip(".。!")):
            yield Entry("banned", re.sub(r"^and ", "", word.strip()).strip(_QUOTES))
    elif kind != "fact":
        yield Entry(kind, line)
    elif reviewer := _NAMED_REVIEWER.fullmatch(line):
        yield Entry("reviewer", f"{reviewer[1]}: {reviewer[2]}")
    else:
        for sentence in sentences(line):
            yield from _statement(sentence)


def _statement(sentence: str) -> Iterator[Entry]:
    if LIMIT.fullmatch(sentence):
        yield Entry("limit", sentence.rstrip("."))
        return
    if (heading := _HEADING.fullmatch(sentence)) and heading["rest"]:
        yield from _entries_in(next(kind for kind in _HEADINGS if heading[kind]), heading["rest"])
        return
    for kind, pattern in _STATEMENTS:
        if found := re.fullmatch(pattern, sentence, re.I):
            yield from _entries_in(kind, found[1])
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
    is_a_name = len(facts) > 2 and len(facts[0]) <= 60 and not re.search(r"[:：$]", facts[0])
    return facts[0].rstrip(".。") if is_a_name else ""
