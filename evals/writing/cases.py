"""A brief with its kit, sources and countable wishes, and the posts that each side makes of it."""

from pathlib import Path
from typing import Annotated, Literal, Self
from zoneinfo import available_timezones

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from copydesk.kit.entries import MAX_ENTRY_CHARACTERS
from copydesk.requests import Network

Entries = list[Annotated[str, Field(min_length=1, max_length=MAX_ENTRY_CHARACTERS)]]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Kit(Strict):
    facts: Entries = []
    voice: Entries = []
    audience: Entries = []
    banned: Entries = []
    examples: Entries = []


class Wish(Strict):
    count: Literal["posts", "parts", "words", "characters", "hashtags", "emoji"] | None = None
    min: int | None = None
    max: int | None = None
    has: str = ""
    lacks: str = ""
    network: Network | None = None
    post: int | None = Field(None, ge=1)

    @model_validator(mode="after")
    def _can_be_missed(self) -> Self:
        if sum(map(bool, (self.count, self.has, self.lacks))) != 1:
            raise ValueError("needs one of count, has and lacks")
        if bool(self.count) != (bool(self.min) or self.max is not None):
            raise ValueError("count goes with min or max")
        if self.max is not None and (self.min or 0) > self.max:
            raise ValueError("min is more than max")
        return self

    def __str__(self) -> str:
        return self.model_dump_json(exclude_defaults=True)


class Case(Strict):
    name: str = Field(min_length=1)
    brief: str = Field(min_length=1)
    zone: str = "Europe/London"
    kit: Kit = Kit()
    sources: dict[str, str] = {}
    wishes: list[Wish] = []

    @field_validator("zone")
    @classmethod
    def _is_known(cls, zone: str) -> str:
        if zone not in available_timezones():
            raise ValueError("is not a time zone such as Europe/London")
        return zone

    @field_validator("sources")
    @classmethod
    def _are_text_files(cls, sources: dict[str, str]) -> dict[str, str]:
        if any(Path(name).suffix not in (".md", ".txt") for name in sources):
            raise ValueError("names must end in .md or .txt")
        return sources

    @property
    def material(self) -> str:
        """All that both sides are given, as the plain prompt and the judge read it."""
        kit = self.kit
        sections = {
            "Brand facts": "\n".join(kit.facts),
            "Brand voice": "\n".join(kit.voice),
            "Audience": "\n".join(kit.audience),
            "Banned words": ", ".join(kit.banned),
            "Posts that the brand likes": "\n\n".join(f"«{post}»" for post in kit.examples),
            **{f"Attached: {name}": f"«{text}»" for name, text in self.sources.items()},
            "Brief": self.brief,
        }
        return "\n\n".join(f"## {title}\n{text}" for title, text in sections.items() if text)


class Written(Strict):
    """A post, with nothing that tells which side wrote it."""

    network: str
    # YYYY-MM-DD, or empty.
    day: str = ""
    title: str = ""
    parts: list[str]

    @property
    def whole(self) -> str:
        return "\n".join(filter(None, [self.title, "\n\n---\n\n".join(self.parts)]))


class Pair(Strict):
    case: Case
    model: str
    copydesk: list[Written]
    plain: list[Written]
    # Copydesk's thread, to learn from a loss. No judge sees it.
    thread: list[str] = []
