"""A post beside its facts, and the words in it that should be marked."""

import json
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, model_validator

from copydesk.checks import Problem

OWN_CASES = Path(__file__).with_name("posts.jsonl")
_SHEETS: dict[str, str] = json.loads(OWN_CASES.with_name("facts.json").read_text("utf-8"))


class Case(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    # The facts themselves, or the name of a sheet in facts.json.
    facts: str
    post: str
    # The words at fault, copied from the post. A clean post has none.
    flag: str | None
    kind: str | None = None
    language: str | None = None
    has_figure: bool | None = None
    # Neither changes the score.
    network: str | None = None
    note: str | None = None

    @model_validator(mode="after")
    def _flag_is_in_the_post(self) -> Self:
        if self.flag is not None and not (self.flag and self.flag in self.post):
            raise ValueError("flag should be words of the post, copied exactly, or null")
        return self

    @property
    def sheet(self) -> str:
        return _SHEETS.get(self.facts, self.facts)

    @property
    def groups(self) -> list[str]:
        side = "faults" if self.flag else "clean"
        figure = {True: "with a figure", False: "without a figure", None: None}[self.has_figure]
        finer = [self.kind, figure, self.language] if self.flag else [self.language]
        return [side, *(f"{side}: {name}" for name in finer if name)]

    def is_marked_by(self, problems: list[Problem]) -> bool:
        """A fault is caught only by a mark on its own words."""
        marks = [problem for problem in problems if problem.kind in ("claim", "placeholder")]
        if not self.flag:
            return bool(marks)
        places = [at for at in range(len(self.post)) if self.post.startswith(self.flag, at)]
        flags = [Problem("claim", "", self.flag, at) for at in places]
        return any(mark.overlaps(flag) for mark in marks for flag in flags)
