"""Slack sends an emoji as its :shortcode:, which no network would turn back."""

import re
from collections.abc import Iterator
from functools import cache

from copydesk.wording import well_formed

# A lookahead, because the colon that ends a word or a time may start an emoji.
_SHORTCODE = re.compile(r"(?=:([a-z0-9_+-]{1,100}):(?::skin-tone-([2-6](?:-[2-6])?):)?())")
_IN_A_LINK = re.compile(r"://\S*$")
_LIGHTEST = 0x1F3FB
# Emoji 16, which Slack has and the library has not.
_NEWEST = {
    "face_with_bags_under_eyes": "1FAE9",
    "fingerprint": "1FAC6",
    "flag-sark": "1F1E8-1F1F6",
    "harp": "1FA89",
    "leafless_tree": "1FABE",
    "root_vegetable": "1FADC",
    "shovel": "1FA8F",
    "splatter": "1FADF",
}


def with_emoji(text: str) -> str:
    """A name that is not in Slack's own set stays, for the checks to mark."""
    text, pieces, done = well_formed(text), [], 0
    for found in _SHORTCODE.finditer(text):
        start, end = found.start(), found.start(3)
        if start < done or not (known := _emoji().get(found[1])):
            continue
        before, after = text[max(done, start - 2000) : start], text[end : end + 1]
        is_a_ratio = found[1].isdigit() and before[-1:].isdigit() and after.isdigit()
        if is_a_ratio or (re.match(r"[A-Za-z0-9/]", after) and _IN_A_LINK.search(before)):
            continue
        pieces += [text[done:start], _in_tone(known, found[2] or "")]
        done = end
    return "".join(pieces) + text[done:]


def with_newer_emoji(text: str, blocks: object) -> str:
    """A message's blocks spell out each emoji, even one that Slack has only just added."""
    # With a tone first, since its shortcode starts with the plain one.
    for shortcode, points in sorted(set(_emoji_elements(blocks)), reverse=True):
        text = text.replace(shortcode, _characters(points))
    return text


def _emoji_elements(node: object) -> Iterator[tuple[str, str]]:
    """Each one's shortcode and code points, if we do not know its name."""
    if isinstance(node, list):
        for each in node:
            yield from _emoji_elements(each)
    elif isinstance(node, dict):
        yield from _emoji_elements(node.get("elements"))
        # A custom emoji has no code points.
        if node.get("type") == "emoji" and node.get("unicode") and node["name"] not in _emoji():
            tone = f":skin-tone-{node['skin_tone']}:" if node.get("skin_tone") else ""
            yield f":{node['name']}:{tone}", node["unicode"]


def _in_tone(by_tone: dict[str, str], tone: str) -> str:
    if tone in by_tone:
        return _characters(by_tone[tone])
    # Newer editions give tones to more emoji.
    plain = _characters(by_tone[""])
    return plain[0] + chr(_LIGHTEST + int(tone[0]) - 2) + plain[1:].removeprefix("\ufe0f")


def _characters(points: str) -> str:
    return "".join(chr(int(point, 16)) for point in points.split("-"))


@cache
def _emoji() -> dict[str, dict[str, str]]:
    """Each name's code points, by skin tone as Slack numbers them: "", "4" or "2-6"."""
    # It reads its whole table as it is imported.
    from emoji_data_python import emoji_data

    table = {name: {"": points} for name, points in _NEWEST.items()}
    for emoji in emoji_data:
        by_tone = {"": emoji.unified}
        for modifiers, toned in emoji.skin_variations.items():
            tones = [str(int(each, 16) - _LIGHTEST + 2) for each in modifiers.split("-")]
            by_tone["-".join(tones)] = by_tone["-".join(dict.fromkeys(tones))] = toned.unified
        table |= dict.fromkeys(emoji.short_names, by_tone)
    return table
