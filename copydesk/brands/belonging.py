"""Which brand a place has. A post has its thread's.

A thread keeps the brand that its channel had when it began. So when a channel changes brand, no
approved post changes accounts, and no brand inherits another's history.
"""

from copydesk.access.members import Member
from copydesk.brands.brand import WORKSPACE, Brand, is_a_brand, load_brand
from copydesk.conversations.places import (
    NOWHERE,
    brand_in,
    channel_of,
    is_a_person,
    is_in_a_dm,
    is_thread,
    top_of,
)
from copydesk.store import Record, StoreReader, Transaction


class Belonging(Record):
    """Gives a brand to the thread, channel or DM whose id it has."""

    table = "belonging"
    brand: str

    def indexes(self) -> dict[str, float]:
        if is_thread(self.id):
            return {f"threads in:{channel_of(self.id)}": 0}
        return {} if is_in_a_dm(self.id) else {f"channels of:{self.brand}": 0}


async def brand_id_of(reader: StoreReader, place: str) -> str:
    """Also the id of the kit that the place shares. A brand's id gives itself."""
    if is_a_brand(place):
        return place
    if place == NOWHERE or is_a_person(place):
        return brand_in(place) or WORKSPACE
    own = await reader.find(Belonging, place) if is_thread(place) else None
    found = own or await reader.find(Belonging, channel_of(place))
    return found.brand if found else WORKSPACE


async def brand_of(reader: StoreReader, place: str) -> Brand:
    return await load_brand(reader, await brand_id_of(reader, place))


async def acting_in(reader: StoreReader, place: str, person: Member) -> Member:
    """The person with the rights and the zone that they have in a place, or in a brand."""
    return (await brand_of(reader, place)).member(person)


async def settle_brand(tx: Transaction, thread: str, brand: str = "") -> None:
    """Fixes a thread's brand, as this one or its channel's, even if the channel's changes later."""
    if is_thread(thread) and not await tx.find(Belonging, thread):
        tx.put(Belonging(id=thread, brand=brand or await brand_id_of(tx, thread)))


async def place_for_news(reader: StoreReader, thread: str) -> str:
    """Where to announce a thread's news: in its channel, unless that is now another brand's."""
    top = top_of(channel_of(thread))
    return top if await brand_id_of(reader, top) == await brand_id_of(reader, thread) else thread


async def channels_of(reader: StoreReader, brand_id: str) -> list[str]:
    """Those that were given it. The workspace's brand also has all that were given none."""
    return [each.id for each in await reader.scan(Belonging, f"channels of:{brand_id}")]
