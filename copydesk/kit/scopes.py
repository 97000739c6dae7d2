"""Which kit gets what is taught in a place, when nobody has named one."""

from copydesk.access.visibility import Channel, is_open_to_its_brand
from copydesk.brands.belonging import brand_id_of
from copydesk.conversations.places import channel_of, is_private_talk
from copydesk.kit.records import load_kit
from copydesk.store import Reader


async def scope_for(reader: Reader, thread: str, *, is_a_change: bool) -> str:
    here, brand = channel_of(thread), await brand_id_of(reader, thread)
    if not await is_open_to_its_brand(reader, thread):
        return here
    # A channel with its own kit may be about another product, so its changes stay there.
    return here if is_a_change and (await load_kit(reader, here)).entries else brand


async def keeps_its_own(reader: Reader, thread: str) -> bool:
    """Whether a form opened here should suggest this conversation's kit."""
    is_open = await is_open_to_its_brand(reader, thread)
    return not is_open or bool((await load_kit(reader, channel_of(thread))).entries)


async def why_it_stays(reader: Reader, thread: str) -> str:
    if await is_open_to_its_brand(reader, thread):
        return "It holds in this channel only, until someone shares it."
    channel = await reader.find(Channel, channel_of(thread))
    if is_private_talk(thread) or (channel and channel.kind == "private"):
        return "This conversation is private, so it stays here until someone shares it."
    return (
        "Slack did not tell me whether this channel is private, so it stays here until someone "
        "shares it. If that keeps happening, ask your admin to run copydesk doctor."
    )
