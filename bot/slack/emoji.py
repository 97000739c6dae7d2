"""Slack sends an emoji as its :shortcode:, which no network would turn back."""

import re
from collections.abc import Iterator
from functools import cache
from html import escape
from typing import Any

import regex

from copydesk.text.wording import well_formed

# A lookahead, because the colon that ends a word or a time may start an emoji.
_SHORTCODE = re.compile(r"(?=:([a-z0-9_+-]{1,100}):(?::skin-tone-([2-6](?:-[2-6])?):)?())")
_IN_A_LINK = re.compile(r"://\S*$")
_CODE = re.compile(r"(?s:```.+?```)|`[^`\n]+`")
# Scripts without spaces put every emoji straight after a letter.
_ENDS_A_WORD = regex.compile(r"(?![\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー])[\p{L}\p{N}]")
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


def with_emoji(text: str, *, edited_from: str = "") -> str:
    """As Slack draws it: not in code, and not straight after a letter or digit, as in 1:100:.

    A form has no blocks to tell new🚀 from Note:key:, but it knows which emoji it was opened with.
    A name that is not in Slack's own set stays, for the checks to mark.
    """
    text, pieces, done = well_formed(text), [], 0
    code = {at for span in _CODE.finditer(text) for at in range(*span.span())}
    for found in _SHORTCODE.finditer(text):
        start, end = found.start(), found.start(3)
        if start < done or not (known := _emoji().get(found[1])):
            continue
        before, after = text[max(done, start - 2000) : start], text[end : end + 1]
        if re.match(r"[A-Za-z0-9/]", after) and _IN_A_LINK.search(before):
            continue
        emoji = _in_tone(known, found[2] or "")
        may_be_words = _ENDS_A_WORD.match(before[-1:]) and not ("_" in found[1] or found[2])
        was_there = emoji in edited_from and f"{before[-1:]}{text[start:end]}" not in edited_from
        if was_there or not (may_be_words or start in code):
            pieces += [text[done:start], emoji]
            done = end
    return "".join(pieces) + text[done:]


def with_newer_emoji(text: str, blocks: object) -> str:
    """A message's blocks say which shortcodes are emoji, even one that Slack has just added."""
    pieces, done, reached = [], 0, 0
    for element in _elements(blocks):
        if element.get("type") != "emoji":
            # Word by word, because the text has formatting marks that the blocks have not.
            for word in escape(element.get("url") or element.get("text", ""), quote=False).split():
                if (at := text.find(word, reached)) >= 0:
                    reached = at + len(word)
            continue
        name, tone = element["name"], str(element.get("skin_tone") or "")
        shortcode = f":{name}:" + (f":skin-tone-{tone}:" if tone else "")
        if (at := text.find(shortcode, reached)) < 0:
            continue
        reached = at + len(shortcode)
        # A custom emoji has no code points.
        if name in _emoji() or element.get("unicode"):
            known = _emoji().get(name) or {tone: element["unicode"]}
            pieces += [text[done:at], _in_tone(known, tone)]
            done = reached
    return "".join(pieces) + text[done:]


def _elements(node: object) -> Iterator[dict[str, Any]]:
    if isinstance(node, list):
        for each in node:
            yield from _elements(each)
    elif isinstance(node, dict) and node.get("type") in ("text", "link", "emoji"):
        yield node
    elif isinstance(node, dict):
        yield from _elements(node.get("elements"))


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
