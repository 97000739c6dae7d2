"""What Postiz does to words on their way to a network, as its source had it in August 2026."""

import html
import re
from collections.abc import Iterator, Sequence

from copydesk.networks import NETWORKS
from copydesk.text.lengths import utf16_units

NAME = "Postiz"
_PASSES_ALT_TEXT_TO = ("bluesky", "mastodon")
# It counts UTF-16 units, so a link or an emoji can cost more than the network says.
_LIMITS = {"bluesky": 300, "mastodon": 500, "threads": 500, "tiktok": 2000}
# It decodes these entities twice, and swaps "(post:ID)" for that post's address or for nothing.
_REPLACED = re.compile(r"(?i:&(?:lt|gt|nbsp|quot|#39);)|\(post:[\w-]+\)", re.A)
# For X it reads the decoded text as HTML once more.
_MARKUP = re.compile(r"<[A-Za-z/!?][^\s>]{0,30}>?")
_ENTITY = re.compile(r"&#?\w{1,32};?", re.A)
_ADDRESS = re.compile(r"https?://\S+|(?<![\w@./-])(?:[a-z0-9-]+\.)+[a-z]{2,}\S*", re.I | re.A)


def what_it_would_change(parts: Sequence[str], network: str) -> str:
    """Empty when the words would arrive as they are, but for their spacing."""
    return next((harm for part in parts for harm in _harms(part, network)), "")


def drops_alt_text(network: str) -> bool:
    return network not in _PASSES_ALT_TEXT_TO


def _harms(text: str, network: str) -> Iterator[str]:
    changed = _REPLACED.findall(text)
    if network == "x":
        # A host turns this on with a setting that its API does not show. postiz.com has.
        for link in filter(_is_a_link, _ADDRESS.findall(text)):
            yield f"Postiz may delete links from posts on X, such as “{link[:200]}”."
        changed += _MARKUP.findall(text)
        changed += [entity for entity in _ENTITY.findall(text) if html.unescape(entity) != entity]
    for words in changed:
        yield f"Postiz would change “{words[:200]}” in this post."
    if network in _LIMITS and (length := utf16_units(text)) > _LIMITS[network]:
        yield (
            f"Postiz counts {length:,} characters in this post, "
            f"and takes {_LIMITS[network]:,} for {NETWORKS[network].name}."
        )


def _is_a_link(address: str) -> bool:
    from linkify_it.tlds import TLDS

    endings = re.findall(r"\.([A-Z]+)", address.upper())
    return "://" in address or any(ending in TLDS for ending in endings)
