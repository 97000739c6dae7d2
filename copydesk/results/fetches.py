"""The queue of figures to get: from a post's service, or else from its owner."""

from datetime import datetime, timedelta
from typing import Self

from copydesk.networks import NETWORKS
from copydesk.posts.post import Post
from copydesk.results.measurements import Occasion
from copydesk.store import Record, Transaction

AFTER: dict[Occasion, timedelta] = {"day": timedelta(days=1), "week": timedelta(days=7)}


class Fetch(Record):
    """It is deleted when it is done. For the occasion "hand", the post's owner is asked."""

    table = "fetch"
    post: str
    owner: str
    occasion: Occasion
    at: datetime
    tries: int = 0
    # The lists that wait for it.
    views: tuple[str, ...] = ()

    @classmethod
    def of(cls, post: Post, occasion: Occasion, at: datetime) -> Self:
        id = fetch_id(post.id, occasion)
        return cls(id=id, post=post.id, owner=post.owner, occasion=occasion, at=at)

    def indexes(self) -> dict[str, float]:
        is_by_hand = self.occasion == "hand"
        names = ["due", f"ask:{self.owner}"] if is_by_hand else ["due"]
        return dict.fromkeys(names, self.at.timestamp())


def fetch_id(post_id: str, occasion: Occasion) -> str:
    return f"{post_id}:{occasion}"


def plan_fetches(tx: Transaction, post: Post, published_at: datetime) -> None:
    if not NETWORKS[post.network].is_social:
        return
    if post.route.via:
        for occasion, age in AFTER.items():
            tx.put(Fetch.of(post, occasion, published_at + age))
    else:
        tx.put(Fetch.of(post, "hand", published_at + AFTER["week"]))
