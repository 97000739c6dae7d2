"""Cuts a person's own words out of their message. A model only says where they are."""

import re
from collections.abc import Iterable

from pydantic import Field

from copydesk.store import Value

_WRAPPERS = (("```", "```"), ("“", "”"), ('"', '"'), ("「", "」"), ("„", "“"), ("«", "»"))


class Passage(Value):
    """Some of the author's own words. Code cuts them from the message, so copy them exactly."""

    begins: str = Field(description="Its first few words, enough to tell them from earlier ones.")
    ends: str = Field("", description="Its last few words. Empty if it runs to the message's end.")

    def cut(self, messages: Iterable[str], *, longest: bool = False) -> str | None:
        """From the first message that has it. `longest` ends at the last place that could."""
        for message in messages:
            if not (opening := _find(self.begins, message)):
                continue
            start, end = opening[0].start(), len(message)
            if self.ends:
                closings = [
                    m.end() for m in _find(self.ends, message) if m.end() >= opening[0].end()
                ]
                if not closings:
                    continue
                end = closings[-1 if longest else 0]
            return _unwrapped(message[:start], message[start:end])
        return None


def quoted_from(words: str, messages: Iterable[str]) -> str | None:
    """The words as their author typed them."""
    return next((found[0][0] for message in messages if (found := _find(words, message))), None)


def _find(words: str, text: str) -> list[re.Match[str]]:
    """Models change spaces and apostrophes as they copy, and sometimes capitals."""
    pattern = r"\s+".join(re.sub("['’]", "['’]", re.escape(word)) for word in words.split())
    if not pattern:
        return []
    return list(re.finditer(pattern, text)) or list(re.finditer(pattern, text, re.IGNORECASE))


def _unwrapped(before: str, words: str) -> str:
    """Marks that open just before the words close them too, and are not part of them."""
    words = words.strip()
    for opens, closes in _WRAPPERS:
        if before.rstrip().endswith(opens) and words.endswith(closes):
            return words.removesuffix(closes).strip()
    if words.startswith("```") and words.endswith("```"):
        return words[3:-3].strip()
    return words
