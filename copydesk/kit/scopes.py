"""Which kit gets what is taught in a place, when nobody has named one."""

from dataclasses import replace

from copydesk.access.visibility import Channel, is_closed_to_the_kit, is_open_to_its_brand
from copydesk.conversations.places import channel_of, is_in_a_dm, top_of
from copydesk.errors import Refused
from copydesk.kit.history import Difference, record_change
from copydesk.kit.records import channel_scope, load_kit, own_kit, scopes_of
from copydesk.store import StoreReader, Transaction


async def scope_for(reader: StoreReader, thread: str, *, is_a_change: bool) -> str:
    brand, here = await scopes_of(reader, thread)
    if not await _teaches_its_brand(reader, thread):
        return here
    # A channel with its own kit may be about another product, so its changes stay there.
    return here if is_a_change and (await load_kit(reader, here)).entries else brand


async def keeps_its_own(reader: StoreReader, thread: str) -> bool:
    """Whether a form opened here should suggest this conversation's kit."""
    is_open = await _teaches_its_brand(reader, thread)
    return not is_open or bool((await own_kit(reader, thread)).entries)


async def _teaches_its_brand(reader: StoreReader, thread: str) -> bool:
    is_closed = await is_closed_to_the_kit(reader, thread)
    return not is_closed and await is_open_to_its_brand(reader, thread)


async def require_brands_kit_is_open(reader: StoreReader, thread: str) -> None:
    """The answer to a change quotes the entries that it replaces."""
    if await is_closed_to_the_kit(reader, thread):
        raise Refused(
            "Another organisation reads this channel, so only its own kit can be changed here. "
            "Change the brand's in one of your own channels, or from my Home tab."
        )


async def why_it_stays(reader: StoreReader, thread: str) -> str:
    if await is_closed_to_the_kit(reader, thread):
        return "Another organisation reads this channel, so it has a kit of its own."
    if await is_open_to_its_brand(reader, thread):
        return "It applies in this channel only, until someone shares it."
    channel = await reader.find(Channel, channel_of(thread))
    if is_in_a_dm(thread) or (channel and channel.kind == "private"):
        return "This conversation is private, so it stays here until someone shares it."
    return (
        "Slack did not tell me whether this channel is private, so it stays here until someone "
        "shares it. If that keeps happening, ask your admin to run copydesk doctor."
    )


async def bring_own_entries(tx: Transaction, channel: str, source: str, to: str) -> None:
    """Copies a channel's own entries from one of its brands to another. Old threads keep theirs."""
    old, new = [await load_kit(tx, channel_scope(channel, brand)) for brand in (source, to)]
    known = {(entry.kind, entry.origin) for entry in new.entries}
    missing = [entry for entry in old.entries if (entry.kind, entry.origin) not in known]
    added = [replace(entry, number=n) for n, entry in enumerate(missing, new.last_number + 1)]
    if added:
        tx.put(new.but(entries=[*new.entries, *added], last_number=added[-1].number))
        await record_change(tx, new.id, top_of(channel), Difference(added))
