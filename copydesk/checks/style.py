"""Gaps, banned words and stray Markdown."""

import re
from collections.abc import Iterator, Sequence

from copydesk.checks.problems import Kind, Problem
from copydesk.lengths import links

_GAP_WORDS = (
    r"insert|your|add|link|url|name|price|date|time|product|brand|company|location|address|city|code"
    r"|website|number|hashtags?|image|photo|cta|handle|here|feature|details?|discount|email|phone"
    r"|价格|售价|链接|日期|时间|地址|品牌|产品|名称|待定|插入"
)
_GAP = re.compile(
    rf"\[[^\[\]\n]{{0,40}}?(?<![A-Za-z])(?:{_GAP_WORDS})(?![A-Za-z])[^\[\]\n]{{0,40}}\](?!\()"
    r"|\[(?-i:[a-z]+(?:[ _-][a-z]+){0,4}|X+)\](?!\()|\{\{[^{}\n]{1,60}\}\}|\{\w[\w ]{0,40}\}"
    rf"|<(?:{_GAP_WORDS})[\w ]{{0,30}}>|【(?:{_GAP_WORDS})】|\b(?-i:TB[DC]|TODO)\b|lorem ipsum|待定"
    r"|[$£€¥](?-i:X+)\b|(?<![A-Za-z])(?-i:XX+)(?=%|元|\.\d)|\b(?-i:X)%|_{3,}|[@#]your(?:brand|company|handle|shop)\w*",
    re.I,
)
_MARKDOWN = re.compile(
    r"\*\*[^*\n]{1,300}\*\*|(?<!\w)__[^_\n]{1,300}__(?!\w)|(?<![\w*])\*[^\s*][^*\n]{0,100}(?<=\S)\*(?![\w*])"
    r"|~~[^~\n]{1,300}~~|```|`[^`\n]{1,100}`|^#{1,6} (?=\S)"
    r"|!?\[[^\[\]\n]{1,200}\]\([^()\s]{1,500}\)",
    re.M,
)


def faults_of_style(text: str, banned: Sequence[str]) -> Iterator[Problem]:
    searches: list[tuple[Kind, re.Pattern[str], str]] = [
        ("placeholder", _GAP, "This is a gap to fill in."),
        ("markdown", _MARKDOWN, "Networks show Markdown as it is typed."),
    ]
    if banned:
        searches.append(("banned", _any_of(banned), "The brand kit bans this."))
    addresses = links(text)
    for kind, pattern, message in searches:
        for match in pattern.finditer(text):
            if not any(start <= match.start() and match.end() <= end for start, end in addresses):
                yield Problem(kind, message, match[0], match.start())


def _any_of(words: Sequence[str]) -> re.Pattern[str]:
    """In any case and usual ending, spaced, hyphenated or run together as in a hashtag."""
    spellings = []
    for word in sorted(words, key=len, reverse=True):
        body = "[ -]?".join(re.escape(part) for part in re.split(r"[\s-]+", word.strip()))
        body = body.replace("'", "['’]")
        is_latin = word[:1].isascii() and word[:1].isalnum()
        spellings.append(
            rf"(?<![a-z0-9]){body}(?:s|es|d|ed|ing|ly|er|est)?(?![a-z0-9])" if is_latin else body
        )
    return re.compile("|".join(spellings), re.I)
