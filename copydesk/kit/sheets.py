"""Reads a sheet by its headings, for `copydesk check --facts`, which has no model.

A fact that is missed costs a needless mark, and a false one hides a claim. So in doubt, a line is
no fact.
"""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Literal, NamedTuple

from copydesk.kit.entries import LIMIT, Entry
from copydesk.text.relevance import sentences

Section = Literal["facts", "banned", "rejected", "other"]

_CROSS = re.compile("[❌✗✘❎🚫⛔👎]")
_NO = re.compile(
    r"\b(?:not|never|cannot|\w+n['’]ts?|donts?|avoid\w*|bad|wrong|poor|incorrect|false|myths?|banned"
    r"|forbidden|prohibited|rejected|un(?:approved|verified|true)|outdated|off.brand|no.gos?"
    r"|instead of|nicht|nie|vermeiden|[eé]vit[ae]r)\b"
    r"|^(?:no|before)\W*$|不要|禁[止用]|避免|错误|反面",
    re.I,
)
_WORDING = re.compile(
    r"\b(?:say|write|claim|promise|mention|sound|word|phrase|term|example|sample|post|copy)s?\b"
    r"|说|词|示例",
    re.I,
)
_FILLER = re.compile(r"\b(?:we|what|things?|to|do|use|like|this|these|ever|please)\b|\W", re.I)
_SECTIONS: dict[Section, re.Pattern[str]] = {
    "banned": re.compile(
        r"^(?:our )?banned\W*$|(?:banned|forbidden) (?:word|phrase|term)|^(?:we )?avoid\W*$|禁用词"
        r"|(?:word|phrase|term)s (?:to|we) (?:avoid|never|don)",
        re.I,
    ),
    "rejected": re.compile(f"{_NO.pattern}|{_CROSS.pattern}", re.I),
    "facts": re.compile(r"\b(?:facts?|spec(?:ification)?s?)\b|事实|规格|参数", re.I),
    "other": re.compile(
        r"\b(?:voice|tone|writing|audience|examples?|lessons?|reviewers?"
        r"|(?:good|best|sample) posts?|sounds? like|talking to)\b|^(?:do['’]?s?|good)\W*$"
        r"|语气|风格|受众|示例|范文",
        re.I,
    ),
}
_LABEL = re.compile(r"(?:^|; )([^:：;.]{1,40})(?::\s|：)\s*")
_NEVER_SAY = re.compile(
    r"(?:(?:never|don['’]t|do not) say|avoid (?:the )?words?(?: like| such as)?) (.+)", re.I
)
# An inch mark or an apostrophe follows a word, so it opens nothing.
_QUOTED = re.compile(
    r"(?<![0-9A-Za-z])(?:[\"“„«「]([^\"“”»」]{1,600})[\"“”»」]|['‘](.{1,300}?)['’](?!\w))"
)
_SEPARATOR = r"[,;\n，、；]|\bor\b|(?<=[^\W\d]{2}) ?/ ?(?=[^\W\d]{2})"
_BULLET = re.compile(r"^(?:[-*•◦]|\d{1,2}[.)])\s+")
_LONGEST_HEADING, _LONGEST_BAN = 6, 4
# Deeper than any of Markdown's.
_LABEL_LEVEL = 7


class Heading(NamedTuple):
    level: int
    words: str
    section: Section | None

    @property
    def is_marked(self) -> bool:
        return self.level < _LABEL_LEVEL


def read_sheet(text: str) -> list[Entry]:
    """Its facts, banned words and limits."""
    # A sample may run over several lines.
    text = _QUOTED.sub(lambda q: q[0] if "\n\n" in q[0] else q[0].replace("\n", " "), text)
    entries = [entry for line, above in with_headings(text) for entry in _entries_in(line, above)]
    return list(dict.fromkeys(entry for entry in entries if re.search(r"\w", entry.text)))


def rejected_lines(text: str) -> Iterator[str]:
    """Lines and cells that are crossed out, or whose heading or label means "do not say this"."""
    for line, above in with_headings(text):
        if _CROSS.match(line) or any(_plainly_rejects(heading.words) for heading in above):
            yield line
            continue
        _, *cells = _LABEL.split(line)
        pairs = zip(cells[::2], cells[1::2], strict=True)
        yield from (cell for label, cell in pairs if _plainly_rejects(label))


def word_list(text: str, *, splits_at_and: bool = True) -> list[str]:
    """The items of a list such as `cheap, budget or "rock and roll"`."""
    text = text.replace("\0", "")
    quoted = [double or single for double, single in _QUOTED.findall(text)]
    separator = _SEPARATOR + (r"|\band\b" if splits_at_and else "")
    items = []
    for item in re.split(separator, _QUOTED.sub("\0", text)):
        own, quoted = quoted[: item.count("\0")], quoted[item.count("\0") :]
        # In `any twist on “cup”`, the quoted word is not the one that is meant.
        is_prose = own and len(item.replace("\0", "").split()) > _LONGEST_BAN
        items += [] if is_prose else own or [_BULLET.sub("", item.strip())]
    return list(dict.fromkeys(filter(None, (item.strip(" .,。*_") for item in items))))


def with_headings(text: str) -> Iterator[tuple[str, list[Heading]]]:
    """Each line that is no heading, with those that it stands under, the outermost first."""
    above: list[Heading] = []
    has_content = follows_a_gap = False
    for line in map(str.strip, text.splitlines()):
        if not line:
            follows_a_gap = has_content
            continue
        label = above[-1] if above and not above[-1].is_marked else None
        heading = _heading(line)
        if heading and (heading.section or heading.is_marked or not label):
            above, has_content = [*(h for h in above if h.level < heading.level), heading], False
        else:
            # A gap ends a plain label's list. What a label rejects ends only at the next one.
            if label and follows_a_gap and (heading or label.section != "rejected"):
                above = [*above[:-1], *filter(None, [heading])]
            if has_content := not heading:
                yield _BULLET.sub("", line), above
        follows_a_gap = False


def _heading(line: str) -> Heading | None:
    marks = re.match(r"#{1,6} ", line)
    words = _BULLET.sub("", line).strip("#*_:： ")
    section = _section_of(words)
    if marks:
        return Heading(len(marks[0]) - 1, words, section)
    if _heads_a_table_of_donts(words):
        return Heading(_LABEL_LEVEL, words, "rejected")
    # In a PDF or plain text, a heading is only a short line.
    is_short = len(words.split()) <= _LONGEST_HEADING and not re.search(r"[\d.!\"“:：。]", words)
    is_named = section and (section != "rejected" or _is_all_rejection(words))
    if section in ("facts", "other"):
        # "Built-in voice assistant" is a fact.
        is_named = len(_FILLER.sub(" ", _SECTIONS[section].sub("", words)).split()) <= 1
    is_an_item = _BULLET.match(line) and not re.fullmatch(r"\W*(?:don['’]ts?|do not)", words, re.I)
    if line.rstrip("*_").endswith((":", "：")) or (is_short and is_named and not is_an_item):
        is_a_ban = _NEVER_SAY.fullmatch(words) and not line.endswith(":")
        return None if is_a_ban else Heading(_LABEL_LEVEL, words, section)
    return None


def _heads_a_table_of_donts(words: str) -> bool:
    """Such as "Do: Don't". The rows under it no longer say which cell is which."""
    left, _, right = words.partition(": ")
    return len(words.split()) <= _LONGEST_HEADING and any(
        _plainly_rejects(no) and (_section_of(yes) == "other" or _WORDING.search(yes))
        for no, yes in ((left, right), (right, left))
        if "banned" not in (_section_of(no), _section_of(yes)) and not _NEVER_SAY.match(no)
    )


def _plainly_rejects(words: str) -> bool:
    return _section_of(words) in ("rejected", "banned") and _is_all_rejection(words)


def _is_all_rejection(words: str) -> bool:
    """Tells the heading "What not to say" from the fact "Does not leak"."""
    return _forbids(words) or not _FILLER.sub("", _NO.sub("", words))


def _forbids(words: str) -> bool:
    return bool(_NO.search(words) and _WORDING.search(words))


def _section_of(words: str) -> Section | None:
    return next((name for name, pattern in _SECTIONS.items() if pattern.search(words)), None)


def _entries_in(line: str, above: list[Heading]) -> Iterator[Entry]:
    # A title such as "Voice guide" does not say what each of its chapters holds.
    chapters = [h for h in above if h.level > 1 or h.section != "other" or h == above[-1]]
    sections = [h.section for h in chapters if h.section]
    labels = [_section_of(label) for label in _LABEL.findall(line)]
    if LIMIT.fullmatch(line):
        yield Entry("limit", line.rstrip("."))
    elif labels[:1] == ["banned"]:
        yield from _banned(word_list("".join(sentences(_LABEL.sub("", line, 1))[:1])))
    elif "banned" in sections:
        # In a table, the first cell has the words and the others say why.
        cell = _LABEL.sub("", line, 1).split("; ")[0] if len(labels) > 1 else line
        yield from _banned(word_list(re.split(r": |：| [-–—(]", cell)[0], splits_at_and=False))
    elif not (
        {"rejected", "banned"} & {*sections, *labels}
        or "other" in (*sections[-1:], *labels[:1])
        or _CROSS.search(line)
        or line.startswith(">")
    ):
        topic = next((h.words for h in reversed(above) if not h.section), "")
        yield from _statements(line, _QUOTED.sub("", topic)[:80])


def _statements(line: str, topic: str) -> Iterator[Entry]:
    # One word between quotation marks is a name, and more are a sample.
    unquoted = _QUOTED.sub(lambda quoted: quoted[0] * quoted[0][1:-1].isalpha(), line)
    # What follows a sentence that forbids may be its sample.
    for sentence in takewhile(lambda said: not _forbids(said), sentences(unquoted)):
        yield Entry("fact", " ".join(sentence.split()), topic)
    for ban in filter(None, map(_NEVER_SAY.fullmatch, sentences(line))):
        yield from _banned(word_list(ban[1]))


def _banned(items: list[str]) -> Iterator[Entry]:
    """A longer item describes words, and is not one."""
    return (Entry("banned", item) for item in items if len(item.split()) <= _LONGEST_BAN)
