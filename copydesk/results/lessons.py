"""Edits that people keep making, and the lessons that are offered for them."""

from datetime import datetime
from typing import Literal, NamedTuple

from copydesk.access.members import Member, require_full_member
from copydesk.brands.belonging import brand_id_of
from copydesk.errors import Refused
from copydesk.kit import changes
from copydesk.kit.entries import Entry
from copydesk.kit.scopes import scope_for
from copydesk.outbox.views import Choice, Notice, tell
from copydesk.posts.gaps import only_fills_gaps
from copydesk.posts.post import Post
from copydesk.posts.versions import words_before
from copydesk.store import Record, Transaction

# Twice may be chance.
FEWEST_EDITS = 3


class Edited(NamedTuple):
    post: Post
    before: str
    at: datetime


class LessonOffer(Record):
    """Its notice has the same id. Whatever the answer, its posts bring no other offer."""

    table = "lesson_offer"
    place: str
    brand: str
    at: datetime
    # Emptied once it is kept, so that nothing lingers here if the kit is told to forget it.
    lesson: str
    posts: tuple[str, ...]
    answer: Literal["kept", "declined"] | None = None

    def indexes(self) -> dict[str, float]:
        return {f"brand:{self.brand}": self.at.timestamp()}


def edited(post: Post) -> Edited | None:
    """If a person changed words that Copydesk wrote, or had them changed, and approved that."""
    own = [c for c in post.history if c.by and c.action in ("edited", "rewritten")]
    if not (own and post.approved_by) or own[0].was_given or post.is_imported:
        return None
    before = words_before(own[0], post).words.whole
    is_alike = before == post.words.whole or only_fills_gaps(before, post.words.whole)
    return None if is_alike else Edited(post, before, own[-1].at)


async def offer_lesson(tx: Transaction, offer: LessonOffer) -> None:
    tx.put(offer)
    words = (
        f"You made a similar change to {len(offer.posts)} recent drafts. Shall I keep this as a "
        f"lesson for later posts?\n“{offer.lesson}”"
    )
    choices = [
        Choice(label="Keep it", verb="keep_lesson", subject=offer.id),
        Choice(label="No thanks", verb="decline_lesson", subject=offer.id),
    ]
    await tell(tx, offer.place, Notice(id=offer.id, text=words, choices=choices))


async def answer_offer(tx: Transaction, id: str, by: Member, *, keep: bool) -> None:
    require_full_member(by)
    offer = await tx.get(LessonOffer, id)
    if offer.answer:
        raise Refused(f"That lesson was already {offer.answer}.")
    if keep:
        if await brand_id_of(tx, offer.place) != offer.brand:
            raise Refused("This channel has changed brand since I offered that, so I kept nothing.")
        scope = await scope_for(tx, offer.place, is_a_change=True)
        await changes.teach(
            tx, f"{id}:kit", offer.place, scope, [Entry("lesson", offer.lesson)], by
        )
    tx.put(offer.but(answer="kept", lesson="") if keep else offer.but(answer="declined"))
    said = "kept a lesson from recent edits." if keep else f"declined the lesson “{offer.lesson}”"
    await tell(tx, offer.place, Notice(id=id, text=f"{by.name} {said}"))
