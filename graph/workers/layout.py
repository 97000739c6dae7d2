"""How a creator lays out a post that has more than its text, and how that is read back."""

import re

from copydesk.networks import Network
from copydesk.text.extras import Extra, Extras
from copydesk.text.wording import listed

GUIDES: dict[Extra, str] = {"slides": "carousel", "script": "video", "first comment": "comment"}

_NAMES = "first comment|slide ?\\d+|script|preview text|caption"
_HEADING = re.compile(rf"^[#* ]*={{2,}} *({_NAMES}) *={{2,}}[* ]*$", re.I | re.M)
# What a model may give in its place. It counts only where a piece was asked for.
_LABEL = re.compile(rf"^[#*= ]*({_NAMES})[*= ]*(?:[:：][* ]*|$)", re.I | re.M)
_LAYOUTS = {
    "slides": "each slide under its own line, === Slide 1 === and so on",
    "script": "the script under a line === Script ===",
    "first comment": "the first comment under a line === First comment ===",
    "preview": "the preview text under a line === Preview text ===",
}


def layout_for(wanted: tuple[Extra, ...], network: Network, *, is_a_rewrite: bool) -> str:
    """Empty for a post that is only its text."""
    pieces = [_LAYOUTS[kind] for kind in [*wanted, *["preview"] * network.needs_preview]]
    if not pieces:
        return ""
    first = "The post's own text" if network.is_social else "The subject line and the body"
    to_drop = " To remove a piece, leave its line with nothing under it." * is_a_rewrite
    return f"{first} first, with no heading. Then {listed(pieces)}.{to_drop}"


def taken_apart(reply: str, known: Extras, *, expects_pieces: bool) -> tuple[str, Extras]:
    """The post's text, and its pieces. One that the reply does not mention stays as `known`."""
    mark = _LABEL if expects_pieces and not _HEADING.search(reply) else _HEADING
    text, *rest = mark.split(reply)
    found: dict[str, list[str]] = {"caption": [text.strip()]}
    for name, words in zip(rest[::2], rest[1::2], strict=True):
        bare = re.sub(r"\A\s*-{3,}\s*\n|(?:\A|\n)\s*-{3,}\s*\Z", "", words).strip()
        found.setdefault(name.lower().rstrip("0123456789 "), []).append(bare)

    def piece(name: str, otherwise: str) -> str:
        return "\n\n".join(filter(None, found.get(name, [otherwise])))

    return piece("caption", ""), Extras(
        preview=piece("preview text", known.preview),
        slides=tuple(filter(None, found.get("slide", known.slides))),
        script=piece("script", known.script),
        comment=piece("first comment", known.comment),
    )
