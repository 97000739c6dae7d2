"""Words that must go out as they were given."""

import re
from typing import NamedTuple

from graph.reading.lineup import NETWORK, POSTS

_EXACTLY = re.compile(
    r"\bword[ -]for[ -]word\b|\bverbatim\b|\bas[ -]is\b|\bexactly (?:this|these words|as written)"
    r"|\b(?:us(?:e|ing) )?(?:these|this) exact (?:words|text)|一字不改|原文照发|原样发布?",
    re.I,
)
_POST_THIS = re.compile(r"\s*(?:please )?(?:post|put|tweet|publish|schedule) this\b", re.I)
# Not the colon of 9:30 or of https://.
_DIVIDER = re.compile(r"(?<!\d):(?!//)|:(?!\d|//)|：|\n| [-–—] |(?P<quote>[“\"])|$")
_AN_ORDER = re.compile(rf"\b(?:{POSTS}|put|publish|schedule)|{NETWORK}|发", re.I)
# "Write 3 posts and use our slogan word for word: ..." still asks us to write.
_ASKS_TO_WRITE = re.compile(
    r"\b(?:(?:write|draft)(?! this)|includ\w+|use|using|quote|posts|in y?our|idea|topic)\b", re.I
)
_FENCED = re.compile(r"```\n?(.*?)\n?```", re.S)
_MAX_INSTRUCTION = 300


class ExactWords(NamedTuple):
    instruction: str
    words: str


def read_exact(text: str) -> ExactWords | None:
    """Split at the first divider that ends an order, so that nothing after it is read as one."""
    for divider in _DIVIDER.finditer(text):
        if divider.start() > _MAX_INSTRUCTION:
            break
        instruction, words = text[: divider.start()], text[divider.end() :]
        if divider["quote"]:
            closing = max(words.rfind('"'), words.rfind("”"))
            if closing < 0:
                continue
            instruction, words = instruction + words[closing + 1 :], words[:closing]
        is_marked = _EXACTLY.search(instruction)
        if not (is_marked or (_POST_THIS.match(instruction) and words)):
            continue
        if len(instruction) > _MAX_INSTRUCTION or not _AN_ORDER.search(instruction):
            return None
        if _ASKS_TO_WRITE.search(_EXACTLY.sub("", instruction)):
            return None
        # "Post this on X: word for word: Hello"
        marker = None if is_marked else _EXACTLY.match(words.lstrip())
        if marker and words.lstrip()[marker.end() :].startswith(":"):
            continue
        fenced = _FENCED.fullmatch(words.strip())
        return ExactWords(instruction, fenced[1] if fenced else words.strip())
    return None
