"""Giving a place its brand, and changing a brand's settings."""

from collections.abc import Sequence
from zoneinfo import available_timezones

from copydesk.access.members import Member, require_full_member
from copydesk.access.visibility import may_show
from copydesk.brands.belonging import Belonging, brand_id_of, brand_of
from copydesk.brands.brand import (
    WORKSPACE,
    Brand,
    all_brands,
    brand_defaults,
    load_brand,
    next_brand_id,
    stored_brand,
)
from copydesk.brands.naming import as_a_name, brand_named
from copydesk.conversations.places import is_in_a_dm
from copydesk.errors import BadField, Refused
from copydesk.kit.records import Kit, channel_scope
from copydesk.kit.scopes import bring_own_entries
from copydesk.store import StoreReader, Transaction
from copydesk.text.wording import shortened

# A menu in Slack holds 100 choices, and one of them is "All brands".
MAX_BRANDS = 99


async def brands_known_to(reader: StoreReader, person: Member) -> list[Brand]:
    return [b for b in await all_brands(reader) if await may_show(reader, b.id, person)]


async def require_manager(reader: StoreReader, brand: Brand, by: Member, to: str) -> None:
    """Allows the brand's approvers, and the host's, so that someone can always manage it."""
    require_full_member(by, to)
    if not (brand.is_approved_by(by) or by.id in (await brand_defaults(reader)).approvers):
        raise Refused(f"Only an approver of {brand.title} can {to}.")


async def give_brand(tx: Transaction, channel: str, name: str, by: Member) -> tuple[Brand, bool]:
    """The brand, and whether it is new. Threads that have begun keep the one that they have."""
    require_full_member(by, "choose a brand")
    is_a_dm, brand = is_in_a_dm(channel), await brand_named(tx, name)
    is_known = brand is not None and await may_show(tx, brand.id, by)
    if is_a_dm and not is_known:
        raise Refused(
            f"You are in no channel of a brand called “{shortened(name, 60)}”. "
            "To create one, use this command in its channel."
        )
    if not is_a_dm:
        await require_manager(tx, await brand_of(tx, channel), by, "change this channel's brand")
        if brand:
            await require_manager(tx, brand, by, "give it a channel")
    if brand and not is_known:
        raise Refused("A brand in channels that you are not in has that name. Choose another.")
    given = brand or await _create(tx, as_a_name(name), by)
    had_none = await brand_id_of(tx, channel) == WORKSPACE and not is_a_dm
    # Only once, or what was since forgotten would come back.
    if had_none and not await tx.find(Kit, channel_scope(channel, given.id)):
        await bring_own_entries(tx, channel, WORKSPACE, given.id)
    tx.put(Belonging(id=channel, brand=given.id))
    return given, brand is None


async def _create(tx: Transaction, name: str, by: Member) -> Brand:
    """It starts with the workspace's settings, so that a new brand is no way round approval."""
    if len(await all_brands(tx)) >= MAX_BRANDS:
        raise Refused(f"A workspace holds {MAX_BRANDS} brands. Rename one that is no longer used.")
    usual, in_force = await stored_brand(tx, WORKSPACE), await load_brand(tx, WORKSPACE)
    approvers = usual.approvers if in_force.is_approved_by(by) else (*in_force.approvers, by.id)
    id = await next_brand_id(tx)
    tx.put(usual.but(id=id, name=name, approvers=approvers, made_by=by.id, version=1))
    return await load_brand(tx, id)


async def change_settings(
    tx: Transaction,
    id: str,
    *,
    seen_version: int,
    by: Member,
    name: str,
    approvers: Sequence[Member],
    zone: str,
    language: str,
    writes_in: str,
) -> Brand:
    """Posts keep their approvals, times and zones. What equals the host's default follows it."""
    brand, defaults = await load_brand(tx, id), await brand_defaults(tx)
    await require_manager(tx, brand, by, "change its settings")
    if brand.version != seen_version:
        raise Refused("Someone changed these settings meanwhile. Close this and open it again.")
    name, zone, ids = as_a_name(name), _zone(zone), [person.id for person in approvers]
    if (other := await brand_named(tx, name)) and other.id != id:
        raise Refused(f"Another brand is called “{name}”.")
    for person in approvers:
        if not person.is_full:
            raise BadField(
                "approvers", f"{person.name} is not a full member here, so cannot approve."
            )
    tx.put(
        brand.but(
            name=name,
            approvers=() if set(ids) == set(defaults.approvers) else ids,
            zone="" if zone == defaults.zone else zone,
            language="" if language == defaults.language else language,
            writes_in=writes_in,
            version=brand.version + 1,
        )
    )
    return await load_brand(tx, id)


def _zone(typed: str) -> str:
    """A zone's whole name, or the city in it."""
    if not (wanted := "_".join(typed.split()).casefold()):
        return ""
    zones = sorted(available_timezones())
    found = [zone for zone in zones if zone.casefold() == wanted and ("/" in zone or zone == "UTC")]
    # Not "EST" or "CET": some such names ignore summer time, which nobody who types one means.
    found = found or [
        zone
        for zone in zones
        if zone.casefold().endswith(f"/{wanted}") and not zone.startswith("Etc/")
    ]
    if not found:
        raise BadField(
            "zone",
            f"“{shortened(typed, 60)}” is not a time zone. Use a name such as Europe/London.",
        )
    return found[0]
