"""Stores what is being written for one view, a few times a second at most."""

import asyncio
from collections.abc import Callable
from typing import Self

from copydesk.outbox.views import LiveText, refresh
from copydesk.store import Store, Transaction
from copydesk.text.wording import well_formed
from graph.model.prose import readable

INTERVAL_SECONDS = 0.3
TAIL_CHARACTERS = 400


class LiveFeed:
    def __init__(self, store: Store, view_id: str) -> None:
        self._store = store
        self._view_id = view_id
        self._replies: dict[str, str] = {}
        self._changed = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._saving = asyncio.create_task(self._keep_saving())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._saving.cancel()

    def writer(self, name: str) -> Callable[[str], None]:
        def on_text(reply: str) -> None:
            if self._replies.get(name) != reply:
                self._replies[name] = reply
                self._changed.set()

        return on_text

    def finish(self, name: str) -> None:
        self._replies.pop(name, None)

    async def _keep_saving(self) -> None:
        while True:
            await self._changed.wait()
            self._changed.clear()
            texts = {name: _tail(readable(reply)) for name, reply in self._replies.items()}
            await self._store.run(self._save, texts)
            await asyncio.sleep(INTERVAL_SECONDS)

    async def _save(self, tx: Transaction, texts: dict[str, str]) -> None:
        before = await tx.find(LiveText, self._view_id)
        tx.put(LiveText(id=self._view_id, number=before.number + 1 if before else 1, texts=texts))
        await refresh(tx, self._view_id, live_text=True)


def _tail(text: str) -> str:
    return well_formed(text if len(text) <= TAIL_CHARACTERS else "…" + text[-TAIL_CHARACTERS:])
