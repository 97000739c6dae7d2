"""Gaps, banned words, stray Markdown, and emoji that only Slack can draw."""

import re
from collections.abc import Iterator, Sequence

from copydesk.checks.banned import banned_spans
from copydesk.checks.problems import Kind, Problem
from copydesk.text.lengths import links

_GAP_WORDS = (
    r"insert|your|add|link|url|name|price|date|time|product|brand|company|location|address|city|code"
    r"|website|number|hashtags?|image|photo|cta|handle|here|feature|details?|discount|email|phone"
    r"|价格|售价|链接|日期|时间|地址|品牌|产品|名称|待定|插入"
)
_GAP = re.compile(
    r"\[(?:add:|待补充)[^\[\]]{0,300}\]"
    rf"|\[[^\[\]\n]{{0,40}}?(?<![A-Za-z])(?:{_GAP_WORDS})(?![A-Za-z])[^\[\]\n]{{0,40}}\](?!\()"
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
_NAME = r"[a-z0-9_+'-]"
# A colon also joins times, ratios and code, so a name that touches a word must look like a name.
_CUSTOM_EMOJI = re.compile(
    r"(?:(?<![\w:]):\w[\w+'-]{0,99}:(?![\d/])"
    rf"|(?<![A-Za-z0-9]:):[a-z]{_NAME}{{1,99}}:(?![A-Za-z0-9/])"
    rf"|:[a-z][a-z0-9]{{0,50}}[_-]{_NAME}{{1,50}}:(?!:[a-z_]+(?![\w+'-]*:)))"
    r"(?::skin-tone-[2-6](?:-[2-6])?:|:[\w+'-]{1,100}:){0,50}"
)
_BANNED = "The brand kit bans this."
_IN_A_TAG = "The brand kit bans this word, and the tag may be read as using it."


def faults_of_style(text: str, banned: Sequence[str]) -> Iterator[Problem]:
    searches: list[tuple[Kind, re.Pattern[str], str]] = [
        ("placeholder", _GAP, "This is a gap to fill in."),
        ("markdown", _MARKDOWN, "Networks show Markdown as it is typed."),
        ("emoji", _CUSTOM_EMOJI, "Networks would show this name, not the emoji."),
    ]
    found = [
        Problem(kind, message, match[0], match.start())
        for kind, pattern, message in searches
        for match in pattern.finditer(text)
    ]
    found += [
        Problem(
            "banned", _IN_A_TAG if is_doubtful else _BANNED, text[start:end], start, is_doubtful
        )
        for start, end, is_doubtful in banned_spans(text, banned)
    ]
    addresses = links(text)
    for problem in found:
        if not any(start <= problem.start and problem.end <= end for start, end in addresses):
            yield problem
