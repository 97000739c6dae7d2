"""What posts can have in common: an hour, a format and a kind of angle."""

from datetime import datetime
from zoneinfo import ZoneInfo

from copydesk.campaigns.plans import PlannedPost
from copydesk.networks import NETWORKS
from copydesk.posts.post import Post
from copydesk.results.effects import Factor
from copydesk.store import Record

# Each with what its posts are called.
FORMATS = {
    "text": "plain text posts",
    "picture": "posts with a picture",
    # Not "threads", which at the start of a sentence reads as the network.
    "thread": "multi-part threads",
    "carousel": "carousels",
    "video": "videos",
}
ANGLES = {
    "news": "announcements",
    "offer": "offers",
    "how-to": "tips and how-tos",
    "story": "stories",
    "opinion": "opinions",
    "proof": "posts that give proof",
    "question": "questions to the reader",
}


class AngleLabel(Record):
    """The kind of a published post's angle, as a model labelled it. It has the post's id."""

    table = "angle_label"
    # Empty if none fits.
    kind: str


def hour_of(at: datetime, zone: str) -> str:
    return f"{at.astimezone(ZoneInfo(zone)):%H}:00"


def format_of(post: Post | PlannedPost) -> str:
    if isinstance(post, Post):
        script, slides = bool(post.extras.script), bool(post.extras.slides)
        is_thread, has_picture = len(post.words.parts) > 1, bool(post.pictures or post.shot)
    else:
        script, slides = "script" in post.extras, "slides" in post.extras
        is_thread, has_picture = post.is_thread, post.needs_picture
    network = NETWORKS[post.network]
    formats = {
        "video": script,
        "carousel": slides,
        "thread": is_thread and network.has_threads,
        "picture": has_picture or network.needs_media,
    }
    return next((format for format, is_it in formats.items() if is_it), "text")


def in_format(post: PlannedPost, format: str) -> PlannedPost:
    """Unchanged if it has a format of its own already, or its network lacks this one."""
    network = NETWORKS[post.network]
    if post.is_thread or post.needs_picture or {"slides", "script"} & {*post.extras}:
        return post
    changes: dict[str, dict[str, object]] = {
        "picture": {"needs_picture": True},
        "thread": {"is_thread": network.has_threads},
        "carousel": {"extras": ["slides", *post.extras]},
        "video": {"extras": ["script", *post.extras]},
    }
    return post.but(**changes.get(format, {})) if network.is_social else post


def posts_with(factor: Factor, trait: str) -> str:
    """Such as “threads”, for the middle of a sentence."""
    return f"posts at {trait}" if factor == "hour" else (FORMATS | ANGLES)[trait]
