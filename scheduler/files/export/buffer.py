"""Buffer's bulk upload. Buffer publishes each cell as it is, so only approved words go in."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from copydesk.errors import Refused
from copydesk.networks import NETWORKS, SOCIAL
from copydesk.posts.post import Post
from copydesk.text.wording import counted, listed
from scheduler.files.own_csv import could_run

HEADER = ("Text", "Image URL", "Tags", "Posting Time")
MAX_ROWS = 100
# An apostrophe would be published. This stops a formula too, and readers cannot see it.
WORD_JOINER = "\u2060"


class Upload(NamedTuple):
    rows: list[tuple[str, ...]]
    notes: list[str]


def upload(posts: Sequence[Post], now: datetime) -> Upload:
    approved = [post for post in posts if post.state == "scheduled" and not post.hold]
    coming = [(post.at, post) for post in approved if post.at and post.at > now]
    if len(names := sorted({post.where for _, post in coming if post.network in SOCIAL})) > 1:
        raise Refused(
            f"Buffer takes one account a file, and these posts are for {listed(names)}. "
            "Please choose one."
        )
    fit, notes = [], []
    for at, post in sorted(coming, key=lambda pair: pair[0]):
        if reason := _obstacle(post):
            notes.append(f"The post of {post.when} is left out: {reason}.")
        else:
            fit.append((at, post))
    if not fit:
        raise Refused(" ".join(["No approved, scheduled post can go to Buffer.", *notes]))
    fit, later = fit[:MAX_ROWS], fit[MAX_ROWS:]
    if later:
        notes.append(
            f"Buffer takes {MAX_ROWS} rows, so this leaves out {counted(len(later), 'post')}, "
            f"from {later[0][1].when} on."
        )
    if any(post.pictures or post.shot for _, post in fit):
        notes.append("Pictures are not in the file. Please add them in Buffer.")
    # The file cannot name a zone, so all its times must share one.
    zone = ZoneInfo(fit[0][1].zone)
    notes.append(f"Times are in {zone.key}. Please check that the Buffer channel is too.")
    rows = [(_cell(post), "", "", f"{at.astimezone(zone):%Y-%m-%d %H:%M}") for at, post in fit]
    return Upload(list(rows), notes)


def _cell(post: Post) -> str:
    words = post.words.whole
    return WORD_JOINER + words if could_run(words) else words


def _obstacle(post: Post) -> str:
    if len(post.words.parts) > 1:
        return "Buffer's file cannot hold a thread"
    if post.network not in SOCIAL:
        return f"Buffer does not send the {NETWORKS[post.network].name.lower()}"
    if post.extras.kinds:
        return f"Buffer's file cannot hold its {listed(post.extras.kinds)}"
    network, cell = NETWORKS[post.network], _cell(post)
    if cell != post.words.whole and network.length(cell) > post.limit:
        return "it starts like a formula, and has no room for the character that prevents that"
    return ""
