"""The cases file: one JSON object a line."""

from datetime import datetime
from typing import Annotated, Literal, Self, get_args
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    NaiveDatetime,
    StringConstraints,
    field_validator,
    model_validator,
)

from copydesk.networks import NETWORKS

Start = Literal["new", "plan", "stopped", "drafts", "approved", "due", "series"]
Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)
STOP_EVERYTHING = "stop everything"
ZONE = ZoneInfo("Europe/London")
_POSTS_AT_THE_START = {"stopped": 2, "drafts": 4, "approved": 4, "due": 4}
_REPLIES = {"nothing", "answer_only", "asks"}
_TAKE_BACK = {"restores", "unskips", "releases", "resume"}


def _known_network(name: str) -> str:
    if name not in NETWORKS:
        raise ValueError(f"{name!r} is not one of {', '.join(NETWORKS)}")
    return name


def _day_or_minute(text: str) -> str:
    # Instants are compared as text, so only one spelling will do.
    if text not in (f"{(at := datetime.fromisoformat(text)):%Y-%m-%d %H:%M}", f"{at:%Y-%m-%d}"):
        raise ValueError("write a time as 2027-01-26 09:00, or a day as 2027-01-26")
    return text


Network = Annotated[str, AfterValidator(_known_network)]
When = Annotated[str, AfterValidator(_day_or_minute)]
Words = Annotated[str, StringConstraints(pattern=r"\S")]
Number = Annotated[int, Field(ge=1)]
Numbers = tuple[Number, ...]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class WantedPost(_Strict):
    network: Network | None = None
    at: When | None = None


class NewPosts(_Strict):
    """What is left out may be anything."""

    count: int = Field(ge=0)
    networks: tuple[Network, ...] = ()
    weekdays: tuple[Weekday, ...] = ()
    hour: int | None = Field(None, ge=0, le=23)
    posts: tuple[WantedPost, ...] = ()
    words: Words | None = None

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        if max(len(self.posts), len(self.networks)) > self.count:
            raise ValueError(f"lists more posts or networks than its count of {self.count}")
        return self


class Expect(_Strict):
    """Everything that should happen. Whatever is left out must stay as it was."""

    plan: NewPosts | None = None
    adds: NewPosts | None = None
    rewrites: Numbers = ()
    restores: Numbers = ()
    moves: dict[Number, When | None] = Field(default_factory=dict)
    skips: Numbers = ()
    unskips: Numbers = ()
    holds: Numbers = ()
    releases: Numbers = ()
    assigns: dict[Number, Words] = Field(default_factory=dict)
    # Each with its link, or "" for any.
    posted: dict[Number, str] = Field(default_factory=dict)
    # Words in the description of a series, or of a report's days, as `state.py` writes them.
    series: Words | None = None
    reports: Words | None = None
    ends_weekly_report: bool = False
    pause: bool = False
    resume: bool = False
    remembers: bool | Words = False
    forgets: Words | None = None
    # 0 is the other campaign's post.
    lists: tuple[Annotated[int, Field(ge=0)], ...] = ()
    exports: Words | None = None
    answer_only: bool = False
    asks: bool = False
    nothing: bool = False

    @field_validator("moves", mode="before")
    @classmethod
    def _to_any_time(cls, moves: object) -> object:
        return dict.fromkeys(map(str, moves)) if isinstance(moves, list) else moves

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if not self.effects:
            raise ValueError('names no effect. For none, write {"nothing": true}')
        if len(self.effects) > 1 and (alone := _REPLIES.intersection(self.effects)):
            raise ValueError(f"{min(alone)} cannot be combined with another effect")
        if self.plan and self.adds:
            raise ValueError("give all the new posts under either plan or adds")
        return self

    @property
    def effects(self) -> list[str]:
        return [name for name, value in self if value]

    @property
    def new_posts(self) -> NewPosts | None:
        return self.plan or self.adds

    @property
    def post_numbers(self) -> set[int]:
        return {number for _, value in self if isinstance(value, tuple | dict) for number in value}

    @property
    def has_instants(self) -> bool:
        wanted = self.new_posts.posts if self.new_posts else ()
        return any(self.moves.values()) or any(post.at for post in wanted)


class Message(_Strict):
    text: Words
    # Each file's name and its text.
    files: dict[Words, str] = Field(default_factory=dict)
    # Said by a colleague in the thread, and not to the bot.
    aside: bool = False
    # Without it, the message is judged together with the next one that has it.
    expect: Expect | None = None


class Case(Message):
    state: Start
    expect: Expect
    means: str = ""
    language: str = ""
    before: tuple[Message, ...] = ()
    kit: tuple[Words, ...] = ()
    dm: bool = False
    now: NaiveDatetime | None = None
    zone: ZoneInfo = ZONE

    @field_validator("before", mode="before")
    @classmethod
    def _may_be_only_text(cls, messages: object) -> object:
        if not isinstance(messages, list):
            return messages
        return [{"text": said} if isinstance(said, str) else said for said in messages]

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if (self.now or self.zone.key != ZONE.key) and self.state != "new":
            raise ValueError("only the state new can have its own now or zone")
        if self.dm and any(message.aside for message in self.messages):
            raise ValueError("a DM has no colleague to say an aside")
        if self.before:
            return self
        highest = max(self.expect.post_numbers, default=0)
        if highest > _POSTS_AT_THE_START.get(self.state, 0):
            raise ValueError(f"the state {self.state} has no post {highest}")
        if undoing := _TAKE_BACK.intersection(self.expect.effects):
            raise ValueError(f"{min(undoing)} needs an earlier message, under before")
        if (words := self.expect.forgets) and words.casefold() not in " ".join(self.kit).casefold():
            raise ValueError(f"no entry under kit has {words!r} to forget")
        return self

    @property
    def messages(self) -> tuple[Message, ...]:
        return (*self.before, self)

    @property
    def groups(self) -> list[str]:
        """The rows of the report that it counts in."""
        first, *others = self.expect.effects
        belongs = {
            "several at once" if others else first: first != "pause" or others,
            STOP_EVERYTHING: self.expect.pause,
            "follow-ups": self.before,
            "exact instants": self.expect.has_instants,
            self.language: self.language,
        }
        return [name for name, is_in in belongs.items() if is_in]
