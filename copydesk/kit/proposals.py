"""A request about the kit, from when it is stored until a model has read it and it is decided."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from copydesk.access.members import Member, require_full_member
from copydesk.conversations.history import KEPT_FOR
from copydesk.conversations.request_records import Done
from copydesk.errors import Refused
from copydesk.kit.edits import Edit
from copydesk.kit.entries import Entry, Kind
from copydesk.outbox.views import show
from copydesk.store import Record, Store, StoreReader, Transaction, Value

MAX_CHARACTERS = 400_000
MAX_LINKS = 5


class Source(Value):
    # Of a file or a page. Empty for words that the person typed.
    name: str = ""
    text: str


class DoubtedPost(Value):
    """An approved post that gives a value which the preview changes."""

    id: str
    name: str
    excerpt: str
    # A digest of its words. Keeping its approval holds for no others.
    words: str
    old_facts: tuple[str, ...]
    kept_by: str = ""


class Proposal(Record):
    """Its view has the same id, and so has the card that takes its place once it is applied."""

    table = "kit_proposal"
    thread: str
    by: Member
    at: datetime
    # Compare: entries that were just applied, with those taught while their preview waited.
    wants: Literal["teach", "forget", "show", "undo", "compare"]
    state: Literal["open", "failed", "shown", "cancelled"] = "open"
    # The person's message, and for forgetting or showing, its subject.
    message: str = ""
    about: str = ""
    # What is to be taught. They are emptied when they have been cut into parts.
    sources: tuple[Source, ...] = ()
    links: tuple[str, ...] = ()
    # What a form said that they hold.
    kind: Kind | None = None
    # The kit that the person chose. With none, the place decides.
    scope: str = ""
    # A document, or words that may be someone else's: nothing is kept without a click.
    needs_a_click: bool = False
    # Its message also asked for writing, which waits for it.
    holds_up_work: bool = False
    parts: int = 0
    parts_read: int = 0
    edits: tuple[Edit, ...] = ()
    posts: tuple[DoubtedPost, ...] = ()
    # The number of its kit's newest entry when the model compared the two.
    compared_up_to: int = 0
    remarks: tuple[str, ...] = ()
    failure: str = ""
    # A button carries the one that it showed.
    version: int = 1
    page: int = 0
    cancelled_by: str = ""

    @property
    def lane(self) -> str:
        """What is said in a thread keeps its order, and never waits for a long document."""
        return f"{self.id}:alone" if self.needs_a_click else self.thread

    @property
    def serves_its_thread(self) -> bool:
        """The writing that came with a paste draws on it, while the kit waits for a click."""
        return self.state == "shown" and self.needs_a_click and self.holds_up_work

    def indexes(self) -> dict[str, float]:
        expires = {"expires": (self.at + KEPT_FOR).timestamp()}
        if self.serves_its_thread:
            return expires | {f"serves:{self.thread}": self.at.timestamp()}
        if self.state != "open":
            return expires
        queues = ["open", f"open:{self.lane}", *[f"awaited:{self.thread}"] * self.holds_up_work]
        return dict.fromkeys(queues, self.at.timestamp())


class Part(Record):
    """A piece of a source, small enough for one model call. A restart reads only the rest."""

    table = "kit_part"
    proposal: str
    position: int
    at: datetime
    source: str
    # The headings that it stands under.
    headings: str
    text: str
    # None until it has been read.
    found: tuple[Edit, ...] | None = None

    def indexes(self) -> dict[str, float]:
        return {f"of:{self.proposal}": self.position, "expires": (self.at + KEPT_FOR).timestamp()}


async def propose(tx: Transaction, proposal: Proposal) -> None:
    require_full_member(proposal.by)
    if (size := sum(len(source.text) for source in proposal.sources)) > MAX_CHARACTERS:
        raise Refused(
            f"That is {size:,} characters, and I sort {MAX_CHARACTERS:,} at a time. "
            "Send fewer files."
        )
    if len(proposal.links) > MAX_LINKS:
        raise Refused(f"I read {MAX_LINKS} pages at a time. Send fewer addresses.")
    await save(tx, proposal)
    if proposal.wants != "show":
        id, thread = proposal.id, proposal.thread
        await tx.find(Done, id)
        tx.put(Done(id=id, thread=thread, by=proposal.by.id, at=tx.now, did="teach"))


async def save(tx: Transaction, proposal: Proposal) -> None:
    await tx.find(Proposal, proposal.id)
    tx.put(proposal)
    await show(tx, proposal.id, proposal.thread, "proposal", proposal.id)


async def still_open(reader: StoreReader, id: str) -> Proposal | None:
    proposal = await reader.find(Proposal, id)
    return proposal if proposal and proposal.state == "open" else None


async def until_taught(store: Store, thread: str) -> None:
    """Waits for what was taught in one message with a request for writing."""
    async for _ in store.changes(Proposal, every=0.5):
        if not await store.count(Proposal, f"awaited:{thread}"):
            return


async def with_pasted(reader: StoreReader, thread: str, entries: Sequence[Entry]) -> list[Entry]:
    """The entries as they will be once this thread's pastes are applied. No limit changes yet."""
    for proposal in await reader.scan(Proposal, f"serves:{thread}"):
        edits = [e for e in proposal.edits if e.is_kept and e.new and e.new.kind != "limit"]
        replaced = {edit.old for edit in edits}
        entries = [*(e for e in entries if e not in replaced), *(e.new for e in edits if e.new)]
    return list(entries)


async def parts_of(reader: StoreReader, id: str) -> list[Part]:
    return await reader.scan(Part, f"of:{id}")


async def drop_parts(tx: Transaction, id: str) -> None:
    for part in await parts_of(tx, id):
        tx.delete(part)
