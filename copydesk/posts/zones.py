"""The clock that a team keeps, for a brand that has not named one."""

from collections import Counter
from collections.abc import Iterable

from copydesk.networks import NETWORKS
from copydesk.posts.post import Post


class ZoneTally:
    """Finds the zone of most posts without keeping them."""

    def __init__(self) -> None:
        self._at_home, self._others = Counter[str](), Counter[str]()

    def add(self, post: Post) -> None:
        """One that is only in its network's zone says little of the team's."""
        is_at_home = post.zone != NETWORKS[post.network].zone
        (self._at_home if is_at_home else self._others)[post.zone] += 1

    @property
    def zone(self) -> str:
        counts = self._at_home or self._others
        return max(counts, key=counts.__getitem__, default="UTC")


def team_zone(posts: Iterable[Post]) -> str:
    tally = ZoneTally()
    for post in posts:
        tally.add(post)
    return tally.zone
