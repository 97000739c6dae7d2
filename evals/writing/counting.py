"""Counts a case's wishes in the same way for both sides, with none of the product's counters."""

import math
from collections.abc import Sequence

import emoji
import regex

from evals.writing.cases import Pair, Wish, Written

_HASHTAG = regex.compile(r"(?<![A-Za-z0-9/])#(?!\d+\b)\w+")
_WEIBO_TOPIC = regex.compile(rf"#[^#\n]+#|{_HASHTAG.pattern}")


def amount(what: str, post: Written) -> int:
    text, tags = "\n".join(post.parts), _WEIBO_TOPIC if post.network == "weibo" else _HASHTAG
    prose = tags.sub("", text)
    is_chinese = len(regex.findall(r"\p{Han}", prose)) > len(prose) / 4
    return {
        "parts": len(post.parts),
        "words": sum(bool(regex.search(r"[\p{L}\p{N}]", word)) for word in prose.split()),
        "characters": len(regex.findall(r"\X", "".join(prose.split()) if is_chinese else text)),
        "hashtags": len(tags.findall(text)),
        "emoji": emoji.emoji_count(post.whole),
    }[what]


def is_met(wish: Wish, posts: Sequence[Written]) -> bool:
    """A wish about posts that were not written is missed."""
    meant = [post for post in posts if wish.network in (None, post.network)]
    meant = meant[wish.post - 1 : wish.post] if wish.post else meant
    low, high = wish.min or 0, math.inf if wish.max is None else wish.max
    if wish.count == "posts":
        return low <= len(meant) <= high
    if not meant:
        return False
    if wish.count:
        return all(low <= amount(wish.count, post) <= high for post in meant)
    is_there = any((wish.has or wish.lacks).casefold() in p.whole.casefold() for p in meant)
    return is_there == bool(wish.has)


def missed(pairs: Sequence[Pair], side: str) -> list[str]:
    return [
        f"{pair.case.name}: {wish}"
        for pair in pairs
        for wish in pair.case.wishes
        if not is_met(wish, getattr(pair, side))
    ]
