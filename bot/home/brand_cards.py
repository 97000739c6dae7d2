"""The answers to /copydesk brand. Like a form, a choice is committed before its ack."""

from bot.views.blocks import Message
from bot.views.brand import brand_card
from copydesk.access.members import Member, require_full_member
from copydesk.access.visibility import Channel
from copydesk.brands.belonging import brand_id_of, brand_of
from copydesk.brands.managing import give_brand
from copydesk.brands.moving import left_behind
from copydesk.conversations.places import is_in_a_dm, top_of
from copydesk.kit.records import own_kit
from copydesk.outbox.views import Notice, tell
from copydesk.store import Store, Transaction
from copydesk.text.wording import counted
from scheduler.pauses.pausing import pause_over


async def describe_brand(store: Store, channel: str, by: Member, lead: str = "") -> Message:
    require_full_member(by, "see a brand's settings")
    brand, is_a_dm = await brand_of(store, channel), is_in_a_dm(channel)
    here = "New threads in our direct messages belong" if is_a_dm else "This channel belongs"
    lead = f"{lead}{here} to {brand.title}."
    if own := len((await own_kit(store, channel)).entries):
        lead += f" It also has a kit of its own, with {counted(own, 'item')}."
    if not (is_a_dm or await store.find(Channel, channel)):
        lead += " If I am not in this channel yet, invite me."
    # One person's DM holds threads of many brands, and is meant to.
    left = [] if is_a_dm else await left_behind(store, channel)
    is_paused = await pause_over(store, brand.id) is not None
    return brand_card(brand, channel, lead, left, is_paused=is_paused)


async def choose_brand(store: Store, id: str, channel: str, name: str, by: Member) -> Message:
    is_new = await store.run_now(_choose, id, channel, name, by)
    return await describe_brand(
        store, channel, by, "I created a brand, with an empty kit. " * is_new
    )


async def _choose(tx: Transaction, id: str, channel: str, name: str, by: Member) -> bool:
    before = await brand_id_of(tx, channel)
    brand, is_new = await give_brand(tx, channel, name, by)
    if brand.id != before and not is_in_a_dm(channel):
        words = (
            f"{by.name} gave this channel to {brand.title}. New threads here use its kit, "
            "approvers and accounts. Earlier threads keep the brand that they had."
        )
        await tell(tx, top_of(channel), Notice(id=id, text=words))
    return is_new
