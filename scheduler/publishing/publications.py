"""The record of one attempt to publish. It is stored before any call is made."""

from datetime import datetime
from typing import Self

from copydesk.posts.post import Draft, Post
from copydesk.store import Record
from scheduler.publishers.contract import Receipt


class Publication(Record):
    table = "publication"
    post: str
    network: str
    via: str
    connection: str
    # Whose account the connection reached when this began, if that was known.
    identity: str = ""
    approved: Draft
    started_at: datetime
    # When to work on it next. None: never again.
    next_at: datetime | None
    done: tuple[Receipt, ...] = ()

    # About the step that is next. While `tried_at` is set, that step may be live.
    tried_at: datetime | None = None
    sends: int = 0
    look_ups: int = 0
    queued: Receipt | None = None

    @classmethod
    def of(cls, post: Post, identity: str, now: datetime) -> Self:
        return cls(
            id=f"{post.id}:publication{post.version}",
            post=post.id,
            network=post.network,
            via=post.route.via,
            connection=post.route.connection,
            identity=identity,
            approved=post.approved_words,
            started_at=now,
            next_at=now,
        )

    def indexes(self) -> dict[str, float]:
        return {"open": self.next_at.timestamp()} if self.next_at else {}
