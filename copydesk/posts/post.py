"""The record of a post, and the indexes that list it."""

from datetime import datetime
from typing import Literal, Self

from copydesk.accounts.records import AccountRef, named, place_of
from copydesk.calendar.slots import after_approval, local_time
from copydesk.checks import Copy, Problem
from copydesk.checks.findings import Finding
from copydesk.checks.verification import Verification
from copydesk.conversations.places import channel_of
from copydesk.networks import NETWORKS
from copydesk.posts.values import (
    Approval,
    Assignment,
    Checks,
    Delivery,
    KitMarks,
    Learning,
    Live,
    OnHold,
    Route,
)
from copydesk.store import Record, Value
from copydesk.text.extras import Extras

State = Literal["draft", "scheduled", "due", "posted", "skipped", "missed", "unknown"]
Action = Literal[
    "edited", "rewritten", "restored", "illustrated",
    "overrode", "approved", "moved", "snoozed", "posted", "skipped",
    "assigned", "missed", "paused", "held", "released", "unskipped", "redirected",
]  # fmt: skip

# The index of drafts whose card does not show all of their pictures.
PICTURE_UNSEEN = "picture unseen"
TO_VERIFY = "to verify"
UNLISTED = "unlisted"
_BOX, _BOXES = 3000, 25
_UNSEEN = Problem(
    "picture",
    "Slack has not shown its picture yet. I keep trying. To replace or remove it, choose Picture.",
)
_NO_ACCOUNT = Problem("account", "Its account was removed. To give it another, choose Account.")


class Change(Value):
    """A line of the audit trail. One that replaced words keeps them."""

    action: Action
    # Empty when it was Copydesk itself.
    by: str
    at: datetime
    text_before: str = ""
    title_before: str = ""
    extras_before: Extras = Extras()
    # None in a change from format 1, when a rewrite could not alter it.
    was_a_thread: bool | None = None
    # Whether the post had begun as a person's own words.
    was_given: bool = False
    note: str = ""


class Picture(Value):
    file: str
    alt: str
    # Its width and height. None for one from format 1.
    size: tuple[int, int] | None = None


class Draft(Value):
    """What a creator hands in."""

    text: str
    title: str = ""
    is_thread: bool = False
    extras: Extras = Extras()
    gloss: str = ""
    # The picture to make, and its alt text.
    shot: str = ""
    alt: str = ""
    pictures: tuple[Picture, ...] = ()
    advice: tuple[str, ...] = ()
    # Sensitive content, or the objection of a team's own reviewer: a person should look first.
    concerns: tuple[str, ...] = ()
    # None if the verifier is off. It holds for as long as the words and their sources do.
    verification: Verification | None = None

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.verification.findings if self.verification else ()

    @property
    def awaits_verification(self) -> bool:
        return self.verification is not None and self.verification.state == "pending"

    @property
    def words(self) -> Copy:
        alts = tuple(picture.alt for picture in self.pictures) or (self.alt,) * bool(self.shot)
        has_media = bool(self.pictures or self.shot or self.extras.slides or self.extras.script)
        return Copy(self.text, self.title, self.is_thread, has_media, alts, self.extras)

    @property
    def needs_a_file(self) -> bool:
        """Whether it is too long to be copied out of Slack in one piece, or a few."""
        texts = [*self.words.parts, *(piece.text for piece in self.extras.pieces)]
        return len(texts) > _BOXES or any(len(text) > _BOX for text in texts)

    @property
    def as_given(self) -> str:
        """The brief of words that a person wrote out."""
        return "\n".join([self.text, *(piece.text for piece in self.extras.pieces)])


class Post(Record, Draft):
    table = "post"
    thread: str
    number: int
    # Who asked for it.
    owner: str
    network: str
    # None if its brand has no account on that network.
    account: AccountRef | None = None
    # Names that its request gave, and that no account had.
    unknown_accounts: tuple[str, ...] = ()
    # Empty while an imported post waits for its card. It then joins a batch, which has a calendar.
    card: str
    plan: str | None = None
    batch: str | None = None
    # What was asked of this post, beyond its plan's brief.
    brief: str = ""
    angle: str = ""
    word_for_word: bool = False
    # Each link that was given the brand's tracking parameters, with what it was before.
    tracked_links: tuple[tuple[str, str], ...] = ()

    zone: str
    # A post has a time, or else a wait that becomes a time when it is approved.
    at: datetime | None = None
    minutes_after_approval: int | None = None
    # Its time before a snooze or the like. Only a move changes the plan.
    planned_at: datetime | None = None

    state: State = "draft"
    # Buttons carry the version that they showed. New words, media or time make a new one.
    version: int = 1
    text_version: int = 1
    history: tuple[Change, ...] = ()
    # The turn whose rewrite is awaited. Anything that a person decides meanwhile cancels it.
    rewriting: str | None = None
    # The files that its card shows. Nobody can approve a picture that they could not see.
    shown_pictures: tuple[str, ...] = ()
    # The marked claims that an approver vouched for.
    overridden: tuple[str, ...] = ()

    # None until these words are checked, which saving the post does.
    checks: Checks | None = None
    approval: Approval | None = None
    hold: OnHold | None = None
    assignment: Assignment | None = None
    route: Route = Route()
    delivery: Delivery = Delivery()
    live: Live = Live()
    kit_marks: KitMarks = KitMarks()
    learning: Learning = Learning()

    def with_delivery(self, **changes: object) -> Self:
        return self.but(delivery=self.delivery.but(**changes))

    def with_live(self, **changes: object) -> Self:
        return self.but(live=self.live.but(**changes))

    def with_kit_marks(self, **changes: object) -> Self:
        return self.but(kit_marks=self.kit_marks.but(**changes))

    def with_lesson(self, lesson: str | None) -> Self:
        return self.but(learning=self.learning.but(lesson=lesson))

    def indexes(self) -> dict[str, float]:
        names = ["all", self.state, f"channel:{channel_of(self.thread)}"]
        names += [f"all on:{self.network}", f"{self.state} on:{self.network}"]
        if not self.is_closed:
            names += ["unfinished"] + [UNLISTED] * (not self.kit_marks.is_listed)
        if self.card and not (self.is_closed or self.delivery.publication):
            names += ["open"]
        if self.state in ("draft", "missed") and not self.card:
            names += [f"without a card:{self.thread}"]
        if self.at and self.state not in ("skipped", "missed"):
            names += [f"booked:{self.network}"]
        if self.card and self.state in ("draft", "missed", "unknown"):
            names += [f"waits for:{self.owner}"]
        if self.card and self.state == "draft":
            names += ["waits for approval"]
            names += [f"waits for:{self.own_approver}"] * bool(self.own_approver)
        if self.delivery.reminder or self.state == "unknown":
            names += [f"waits for:{self.poster}"]
        if self.card and self.state in ("draft", "missed") and self.unseen_pictures:
            names += [PICTURE_UNSEEN]
        scores = dict.fromkeys(names, self.at.timestamp() if self.at else 0.0)
        scores[f"thread:{self.thread}"] = self.number
        if self.calendar:
            scores[f"calendar:{self.calendar}"] = self.number
        if self.alarm:
            scores["alarm"] = self.alarm.timestamp()
        if self.verification and self.verification.due is not None and self.state != "skipped":
            scores[TO_VERIFY] = self.verification.due
        return scores

    @property
    def alarm(self) -> datetime | None:
        """When a timer should next look at it."""
        ends = self.hold.until if self.hold and not self.is_closed else None
        return min(filter(None, [self._own_alarm, ends]), default=None)

    @property
    def _own_alarm(self) -> datetime | None:
        if self.state in ("due", "unknown"):
            return self.delivery.chase_at
        if self.state not in ("draft", "scheduled") or not (self.at and self.thread):
            return None
        is_unready = (self.state == "draft" or self.lacks_media) and not self.hold
        return (
            min(self.delivery.warn_at, self.at) if self.delivery.warn_at and is_unready else self.at
        )

    @property
    def name(self) -> str:
        return f"Post {self.number} on {self.where}"

    @property
    def where(self) -> str:
        return named(self.network, self.account)

    @property
    def place(self) -> str:
        return place_of(self.network, self.account)

    @property
    def own_approver(self) -> str:
        """If its account has one, nobody else approves it."""
        return self.account.approver if self.account else ""

    @property
    def approved_by(self) -> str | None:
        return self.approval.by if self.approval else None

    @property
    def is_outdated(self) -> bool:
        return self.approval is not None and self.approval.is_outdated

    @property
    def problems(self) -> tuple[Problem, ...]:
        return self.checks.problems if self.checks else ()

    @property
    def limit(self) -> int:
        """The most characters that a part may have. The brand kit can set it."""
        return self.checks.limit if self.checks else NETWORKS[self.network].limit

    @property
    def assignee(self) -> str | None:
        return self.assignment.to if self.assignment else None

    @property
    def poster(self) -> str:
        """Who gets its reminder."""
        return self.assignee or (self.account and self.account.poster) or self.owner

    @property
    def decider(self) -> str:
        """Who may move or skip it once it is approved, besides its owner and the approvers."""
        return self.poster if self.assignment and self.assignment.decides else self.owner

    @property
    def calendar(self) -> str | None:
        return self.plan or self.batch

    @property
    def lacks_media(self) -> bool:
        if self.extras.slides or self.extras.script:
            # A video is never attached, so nobody can be told that it is missing.
            return len(self.pictures) < len(self.extras.slides)
        return not self.pictures and (bool(self.shot) or NETWORKS[self.network].needs_media)

    @property
    def part_in_doubt(self) -> int:
        """The part or comment that may or may not be live. 0 unless each is sent alone."""
        by_parts = self.route.via == NETWORKS[self.network].name and self.words.messages[1:]
        return self.live.parts + 1 if by_parts and self.state == "unknown" else 0

    @property
    def approved_words(self) -> Draft:
        approved = {"text", "title", "is_thread", "extras", "shot", "pictures"}
        return Draft(**self.model_dump(include=approved))

    @property
    def unseen_pictures(self) -> list[Picture]:
        """None once it is approved: Slack's later trouble with a picture holds nothing up."""
        return [p for p in self.pictures if not (self.approved_by or p.file in self.shown_pictures)]

    @property
    def open_problems(self) -> list[Problem]:
        found = [*self.problems, *[_UNSEEN] * bool(self.unseen_pictures)]
        found += [_NO_ACCOUNT] * bool(self.account and self.account.is_removed)
        return [p for p in found if not (p.can_be_overridden and p.text in self.overridden)]

    @property
    def when(self) -> str:
        if self.at is None:
            return after_approval(self.minutes_after_approval or 0)
        return local_time(self.at, self.zone)

    @property
    def is_closed(self) -> bool:
        return self.state in ("posted", "skipped")

    @property
    def is_imported(self) -> bool:
        return bool(self.batch) or not self.card

    @property
    def needs_a_new_time(self) -> bool:
        """Approved, but its time passed before it could go out."""
        return self.state == "missed" and self.approved_by is not None

    @property
    def takes_typed_figures(self) -> bool:
        """Only where no service can be counted on."""
        is_fetched = self.route.via and not (self.live.trouble or self.live.measured("hand"))
        return self.state == "posted" and NETWORKS[self.network].is_social and not is_fetched

    def has_passed(self, now: datetime) -> bool:
        return self.at is not None and self.at < now

    def is_ready(self, now: datetime) -> bool:
        """Whether `Approve all` may take it."""
        # Imported rows with no date would all go out at once.
        waiting = self.state == "draft" and not (self.rewriting or (self.batch and not self.at))
        is_in_doubt = self.open_problems or self.concerns or self.awaits_verification
        return waiting and not self.has_passed(now) and not is_in_doubt
