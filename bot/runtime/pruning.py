"""Deletes expired records. Each gives its expiry as its score in an index named "expires"."""

import asyncio

from copydesk.store import Record, Store, Transaction

EVERY_SECONDS = 600
_AT_A_TIME = 200


async def keep_pruning(store: Store) -> None:
    while True:
        for kind in Record.__subclasses__():
            while await store.run(_prune, kind) == _AT_A_TIME:
                pass
        await asyncio.sleep(EVERY_SECONDS)


async def _prune(tx: Transaction, kind: type[Record]) -> int:
    expired = await tx.scan(kind, "expires", up_to=tx.now.timestamp(), limit=_AT_A_TIME)
    for record in expired:
        tx.delete(record)
    return len(expired)
