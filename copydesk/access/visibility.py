"""Who sees what. Whatever crosses from one conversation to another, or to a person, asks here.

It reads only the store, so it can run in a transaction and never waits for Slack.
"""

from collections.abc import Collection
from typing import Literal

from copydesk.access.members import Member
from copydesk.brands.belonging import brand_id_of, channels_of
from copydesk.brands.brand import WORKSPACE, is_a_brand, stored_brand
from copydesk.campaigns.campaign import Campaign, Turn
from copydesk.conversations.places import NOWHERE, channel_of, is_in_a_dm
from copydesk.errors import Refused
from copydesk.store import Record, StoreReader, Transaction


class Channel(Record):
    """What Slack last said about a channel or group DM. With no record, it never has."""

    table = "channel"
    kind: Literal["public", "private"]
    # People of another organisation read it, or have been invited to.
    is_shared: bool = False
    # Kept for private ones only. None until Slack has listed them.
    members: tuple[str, ...] | None = None
    # Slack could not confirm this. It then grants no access, but still keeps out whoever had left.
    is_stale: bool = False

    def indexes(self) -> dict[str, float]:
        return {"stale" if self.is_stale else "all": 0}

    @property
    def is_public(self) -> bool:
        return self.kind == "public" and not self.is_stale


class GuestThread(Record):
    """Marks a campaign whose asker is a guest. Its id is the thread's."""

    table = "guest_thread"


class KitOpened(Record):
    """Marks a shared channel in which an approver has chosen to use a brand's kit."""

    table = "kit_opened"

    @staticmethod
    def id_for(place: str, brand: str) -> str:
        return f"{channel_of(place)}~{brand}"


async def may_show(
    reader: StoreReader, source: str, to: str | Member, involved: Collection[str | None] = ()
) -> bool:
    """May what was said or planned in `source` be shown in a place, or to a person?

    A brand's id, as a source or a place, stands for what all of its channels share, such as its
    kit. Nothing crosses between brands. A person belongs to none, and sees what Slack shows them.
    `involved` names the people who asked for, approved or were handed the thing in question.
    """
    is_common = source == NOWHERE or is_a_brand(source)
    if isinstance(to, Member):
        if to.standing == "outsider":
            return False
        if is_a_brand(source):
            return to.is_full and await _knows_brand(reader, source, to)
        channel = await reader.find(Channel, channel_of(source))
        if channel and channel.members is not None:
            return to.id in channel.members and (to.id in involved or not channel.is_stale)
        is_listed = to.channels is None or channel_of(source) in to.channels
        if channel and channel.kind == "public" and not is_listed:
            return False
        is_public = channel is not None and channel.is_public
        # With no list of members, people keep their own work and get nobody else's.
        return ((is_common or is_public) and to.is_full) or to.id in involved
    if await brand_id_of(reader, source) != await brand_id_of(reader, to):
        return False
    if channel_of(source) == channel_of(to):
        return True
    if await reader.find(GuestThread, to):
        return False
    if is_common:
        return not await is_closed_to_the_kit(reader, to)
    channel, there = [await reader.find(Channel, channel_of(place)) for place in (source, to)]
    is_ours = there is not None and not (there.is_shared or there.is_stale)
    only_colleagues = is_a_brand(to) or is_in_a_dm(to) or is_ours
    return channel is not None and channel.is_public and only_colleagues


async def is_shared(reader: StoreReader, place: str) -> bool:
    """Whether people of another organisation can read it."""
    channel = await reader.find(Channel, channel_of(place))
    return channel is not None and channel.is_shared


async def is_closed_to_the_kit(reader: StoreReader, place: str) -> bool:
    """A shared channel has only its own kit, until an approver opens the brand's to it."""
    if not await is_shared(reader, place):
        return False
    opened = KitOpened.id_for(place, await brand_id_of(reader, place))
    return not await reader.find(KitOpened, opened)


async def note_shared(tx: Transaction, id: str) -> None:
    """An event says so before Slack has described the channel, and even if it never does."""
    channel = await tx.find(Channel, id) or Channel(id=id, kind="private", is_stale=True)
    if not channel.is_shared:
        tx.put(channel.but(is_shared=True))


async def _knows_brand(reader: StoreReader, id: str, person: Member) -> bool:
    """A brand that has only private channels is for the people in them, and its own approvers."""
    if id == WORKSPACE or person.id in (brand := await stored_brand(reader, id)).approvers:
        return True
    channels = await channels_of(reader, id)
    for channel in channels:
        # Its maker keeps it while Slack cannot say who is there, as before the bot is invited.
        if await may_show(reader, channel, person, [brand.made_by]):
            return True
    return not channels and person.id == brand.made_by


async def require_in_reach(reader: StoreReader, place: str, person: Member) -> None:
    """Refuses work in a DM for a brand whose channels the person has left."""
    if not (is_in_a_dm(place) and person.is_full):
        return
    if not await may_show(reader, await brand_id_of(reader, place), person):
        raise Refused(
            "This is about a brand whose channels I cannot see you in. To work on another "
            "here, type /copydesk brand NAME or /copydesk brand workspace."
        )


async def draws_on_its_brand(reader: StoreReader, thread: str) -> bool:
    """False for a guest's work and a shared channel's, which draw only on their own channel."""
    return await may_show(reader, await brand_id_of(reader, thread), thread)


async def is_open_to_its_brand(reader: StoreReader, place: str) -> bool:
    """Whether what is said there may reach the brand's other channels."""
    return await may_show(reader, place, await brand_id_of(reader, place))


async def note_who_asks(tx: Transaction, turn: Turn) -> None:
    """Marks the campaign as a guest's while its asker is a guest, whoever else works on it."""
    if turn.by.id != (await tx.get(Campaign, turn.thread)).asker:
        return
    mark = await tx.find(GuestThread, turn.thread)
    if mark and turn.by.is_full:
        tx.delete(mark)
    elif not (mark or turn.by.is_full):
        tx.put(GuestThread(id=turn.thread))


async def require_can_see(reader: StoreReader, thread: str, assignee: Member) -> None:
    """Otherwise they would be nudged about a post that they cannot open."""
    if assignee.standing == "outsider":
        return
    if not await may_show(reader, thread, assignee, [assignee.id]):
        raise Refused(
            f"{assignee.name} is not in this channel. Invite them, and try again in two minutes."
        )
    if assignee.is_full:
        return
    channel = await reader.find(Channel, channel_of(thread))
    lists = channel and (assignee.channels if channel.kind == "public" else channel.members)
    campaign = await reader.find(Campaign, thread)
    if lists is None and not (campaign and campaign.asker == assignee.id):
        raise Refused(
            f"{assignee.name} is a guest, and Slack will not say whether they are in this channel. "
            "Try again in two minutes, or ask your admin to run `copydesk doctor`."
        )


async def known_channels(reader: StoreReader) -> list[Channel]:
    return [*await reader.scan(Channel, "all"), *await reader.scan(Channel, "stale")]
