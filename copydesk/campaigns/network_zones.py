"""A network with one home country keeps that country's time, unless a zone was named."""

from datetime import datetime
from zoneinfo import ZoneInfo

from copydesk.calendar.post_times import times_of
from copydesk.calendar.slots import Timing, expand, instant
from copydesk.campaigns.plans import Outline, PlannedPost
from copydesk.networks import NETWORKS


def timing_in_network_zone(timing: Timing, network: str, now: datetime) -> Timing:
    """A time that has already passed there can only have been meant on the asker's clock."""
    there = timing.but(zone=NETWORKS[network].zone or timing.zone)
    return there if not timing.is_bounded or expand(there, 1, now) else timing


def outline_in_network_zones(outline: Outline, now: datetime) -> Outline:
    """Each post keeps its day and its time of day."""
    if not outline.zone_is_assumed:
        return outline
    posts = [_post_in_network_zone(post, now) for post in outline.posts]
    if posts == list(outline.posts):
        return outline
    posts = [post.but(at=at) for post, at in zip(posts, times_of(posts, now), strict=True)]
    zones = {(post.timing or outline.timing).zone for post in posts}
    timing = outline.timing.but(zone=zones.pop()) if len(zones) == 1 else outline.timing
    return outline.but(posts=posts, timing=timing)


def _post_in_network_zone(post: PlannedPost, now: datetime) -> PlannedPost:
    if not (post.at and post.timing and (zone := NETWORKS[post.network].zone)):
        return post
    local = post.at.astimezone(ZoneInfo(post.timing.zone))
    at = instant(local.date(), local.time(), zone)
    return post.but(at=at, timing=post.timing.but(zone=zone)) if at > now else post
