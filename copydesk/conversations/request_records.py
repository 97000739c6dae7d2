"""What is stored about a request for a later click: its preview, its undo, or its list of posts."""

from datetime import datetime
from typing import Literal, Self

from copydesk.access.members import Member
from copydesk.accounts.records import AccountRef
from copydesk.conversations.history import KEPT_FOR, Said
from copydesk.posts.post import Picture, Post
from copydesk.posts.values import Assignment, OnHold
from copydesk.requests import ListPosts, Request
from copydesk.store import Record, Value

# The index of lists whose posts are to have their figures fetched.
WANTS_FIGURES = "wants figures"


class Preview(Record):
    """A request that waits for one click. Its view has the same id."""

    table = "preview"
    thread: str
    request: Request
    said: Said
    # Earlier messages that its quotations may come from.
    own_words: tuple[str, ...]
    heading: str
    lines: tuple[str, ...]
    warning: str
    # What it would touch, as it was shown. If that differs at the click, nothing is done.
    seen: tuple[str, ...]
    applied_by: str | None = None
    dropped_by: str | None = None

    @property
    def result(self) -> str:
        return f"{self.id}:applied"

    def indexes(self) -> dict[str, float]:
        return {"expires": (self.said.at + KEPT_FOR).timestamp()}

    def decided(self, by: Member, *, is_applied: bool) -> Self:
        """It keeps only what its card shows, and nothing that the kit could be told to forget."""
        return self.but(
            applied_by=by.id if is_applied else None,
            dropped_by=None if is_applied else by.id,
            said=Said(by=self.said.by, at=self.said.at),
            own_words=(),
        )


class Before(Value):
    """The parts of a post that an undo puts back."""

    id: str
    hold: OnHold | None
    assignment: Assignment | None
    pictures: tuple[Picture, ...]
    results: str
    changes: int
    account: AccountRef | None = None
    link: str = ""

    @classmethod
    def of(cls, post: Post) -> "Before":
        return cls(
            id=post.id,
            account=post.account,
            hold=post.hold,
            assignment=post.assignment,
            pictures=post.pictures,
            results=post.live.results,
            link=post.live.link,
            changes=len(post.history),
        )


Did = Literal[
    "work", "preview", "move", "skip", "unskip", "hold", "release", "assign", "attach",
    "results", "teach", "pause", "stop", "finish", "account", "series", "link",
]  # fmt: skip


class Done(Record):
    """How to take a request back. It has the id of the request's reply."""

    table = "done"
    thread: str
    by: str
    at: datetime
    did: Did
    posts: tuple[Before, ...] = ()
    # A plan or a pause.
    keys: tuple[str, ...] = ()
    is_undone: bool = False

    def indexes(self) -> dict[str, float]:
        return {"expires": (self.at + KEPT_FOR).timestamp()}


class Listing(Record):
    """A list of posts, which is worked out whenever it is shown. Its view has the same id."""

    table = "listing"
    thread: str
    by: Member
    request: ListPosts
    since: datetime | None
    until: datetime | None
    page: int = 0
    wants_figures: bool = False

    def indexes(self) -> dict[str, float]:
        return {WANTS_FIGURES: 0} if self.wants_figures else {}
