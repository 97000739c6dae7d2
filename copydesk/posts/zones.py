"""The clock that a team keeps, for a brand that has not named one."""

from collections.abc import Sequence
from statistics import mode

from copydesk.networks import NETWORKS
from copydesk.posts.post import Post


def team_zone(posts: Sequence[Post]) -> str:
    """That of most posts. One that is only in its network's zone says little of the team's."""
    at_home = [post for post in posts if post.zone != NETWORKS[post.network].zone]
    return mode([post.zone for post in at_home or posts] or ["UTC"])
