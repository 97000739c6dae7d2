"""The model's part in learning: it labels published posts' angles, and spots repeated edits.

Nobody waits for either, so a failure is logged and the next round tries again.
"""

import asyncio
from datetime import datetime, timedelta

import structlog

from copydesk.brands.brand import all_brands
from copydesk.settings import CoreSettings
from copydesk.store import Record, Store, Transaction
from copydesk.store.fence import LeaseLost
from graph.learning.angles import label_angles
from graph.learning.edits import offer_lessons
from graph.model.client import Model
from graph.model.failures import ModelFailure

EVERY = timedelta(days=1)

log = structlog.get_logger()


class NextStudy(Record):
    table = "next_study"
    id: str = "study"
    at: datetime

    def indexes(self) -> dict[str, float]:
        return {"due": self.at.timestamp()}


async def keep_learning(
    store: Store, model: Model, settings: CoreSettings, sweep_seconds: float
) -> None:
    is_small = settings.has_a_small_model
    while True:
        now, study = store.clock(), await store.find(NextStudy, "study")
        if not study or study.at <= now:
            try:
                await offer_lessons(store, model, is_small=is_small)
                for brand in await all_brands(store):
                    await label_angles(store, model, brand.id, is_small=is_small)
            except ModelFailure as failure:
                log.warning("could not learn from recent posts", reason=str(failure))
            except LeaseLost:
                raise
            except Exception:
                # Starting again at once would pay for the same calls every second.
                log.exception("could not learn from recent posts")
            await store.run(_study_again, now + EVERY)
        await asyncio.sleep(sweep_seconds)


async def _study_again(tx: Transaction, at: datetime) -> None:
    await tx.find(NextStudy, "study")
    tx.put(NextStudy(at=at))
