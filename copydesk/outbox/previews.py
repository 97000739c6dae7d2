"""Previews that wait for a click are drawn again whenever they may have ceased to apply."""

from collections.abc import Iterable
from datetime import datetime

from copydesk.outbox.views import refresh
from copydesk.store import Record, Transaction


class OpenPreview(Record):
    """It has the id of the preview's view."""

    table = "open_preview"
    # Those of the posts that it would change.
    threads: tuple[str, ...]
    good_until: datetime

    def indexes(self) -> dict[str, float]:
        about = {f"about:{thread}": 0.0 for thread in self.threads}
        return {"good until": self.good_until.timestamp(), **about}


def open_preview(tx: Transaction, id: str, threads: Iterable[str], good_until: datetime) -> None:
    tx.put(OpenPreview(id=id, threads=sorted(set(threads)), good_until=good_until))


async def close_preview(tx: Transaction, id: str) -> None:
    if preview := await tx.find(OpenPreview, id):
        tx.delete(preview)
    await refresh(tx, id)


async def refresh_previews(tx: Transaction, thread: str) -> None:
    for preview in await tx.scan(OpenPreview, f"about:{thread}"):
        await refresh(tx, preview.id)


async def retire_previews(tx: Transaction) -> None:
    for preview in await tx.scan(OpenPreview, "good until", up_to=tx.now.timestamp()):
        await close_preview(tx, preview.id)
