"""Picks the passages that are most relevant to a topic, so that prompts stay within their size."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

STOP_WORDS = frozenset(
    [
        "a",
        "about",
        "an",
        "and",
        "are",
        "as",
        "at",
        "be",
        "but",
        "by",
        "can",
        "do",
        "for",
        "from",
        "has",
        "have",
        "in",
        "is",
        "it",
        "its",
        "my",
        "new",
        "now",
        "of",
        "on",
        "or",
        "our",
        "so",
        "that",
        "the",
        "their",
        "this",
        "to",
        "was",
        "we",
        "what",
        "will",
        "with",
        "you",
        "your",
    ]
)


@lru_cache(maxsize=8192)
def keywords(text: str) -> frozenset[str]:
    """Word stems, and pairs of characters for Chinese, which has no spaces."""
    words = re.findall(r"[^\W\d_\u4e00-\u9fff]{2,}", text.lower())
    stems = {re.sub(r"(?<=\w{3})(?:ing|ed|e?s|e)$", "", w) for w in words if w not in STOP_WORDS}
    return frozenset(stems | set(re.findall(r"(?=([\u4e00-\u9fff]{2}))", text)))


def most_relevant(
    passages: Sequence[str], topic: str, characters: int, *, must_match: bool = False
) -> list[str]:
    """The best passages that fit, in their own order. A rare word counts for more."""
    wanted = keywords(topic)
    shared = [keywords(passage) & wanted for passage in passages]
    frequency = Counter(word for words in shared for word in words)
    scores = [sum(math.log(1 + len(passages) / frequency[w]) for w in sorted(s)) for s in shared]
    chosen = []
    for position in sorted(range(len(passages)), key=lambda i: -scores[i]):
        if len(passages[position]) <= characters and (scores[position] or not must_match):
            characters -= len(passages[position])
            chosen.append(position)
    return [passages[position] for position in sorted(chosen)]


def sentences(text: str) -> list[str]:
    parts = re.split(
        r"(?<=[.!?])(?<!\.[A-Z]\.)(?<![ei]\.[ge]\.)\s+(?=[A-Z\"“])|(?<=[。！？])|\n", text
    )
    return [part.strip() for part in parts if part.strip()]


def excerpt(text: str, topic: str, characters: int) -> str:
    pieces = [sentence[: characters // 2] for sentence in sentences(text)]
    return text if len(text) <= characters else " ".join(most_relevant(pieces, topic, characters))
