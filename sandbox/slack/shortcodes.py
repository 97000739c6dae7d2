"""Emoji under the names by which Slack writes them."""

import re
from functools import cache

import emoji

from sandbox.slack.protocol import Json

_SKIN_TONES = {chr(0x1F3FB + step): 2 + step for step in range(5)}
_FLAG_LETTERS = {chr(0x1F1E6 + step): chr(ord("a") + step) for step in range(26)}
# The emoji package knows GitHub's names. Most are Slack's too; these common ones are not.
_SLACK_NAMES = {"👍": "+1", "👎": "-1", "🤔": "thinking_face", "🤖": "robot_face"}
_NAME = re.compile(r":[a-z0-9_+-]+:")


def element_for(character: str) -> Json:
    """An emoji's rich text element. One that has no name stays text."""
    tones = {_SKIN_TONES[part] for part in character if part in _SKIN_TONES}
    names = _names("".join(part for part in character if part not in _SKIN_TONES))
    if not names or len(tones) > 1:
        return {"type": "text", "text": character}
    points = "-".join(f"{ord(part):04x}" for part in character)
    element: Json = {"type": "emoji", "name": names[0], "unicode": points}
    return element | ({"skin_tone": tones.pop()} if tones else {})


def shortcode(element: Json) -> str:
    tone = f":skin-tone-{element['skin_tone']}:" if "skin_tone" in element else ""
    return f":{element['name']}:{tone}"


@cache
def characters_by_shortcode() -> dict[str, str]:
    found: dict[str, str] = {}
    # Fully qualified forms come first, since only they are sure to be drawn in colour.
    for character in sorted(emoji.EMOJI_DATA, key=lambda each: emoji.EMOJI_DATA[each]["status"]):
        if (element := element_for(character))["type"] == "emoji":
            for code in (shortcode(element), *(f":{name}:" for name in _names(character))):
                found.setdefault(code, character)
    return found


def _names(character: str) -> list[str]:
    if len(character) == 2 and all(part in _FLAG_LETTERS for part in character):
        return ["flag-" + "".join(_FLAG_LETTERS[part] for part in character)]
    known = emoji.EMOJI_DATA.get(character, {})
    codes = [*known.get("alias", ()), known.get("en", "")]
    names = [code.strip(":") for code in codes if _NAME.fullmatch(code)]
    return [_SLACK_NAMES[character], *names] if character in _SLACK_NAMES else names
