"""Words that go with a post but not in its text: slides, a script, a first comment, a preview."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self, get_args

# Those that a person asks for. An email has its preview text unasked.
Extra = Literal["slides", "script", "first comment"]

PART_BREAK = "\n\n---\n\n"

_CLOCK, _SECONDS = r"\d{1,2}:\d\d", r"\d{1,3}(?:\.\d)?"
_TIMECODE = rf"[\[(]?(?:{_CLOCK}(?: ?[-–—] ?{_CLOCK})?|{_SECONDS}s? ?[-–—] ?{_SECONDS} ?s)[\])]?"
_SHOT, _LABEL = r"shot ?[:：].*", r"(?:say|on screen) ?[:：]"
# Only marked lines are directions for filming. Any other words count as published.
_FOR_THE_CREW = {
    "slide": re.compile(rf"^ *{_SHOT}", re.I | re.M),
    "script": re.compile(
        rf"^ *(?:{_TIMECODE}[ :|]*)?(?:{_SHOT}|{_LABEL})|^ *{_TIMECODE}[ :]*$", re.I | re.M
    ),
}


class Piece(NamedTuple):
    kind: Literal["preview text", "slide", "script", "first comment"]
    text: str
    number: int = 0

    @property
    def published(self) -> str:
        """What its audience reads or hears. Spaces stand for the rest, so each word stays put."""
        rest = _FOR_THE_CREW.get(self.kind)
        return rest.sub(lambda found: " " * len(found[0]), self.text) if rest else self.text

    @property
    def name(self) -> str:
        return f"{self.kind} {self.number}" if self.number else f"the {self.kind}"

    @property
    def heading(self) -> str:
        return self.name.removeprefix("the ").capitalize()


# Not a `Value`: loading Pydantic and the store would double the time of `copydesk check`.
@dataclass(frozen=True)
class Extras:
    preview: str = ""
    slides: tuple[str, ...] = ()
    script: str = ""
    comment: str = ""

    @property
    def pieces(self) -> list[Piece]:
        pieces = [
            Piece("preview text", self.preview),
            *(Piece("slide", text, n) for n, text in enumerate(self.slides, 1)),
            Piece("script", self.script),
            Piece("first comment", self.comment),
        ]
        return [piece for piece in pieces if piece.text]

    @property
    def kinds(self) -> tuple[Extra, ...]:
        held = (self.slides, self.script, self.comment)
        return tuple(kind for kind, words in zip(get_args(Extra), held, strict=True) if words)

    def without(self, kinds: Sequence[Extra]) -> Self:
        return replace(
            self,
            slides=() if "slides" in kinds else self.slides,
            script="" if "script" in kinds else self.script,
            comment="" if "first comment" in kinds else self.comment,
        )


def parts_of(text: str) -> list[str]:
    """A line of three dashes ends each part of a thread, and each slide."""
    return [part.strip() for part in re.split(r"(?m)^ *-{3,} *$", text) if part.strip()]


def changed_kinds(
    kinds: Iterable[Extra], add: Iterable[Extra] = (), drop: Sequence[Extra] = ()
) -> tuple[Extra, ...]:
    wanted = {*kinds, *add}
    return tuple(kind for kind in get_args(Extra) if kind in wanted and kind not in drop)
