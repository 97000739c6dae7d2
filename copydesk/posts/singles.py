"""Posts that have no plan, and the alternatives that a person picks one from."""

from copydesk.access.members import Member, require_teammate
from copydesk.campaigns.campaign import update_campaign
from copydesk.campaigns.plan_lifecycle import reserve_numbers
from copydesk.checks import Problem
from copydesk.errors import Refused
from copydesk.outbox.previews import close_preview
from copydesk.posts import changes
from copydesk.posts.changes.common import why_not_open
from copydesk.posts.orders import Order
from copydesk.posts.post import Draft, Post
from copydesk.posts.saving import save_post
from copydesk.store import Record, StoreReader, Transaction, Value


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
    # What was asked for and left out.
    notes: tuple[str, ...] = ()
    # The post whose words the pick replaces, and the version of them that was pitched against.
    replaces: str | None = None
    replaces_version: int = 0
    picked: int | None = None
    picked_by: str | None = None

    async def why_outdated(self, reader: StoreReader) -> str:
        """Empty if one was picked, or still can be."""
        if self.picked is not None or not self.replaces:
            return ""
        post = await reader.get(Post, self.replaces)
        changed = f"Post {post.number} has changed since these were written. Ask me again."
        return why_not_open(post) or changed * (post.text_version != self.replaces_version)


async def pick(tx: Transaction, pitches_id: str, position: int, by: Member) -> None:
    pitches = await tx.get(Pitches, pitches_id)
    require_teammate(by, pitches.order.owner)
    if pitches.picked is not None:
        raise Refused(f"Option {pitches.picked + 1} was already picked.")
    if why := await pitches.why_outdated(tx):
        raise Refused(why)
    draft = pitches.options[position].draft
    if pitches.replaces:
        post = await tx.get(Post, pitches.replaces)
        await save_post(tx, changes.rewritten(post, draft, "", by=by, now=tx.now))
    else:
        number = await reserve_numbers(tx, pitches.order.thread, 1)
        await update_campaign(tx, pitches.order.thread, brief=pitches.order.brief)
        id = f"{pitches.id}:1"
        await save_post(tx, pitches.order.filled(draft, id=id, card=id, number=number, now=tx.now))
    tx.put(pitches.but(picked=position, picked_by=by.id))
    await close_preview(tx, pitches.id)
