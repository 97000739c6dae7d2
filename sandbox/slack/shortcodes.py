"""Emoji under the names by which Slack writes them."""

import re
import unicodedata
from functools import cache

import emoji

from sandbox.slack.protocol import Json

_SKIN_TONES = {chr(0x1F3FB + step): 2 + step for step in range(5)}
_FLAG_LETTERS = {chr(0x1F1E6 + step): chr(ord("a") + step) for step in range(26)}
# Slack's names are mostly GitHub's, which the emoji package has, or else Unicode's. These are not.
_SLACK_NAMES = {
    "👍": "+1", "👎": "-1", "👊": "facepunch", "📧": "e-mail", "🙆": "ok_woman", "🖖": "spock-hand",
    "🥰": "smiling_face_with_3_hearts", "🎖": "medal", "🍳": "fried_egg", "🌪": "tornado",
    "🤵": "person_in_tuxedo", "🇨🇶": "flag-sark", "🏳‍🌈": "rainbow-flag",
    "👩‍💻": "female-technologist", "👨‍💻": "male-technologist",
}  # fmt: skip
_BY_UNICODES_NAME = "🍊🐞👰👱👳💁💂📡🔟🙍🙎☔⛄🎞🎟🏋🏌🏔🏖🕴🖇🗳🛍🛰☂☃⛱⛹🏅📸🖕🙄🛌🛫🤔🤘🧀❣"
_BY_UNICODES_NAME += "🟠🟡🟢🟣🟤🟥🟦🟧🟨🟩🟪🟫🧉🩱🩲🪀"
# Better sent as it was typed than under a name that Slack does not use.
_UNNAMED = "🌤🌥🌦🌧🌨🌩🍽⏮⏏🚱🥿⚧🩻"
_UNNAMED_SEQUENCES = ("\u200d", "\U000e007f", "*\u20e3")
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
    bare = character.replace("\ufe0f", "")
    if bare in _SLACK_NAMES:
        return [_SLACK_NAMES[bare]]
    if len(character) == 2 and all(part in _FLAG_LETTERS for part in character):
        return ["flag-" + "".join(_FLAG_LETTERS[part] for part in character)]
    known = emoji.EMOJI_DATA.get(character)
    if not known or bare in _UNNAMED or any(part in bare for part in _UNNAMED_SEQUENCES):
        return []
    if len(bare) == 1 and (bare in _BY_UNICODES_NAME or 3 <= known["E"] <= 5):
        return [unicodedata.name(bare).lower().replace(" ", "_")]
    return [
        code.strip(":") for code in [*known.get("alias", ()), known["en"]] if _NAME.fullmatch(code)
    ]
