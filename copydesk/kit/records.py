"""A kit's records, and which entries apply in a thread. A "scope" is a kit's id."""

from collections.abc import Sequence

from copydesk.access.visibility import draws_on_its_brand, is_closed_to_the_kit
from copydesk.brands.belonging import brand_id_of
from copydesk.brands.brand import WORKSPACE, is_a_brand
from copydesk.conversations.places import channel_of
from copydesk.kit.entries import Entry
from copydesk.store import Record, StoreReader, Value


class Kit(Record):
    """Its id is a brand's or a channel's. One record, so that a check reads one revision."""

    table = "kit"
    entries: tuple[Entry, ...] = ()
    last_number: int = 0


class UndoStep(Value):
    """What `Undo` needs to take one edit back."""

    scope: str
    # The number of the entry that it added, and the entry that it removed.
    added: int | None = None
    removed: Entry | None = None


class KitCard(Record):
    """A message that lists entries. Its view has the same id."""

    table = "kit_card"
    thread: str
    heading: str
    # Entries as "scope/number". With none at all, the whole kit.
    listed: tuple[str, ...] | None = None
    remarks: tuple[str, ...] = ()
    page: int = 0
    # It lists what was just taught to a channel's kit, and offers to share all of that.
    offers_sharing: bool = False
    # The change that it reports, and who accepted its preview.
    steps: tuple[UndoStep, ...] = ()
    applied_by: str = ""

    def indexes(self) -> dict[str, float]:
        return {f"thread:{self.thread}": 0}


async def load_kit(reader: StoreReader, scope: str) -> Kit:
    return await reader.find(Kit, scope) or Kit(id=scope)


async def brand_kit(reader: StoreReader, thread: str) -> Kit:
    return await load_kit(reader, await brand_id_of(reader, thread))


async def scopes_of(reader: StoreReader, thread: str) -> tuple[str, str]:
    """The ids of the kits that apply in a thread: its brand's, then its channel's own."""
    brand = await brand_id_of(reader, thread)
    return brand, channel_scope(channel_of(thread), brand)


def channel_scope(channel: str, brand: str) -> str:
    """A place has a kit of its own for each brand that it has had, so that none mixes two."""
    return channel if brand == WORKSPACE else f"{channel}~{brand}"


async def own_scope(reader: StoreReader, thread: str) -> str:
    return (await scopes_of(reader, thread))[1]


async def own_kit(reader: StoreReader, thread: str) -> Kit:
    return await load_kit(reader, await own_scope(reader, thread))


async def entries_by_key(reader: StoreReader, thread: str) -> dict[str, Entry]:
    """What a full member may be shown in a thread."""
    brand, own = await scopes_of(reader, thread)
    scopes = [own] if await is_closed_to_the_kit(reader, thread) else [brand, own]
    kits = [await load_kit(reader, scope) for scope in scopes]
    return {f"{kit.id}/{entry.number}": entry for kit in kits for entry in kit.entries}


async def entries_for(reader: StoreReader, thread: str) -> list[Entry]:
    """What a thread's work draws on. A channel's own entries outrank the brand's."""
    if not await draws_on_its_brand(reader, thread):
        return list((await own_kit(reader, thread)).entries)
    return await entries_in_force(reader, thread)


async def entries_in_force(reader: StoreReader, thread: str) -> list[Entry]:
    """The entries that apply for a full member, even in a thread that a guest began."""
    own = (await own_kit(reader, thread)).entries
    if await is_closed_to_the_kit(reader, thread):
        return list(own)
    return _outranked((await brand_kit(reader, thread)).entries, own)


async def entries_for_checks(reader: StoreReader, thread: str) -> list[Entry]:
    """Bans and limits bind a guest's post too. They mark only what the post already says."""
    if await draws_on_its_brand(reader, thread):
        return await entries_for(reader, thread)
    shared = (await brand_kit(reader, thread)).entries
    rules = [entry for entry in shared if entry.kind in ("banned", "limit")]
    return _outranked(rules, await entries_for(reader, thread))


async def corrections_for(
    reader: StoreReader, thread: str, corrections: Sequence[tuple[str, str]]
) -> list[tuple[str, str]]:
    """A guest's post is marked when a fact of the brand changes, but not told the new one."""
    if not corrections or await draws_on_its_brand(reader, thread):
        return list(corrections)
    known = {entry.text for entry in await entries_for(reader, thread)}
    return [(old, new if new in known else "") for old, new in corrections]


async def as_they_apply_in(
    reader: StoreReader, thread: str, scope: str, corrections: Sequence[tuple[str, str]]
) -> list[tuple[str, str]]:
    """A kit's corrections as they apply in a thread, where the channel's own facts win."""
    if not corrections:
        return []
    own = [e for e in (await own_kit(reader, thread)).entries if e.kind == "fact"]
    if own and is_a_brand(scope):
        shared = {entry.text: entry for entry in (await brand_kit(reader, thread)).entries}
        corrections = [(old, _in_place_of(shared.get(new), own) or new) for old, new in corrections]
    standing = {entry.in_context for entry in await entries_for(reader, thread)}
    return [(old, new) for old, new in corrections if old != new and old not in standing]


def _in_place_of(fact: Entry | None, own: Sequence[Entry]) -> str:
    if fact is None:
        return ""
    return next((entry.text for entry in own if entry.origin == fact.origin), "")


def _outranked(shared: Sequence[Entry], own: Sequence[Entry]) -> list[Entry]:
    replaced = {entry.kind for entry in own} & {"voice", "audience"}
    outranked = {entry.origin for entry in own}
    return [*(e for e in shared if e.kind not in replaced and e.origin not in outranked), *own]
