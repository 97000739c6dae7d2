"""What is settled about a post before it has words. Every written post starts as an order."""

from datetime import date, datetime
from typing import Self

from copydesk.accounts.records import AccountRef
from copydesk.calendar.slots import Timing, expand, last_instant
from copydesk.campaigns.plans import Outline, PlannedPost
from copydesk.posts.post import Draft, Post
from copydesk.store import Value
from copydesk.text.extras import Extra


class Order(Value):
    thread: str
    owner: str
    network: str
    # None for the usual one on its network.
    account: AccountRef | None = None
    # Names that its request gave, and that no account had.
    unknown_accounts: tuple[str, ...] = ()
    timing: Timing
    # What was asked of it, beyond its plan's brief.
    brief: str = ""
    word_for_word: bool = False
    plan: str | None = None
    # A post with no plan gets its number and its time once it has words.
    number: int = 0
    at: datetime | None = None
    launch: date | None = None
    angle: str = ""
    direction: str = ""
    language: str = ""
    is_thread: bool = False
    extras: tuple[Extra, ...] = ()
    needs_picture: bool = False

    @classmethod
    def of(cls, planned: PlannedPost, outline: Outline, *, thread: str, owner: str) -> Self:
        return cls(
            thread=thread,
            owner=owner,
            timing=planned.timing or outline.timing,
            launch=outline.launch,
            direction=". ".join(filter(None, [planned.wish, planned.direction])),
            **planned.model_dump(exclude={"timing", "wish", "direction"}),
        )

    def time(self, now: datetime) -> datetime | None:
        """None if it goes out on approval."""
        if self.number or not (self.timing.names_days or self.timing.times):
            return self.at
        # If its time has passed since it was asked for, its card says so. We pick no other.
        return next(iter(expand(self.timing, 1, now)), last_instant(self.timing, now))

    def filled(self, draft: Draft, *, id: str, card: str, number: int, now: datetime) -> Post:
        at = self.time(now)
        return Post(
            id=id,
            card=card,
            number=number,
            account=self.account,
            unknown_accounts=self.unknown_accounts,
            zone=self.timing.zone,
            at=at,
            minutes_after_approval=None if at else self.timing.minutes_after_approval or 0,
            **self.model_dump(
                include={"thread", "owner", "network", "brief", "word_for_word", "plan", "angle"}
            ),
            **draft.model_dump(),
        )
