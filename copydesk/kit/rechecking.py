"""What a change to a kit does to the posts that have not gone out."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from copydesk.calendar import save_post
from copydesk.checks import resting_on
from copydesk.checks.style import faults_of_style
from copydesk.claims import trace
from copydesk.grounds import brief_of, checked
from copydesk.kit.corrections import outdated_by, relies_on
from copydesk.kit.entries import Entry, texts
from copydesk.kit.records import WORKSPACE, Kit
from copydesk.networks import NETWORKS
from copydesk.outbox import Notice, tell
from copydesk.places import channel_of
from copydesk.post_changes import withdrawn
from copydesk.posts import Post
from copydesk.store import Reader, Transaction
from copydesk.wording import counted

REMARKS_SHOWN = 20


@dataclass
class Difference:
    added: list[Entry] = field(default_factory=list)
    removed: list[Entry] = field(default_factory=list)
    # Facts as (old, new). A forgotten one has no new words.
    corrections: list[tuple[str, str]] = field(default_factory=list)
    # Facts said to have changed, whose old value may be only in a brief.
    announced: list[Entry] = field(default_factory=list)


async def recheck(tx: Transaction, kit: Kit, thread: str, change: Difference) -> list[str]:
    """A post that rested on an old fact, or now fails, is unapproved. Returns what to say."""
    touched = [*change.added, *change.removed, *change.announced]
    if not any(entry.kind in ("fact", "banned", "limit") for entry in touched):
        return []
    hit: dict[str, list[Post]] = {}
    going = [p for state in ("due", "unknown") for p in await tx.scan(Post, state) if p.publication]
    for before in [*await tx.scan(Post, "open"), *going]:
        if kit.id not in (WORKSPACE, channel_of(before.thread)):
            continue
        standing = _still_outdated(before.corrections, change)
        relied_on = await _newly_outdated(tx, before, change, standing)
        post = before.but(corrections=[*standing, *relied_on])
        if post != before or _could_differ(post, touched):
            post = await checked(tx, post)
        if relied_on or _faults(post) - _faults(before):
            hit.setdefault(post.thread, []).append(post)
            post = post.but(is_outdated=True) if post.publication else withdrawn(post)
        if post != before:
            await save_post(tx, post)
    for other, posts in hit.items():
        if other != thread:
            await tell(tx, other, _notice(f"{other}:{kit.id}/{kit.last_number}", posts))
    names = [
        _name(post) + ("" if where == thread else " in another thread")
        for where in hit
        for post in hit[where]
    ]
    if not names:
        return []
    more = f" and {len(names) - REMARKS_SHOWN} more" if len(names) > REMARKS_SHOWN else ""
    return [
        f"{counted(len(names), 'post')} to check and approve again: "
        f"{'; '.join(names[:REMARKS_SHOWN])}{more}."
    ]


def _name(post: Post) -> str:
    name = f"post {post.number} on {NETWORKS[post.network].name}, {post.when}"
    return name + (f" (unless {post.via} has already published it)" if post.publication else "")


def _notice(id: str, posts: Sequence[Post]) -> Notice:
    """Whoever asked for a post or approved it believes that it will go out, so they are pinged."""
    people = (person for post in posts for person in (post.owner, post.approved_by) if person)
    names = "; ".join(map(_name, posts))
    words = f"The brand kit changed, so please check and approve again: {names}."
    return Notice(id=id, text=words, mentions=list(dict.fromkeys(people)), about=posts[0].card)


def _still_outdated(marks: Sequence[tuple[str, str]], change: Difference) -> list[tuple[str, str]]:
    """A mark follows its fact through later changes, and goes once the kit says it again."""
    latest, taught = dict(change.corrections), texts(change.added, "fact")
    followed = [(old, latest.get(new, new)) for old, new in marks if old not in taught]
    return [(old, new) for old, new in followed if resting_on(old, old, new or "\n".join(taught))]


async def _newly_outdated(
    reader: Reader, post: Post, change: Difference, standing: Sequence[tuple[str, str]]
) -> list[tuple[str, str]]:
    brief = await brief_of(reader, post) if change.announced else ""
    briefed = [(old, new.text) for new in change.announced for old in outdated_by(new, brief)]
    pairs = dict.fromkeys([*change.corrections, *briefed])
    return [pair for pair in pairs if pair not in standing and relies_on(post.words.whole, *pair)]


def _could_differ(post: Post, touched: Sequence[Entry]) -> bool:
    """A check reads the whole kit while the store is locked, so it runs only if it may matter."""
    kinds, text = {entry.kind for entry in touched}, post.words.whole
    return (
        "limit" in kinds
        or ("banned" in kinds and any(faults_of_style(text, texts(touched, "banned"))))
        or ("fact" in kinds and bool(trace(text, []).unsupported))
    )


def _faults(post: Post) -> set[tuple[str, str]]:
    return {(problem.kind, problem.text) for problem in post.open_problems}
