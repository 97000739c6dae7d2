"""The API's JSON. It is apart from the records, so that they can change while it holds still."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, AliasPath, BaseModel, ConfigDict, Field

from copydesk.campaigns.campaign import MAX_BRIEF_CHARACTERS
from copydesk.campaigns.plans import Outline, PlanState
from copydesk.campaigns.steps import Finding, StepState
from copydesk.outbox.views import Shows
from copydesk.posts.post import State as PostState
from copydesk.results.measurements import Occasion
from copydesk.store import Value
from copydesk.text.wording import well_formed


def _has_words(text: str) -> str:
    if not (text := well_formed(text).strip()):
        raise ValueError("must not be empty")
    return text


Words = Annotated[str, Field(max_length=MAX_BRIEF_CHARACTERS), AfterValidator(_has_words)]
CardId = Annotated[str, Field(description="A later event with the same card replaces this one.")]
PreviewState = Literal["waiting", "applied", "cancelled", "outdated"]


class Say(Value):
    text: Words


class Start(Say):
    channel: str = Field(pattern="^[CG][A-Z0-9]{1,30}$", description="A Slack channel's id.")


class Decide(Value):
    version: int = Field(ge=1, strict=True, description="The version of the plan that was seen.")
    choice: Literal["approve", "cancel", "change"]
    text: Words | None = Field(None, description="What to change. Only with `change`.")


class DecidePreview(Value):
    card: str = Field(pattern=r"^[A-Za-z0-9_:.]{1,255}$", description="The preview's.")
    choice: Literal["apply", "cancel"]


class Shown(BaseModel):
    """Takes from a record only the fields that it names."""

    model_config = ConfigDict(from_attributes=True)


class Accepted(Shown):
    campaign: str
    card: str = Field(description="The card that will carry the reply.")


class Plan(Shown):
    card: CardId
    version: int
    state: PlanState
    outline: Outline
    approved_by: str | None


class Campaign(Shown):
    id: str
    thread: str | None = Field(description="channel:ts. Null until Slack has the first message.")
    asker: str
    brand: str | None = Field(description="Its name. Null until the campaign has a thread.")
    busy: bool = Field(description="Whether a request waits or is being worked on.")
    tokens: int
    plan: Plan | None = Field(description="The latest version.")


class Problem(Shown):
    kind: str
    text: str
    message: str


class Figures(Shown):
    """Null is unknown, which is not zero."""

    impressions: int | None
    reach: int | None
    likes: int | None
    comments: int | None
    shares: int | None
    saves: int | None
    clicks: int | None


class Measurement(Shown):
    figures: Figures
    source: str = Field(description="A service's name, or that of the person who typed them in.")
    at: datetime
    occasion: Occasion


class Post(Shown):
    card: CardId
    id: str
    number: int
    version: int
    network: str
    account: str = Field(
        "", validation_alias=AliasPath("account", "name"), description="Empty if it has none."
    )
    title: str
    text: str
    preview: str = Field(validation_alias=AliasPath("extras", "preview"), description="An email's.")
    slides: list[str] = Field(validation_alias=AliasPath("extras", "slides"))
    script: str = Field(validation_alias=AliasPath("extras", "script"))
    first_comment: str = Field(validation_alias=AliasPath("extras", "comment"))
    at: datetime | None = Field(description="Null while its time counts from its approval.")
    timezone: str = Field(validation_alias="zone")
    state: PostState
    approved_by: str | None
    problems: list[Problem] = Field(validation_alias="open_problems")
    concerns: list[str]
    verification: Literal["off", "pending", "done", "failed"] = Field(
        "off",
        validation_alias=AliasPath("verification", "state"),
        description="While it is pending, the verifier may still add or lift problems.",
    )
    link: str = Field(validation_alias=AliasPath("live", "link"))
    measurements: list[Measurement] = Field(
        validation_alias=AliasPath("live", "measurements"), description="Oldest first."
    )
    results_note: str = Field(
        validation_alias=AliasPath("live", "results"), description="In a person's own words."
    )


class Posts(Shown):
    posts: list[Post]


class Move(Shown):
    post: str
    number: int
    before: datetime | None
    after: datetime
    dated_words: list[str] = Field(description="If it has any, it will need approval again.")


class Preview(Shown):
    card: str
    state: PreviewState
    heading: str
    lines: list[str] = Field([], description="What it would change, unless it is a move.")
    moves: list[Move] = []
    warning: str = ""


class Previews(Shown):
    previews: list[Preview]


class Step(Shown):
    role: str
    goal: str
    state: StepState
    live_text: str = Field(description="The end of what is being written now.")
    findings: list[Finding]
    error: str


class Progress(Shown):
    card: CardId
    version: int
    state: PlanState
    steps: list[Step]


class Message(Shown):
    card: CardId
    text: str = Field(description="Empty if the answer came as a card of its own.")
    live_text: str
    choices: list[str] = Field([], description="Answers to its question. Send one as a message.")


class Card(Shown):
    """Something that only Slack shows in full."""

    card: CardId
    shows: Shows


class Feed(Shown):
    url: str


class Error(Shown):
    error: str
    message: str


# An event is named after its shape, in lower case.
Event = Plan | Progress | Post | Message | Card
