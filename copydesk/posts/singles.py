"""Posts that have no plan, and the alternatives that a person picks one from."""

from copydesk.access.members import Member, require_teammate
from copydesk.calendar.slots import Timing, expand, last_instant
from copydesk.campaigns.campaign import amend
from copydesk.campaigns.runs import reserve_numbers
from copydesk.checks import Problem
from copydesk.errors import Refused
from copydesk.outbox.views import refresh
from copydesk.posts import changes
from copydesk.posts.post import Draft, Post
from copydesk.posts.saving import save_post
from copydesk.store import Record, Transaction, Value


class Order(Value):
    """What a request for one post settled, apart from its words."""

    thread: str
    owner: str
    network: str
    timing: Timing
    brief: str
    word_for_word: bool = False


class Pitch(Value):
    draft: Draft
    approach: str
    problems: tuple[Problem, ...]


class Pitches(Record):
    """Alternatives, best first. Its view has the same id."""

    table = "pitches"
    order: Order
    options: tuple[Pitch, ...]
    reason: str
    # The post whose words the pick replaces, and the version of them that was pitched against.
    replaces: str | None = None
    replaces_version: int = 0
    picked: int | None = None
    picked_by: str | None = None


async def add_post(
    tx: Transaction, post_id: str, card: str, number: int, order: Order, draft: Draft
) -> None:
    timing = order.timing
    at = None
    if timing.names_days or timing.times:
        # If its time has passed since it was asked for, its card says so. We pick no other.
        at = next(iter(expand(timing, 1, tx.now)), last_instant(timing, tx.now))
    post = Post(
        id=post_id,
        card=card,
        number=number,
        zone=timing.zone,
        at=at,
        minutes_after_approval=None if at else timing.minutes_after_approval or 0,
        **order.model_dump(exclude={"timing"}),
        **draft.model_dump(),
    )
    await save_post(tx, post)


async def pick(tx: Transaction, pitches_id: str, position: int, by: Member) -> None:
    pitches = await tx.get(Pitches, pitches_id)
    require_teammate(by, pitches.order.owner)
    if pitches.picked is not None:
        raise Refused(f"Option {pitches.picked + 1} was already picked.")
    draft = pitches.options[position].draft
    if pitches.replaces:
        post = await tx.get(Post, pitches.replaces)
        if post.is_closed or post.text_version != pitches.replaces_version:
            raise Refused(f"Post {post.number} has changed since these were written. Ask me again.")
        await save_post(tx, changes.rewritten(post, draft, "", by=by, now=tx.now))
    else:
        number = await reserve_numbers(tx, pitches.order.thread, 1)
        await amend(tx, pitches.order.thread, brief=pitches.order.brief)
        await add_post(tx, f"{pitches.id}:1", f"{pitches.id}:1", number, pitches.order, draft)
    tx.put(pitches.but(picked=position, picked_by=by.id))
    await refresh(tx, pitches.id)
