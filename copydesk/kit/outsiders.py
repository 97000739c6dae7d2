"""An approver's choice of whether a channel shared with another organisation gets the kit."""

from copydesk.access.members import Member
from copydesk.access.visibility import KitOpened
from copydesk.brands.belonging import brand_of
from copydesk.brands.managing import require_manager
from copydesk.kit.records import KitCard
from copydesk.outbox.views import Notice, refresh, tell
from copydesk.store import Transaction


async def choose(tx: Transaction, id: str, card: KitCard, by: Member, *, is_open: bool) -> None:
    brand = await brand_of(tx, card.thread)
    await require_manager(tx, brand, by, "choose whether another organisation sees its kit")
    mark = KitOpened(id=KitOpened.id_for(card.thread, brand.id))
    if is_open == bool(was := await tx.find(KitOpened, mark.id)):
        return
    if was:
        tx.delete(was)
        words = f"{by.name} closed {brand.title}'s kit to this channel. Earlier replies stay."
    else:
        tx.put(mark)
        words = f"{by.name} opened {brand.title}'s kit to this channel, and to everyone in it."
    await tell(tx, card.thread, Notice(id=id, text=words))
    await refresh(tx, card.id)
