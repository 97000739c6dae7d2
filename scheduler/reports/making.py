"""Works out each report that was ordered, outside any transaction, and has it shown."""

import structlog

from copydesk.brands.belonging import brand_id_of
from copydesk.outbox.views import Notice, refresh, show, tell
from copydesk.store import Store, Transaction
from copydesk.store.fence import LeaseLost
from scheduler.reports.content import content_of
from scheduler.reports.records import Content, Report, weekly_choice
from scheduler.reports.weekly import order_due_reports

_FAILED = "I could not work out the report. Ask your admin to look in the log."

log = structlog.get_logger()


async def keep_reporting(store: Store, sweep_seconds: float) -> None:
    async for _ in store.changes(Report, every=sweep_seconds):
        await order_due_reports(store)
        for report in await store.scan(Report, "to make"):
            try:
                await store.run(_show, report.id, await content_of(store, report))
            except LeaseLost:
                raise
            except Exception:
                log.exception("could not work out a report", report=report.id)
                await store.run(_give_up, report.id)


async def _show(tx: Transaction, id: str, content: Content) -> None:
    report = await tx.find(Report, id)
    if not report or report.content:
        return
    if report.is_weekly:
        choice = await weekly_choice(tx, report.brand)
        has_moved = await brand_id_of(tx, report.place) != report.brand
        is_off = choice.off_by or (choice.places and report.place not in choice.places)
        if is_off or has_moved or not content.planned:
            tx.delete(report)
            return
        # Only a channel's latest has the switch. Until one chooses it, the report moves around.
        latest = (choice.latest if choice.places else {}) | {report.place: id}
        tx.put(choice.but(latest=latest))
        for earlier in {*choice.latest.values()} - {*latest.values()}:
            await refresh(tx, earlier)
    tx.put(report.but(content=content))
    await show(tx, id, report.place, "report", id)


async def _give_up(tx: Transaction, id: str) -> None:
    if (report := await tx.find(Report, id)) and not report.content:
        tx.delete(report)
        await tell(tx, report.place, Notice(id=id, text=_FAILED))
