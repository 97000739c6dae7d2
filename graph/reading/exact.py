"""Words that must go out as they were given."""

import re
from typing import NamedTuple

from graph.reading.lineup import NETWORK, POSTS

_EXACTLY = (
    r"(?:\bword[ -]for[ -]word\b|\bverbatim\b|\bas[ -]is\b"
    r"|\bexactly (?:this|these words|as written)"
    r"|\b(?:these|this) exact (?:words|text)|一字不改|原文照发|原样发布?)"
)
_COLON = r"(?:(?<!\d):(?!//)|:(?!\d|//)|：)"
_AFTER_COLON = re.compile(
    rf"(?P<how>.*?{_EXACTLY}[^\n“\"]*?)(?:{_COLON}|\n)(?P<words>.*)", re.I | re.S
)
_QUOTED = re.compile(r"(?P<how>[^“\"]*)[“\"](?P<words>.+)[”\"](?P<rest>[^”\"]*)", re.S)
_AFTER_PAUSE = re.compile(rf"(?P<how>.*?{_EXACTLY})\s*(?:[-–—]\s|$)(?P<words>.*)", re.I | re.S)
_POST_THIS = re.compile(
    rf"(?P<how>\s*(?:please )?(?:post|put|tweet|publish|schedule) this\b[^\n]{{0,120}}?){_COLON}"
    r"(?P<words>.*)",
    re.I | re.S,
)
_FENCED = re.compile(r"```\n?(.*?)\n?```", re.S)
_MAX_INSTRUCTION = 300


class ExactWords(NamedTuple):
    instruction: str
    words: str


def read_exact(text: str) -> ExactWords | None:
    """Split "post this on X, word for word: Hello" so that nothing in Hello is an instruction."""
    says_exactly = re.search(_EXACTLY, text, re.I) is not None
    patterns = [_POST_THIS]
    if says_exactly:
        patterns = (
            [_AFTER_COLON, _QUOTED, _AFTER_PAUSE]
            if not _POST_THIS.match(text)
            else [
                _AFTER_COLON,
                _POST_THIS,
            ]
        )
    for pattern in patterns:
        if not (match := pattern.fullmatch(text)):
            continue
        instruction = match["how"] + match.groupdict().get("rest", "")
        is_an_order = re.search(
            rf"\b(?:{POSTS}|put|publish|schedule)|{NETWORK}|发", instruction, re.I
        )
        # "Write 3 posts and use our slogan word for word: ..." still asks us to write.
        asks_to_write = re.search(
            r"\b(?:write|draft|includ\w+|use|using|quote|posts|in your|in our|idea|topic)\b",
            instruction,
            re.I,
        )
        if is_an_order and not asks_to_write and len(instruction) <= _MAX_INSTRUCTION:
            words = match["words"].strip()
            fenced = _FENCED.fullmatch(words)
            return ExactWords(instruction, fenced[1] if fenced else words)
    return None
