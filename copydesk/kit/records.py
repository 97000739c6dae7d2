from copydesk.kit.entries import Entry
from copydesk.places import channel_of
from copydesk.store import Reader, Record

WORKSPACE = "workspace"


class Kit(Record):
    """Its id is `WORKSPACE` or a channel's. One record, so that a check reads one revision."""

    table = "kit"
    entries: tuple[Entry, ...] = ()
    last_number: int = 0


class KitCard(Record):
    """A message that lists entries. Its view has the same id."""

    table = "kit_card"
    thread: str
    heading: str
    # Entries as "scope/number". With none at all, the whole kit.
    listed: tuple[str, ...] | None = None
    remarks: tuple[str, ...] = ()
    page: int = 0

    def indexes(self) -> dict[str, float]:
        return {f"thread:{self.thread}": 0}


async def load_kit(reader: Reader, scope: str) -> Kit:
    return await reader.find(Kit, scope) or Kit(id=scope)


async def entries_by_key(reader: Reader, thread: str) -> dict[str, Entry]:
    """The workspace's entries, then the channel's own."""
    kits = [await load_kit(reader, scope) for scope in (WORKSPACE, channel_of(thread))]
    return {f"{kit.id}/{entry.number}": entry for kit in kits for entry in kit.entries}


async def entries_for(reader: Reader, thread: str) -> list[Entry]:
    """What holds in a thread. A channel's fact, voice or audience outranks the workspace's."""
    shared = list((await load_kit(reader, WORKSPACE)).entries)
    own = (await load_kit(reader, channel_of(thread))).entries
    replaced = {entry.kind for entry in own} & {"voice", "audience"}
    outranked = {entry.replaces for entry in own}
    return [*(e for e in shared if e.kind not in replaced and e.origin not in outranked), *own]
