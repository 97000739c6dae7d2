"""What is stored about a request for a later click: its preview, its undo, or its list of posts."""

from datetime import datetime
from typing import Literal, Self

from copydesk.access.members import Member
from copydesk.accounts.records import AccountRef
from copydesk.conversations.history import KEPT_FOR, Said
from copydesk.posts.changes.common import why_not_open
from copydesk.posts.post import Picture, Post
from copydesk.posts.values import Assignment, OnHold
from copydesk.requests import Hold, ListPosts, MarkPosted, Release, Request, Skip, SteerSeries
from copydesk.store import Record, StoreReader, Value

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
    # The posts that it would change, and the version of their words. If these or its heading
    # differ at the click, nothing is done.
    posts: dict[str, int]
    applied_by: str | None = None
    dropped_by: str | None = None

    @property
    def result(self) -> str:
        return f"{self.id}:applied"

    @property
    def expires_at(self) -> datetime:
        return self.said.at + KEPT_FOR

    def indexes(self) -> dict[str, float]:
        return {"expires": self.expires_at.timestamp()}

    async def why_outdated(self, reader: StoreReader, now: datetime) -> str:
        """Empty if it was decided, or can still be applied."""
        if self.applied_by or self.dropped_by:
            return ""
        if self.expires_at <= now:
            return "This preview has expired."
        request = self.request
        is_about_a_hold = isinstance(request, Hold | Release) or (
            isinstance(request, SteerSeries) and request.to in ("hold", "resume")
        )
        alters_posts = not (is_about_a_hold or isinstance(request, Skip | MarkPosted))
        for id, text_version in self.posts.items():
            post = await reader.get(Post, id)
            if post.is_closed or (alters_posts and post.delivery.publication):
                return why_not_open(post)
            if post.text_version != text_version:
                return f"Post {post.number} has new words."
            if is_about_a_hold and not post.hold:
                return f"Post {post.number} is no longer on hold."
        return ""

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
