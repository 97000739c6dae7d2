"""`copydesk backup` and `copydesk restore`."""

from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from bot.settings import Settings
from copydesk.clock import Clock, system_clock
from copydesk.errors import Refused
from copydesk.store import Store
from copydesk.store.backend import Write
from copydesk.store.backup import back_up, made_at, read_backup, restore
from copydesk.store.opening import has_a_store, open_store
from copydesk.store.sqlite import open_sqlite
from copydesk.text.wording import counted
from scheduler.pauses.restoring import pause_restored


async def save(settings: Settings, file: Path) -> str:
    if not has_a_store(settings):
        raise Refused(f"Nothing is stored in {settings.copydesk_data_dir} yet.")
    async with open_store(settings) as store:
        records, pictures = await back_up(store.backend, file)
    return f"Saved {counted(records, 'record')} and {counted(pictures, 'picture')} to {file}."


async def load(settings: Settings, file: Path, clock: Clock = system_clock) -> str:
    records, pictures = read_backup(file)
    async with open_store(settings) as store:
        await restore(store.backend, await _paused(records, made_at(file), clock), pictures)
    return (
        f"Restored {counted(len(records), 'record')} and {counted(len(pictures), 'picture')}.\n"
        "Everything is paused, because posts may have gone out or been skipped since the backup. "
        "Once Copydesk is running, check its list in each channel, and have an approver resume.\n"
        "Whatever was asked for or approved after the backup is lost, and will not go out. "
        "Each channel is told, but not someone whose first direct message came after it."
    )


async def _paused(records: list[Write], backed_up_at: datetime | None, clock: Clock) -> list[Write]:
    """Done on a copy, so that the real store never holds the records without their pause."""
    with TemporaryDirectory() as folder:
        async with open_sqlite(Path(folder)) as copy:
            await restore(copy, records, {})
            await Store(copy, clock).run(pause_restored, f"restore_{uuid4().hex}", backed_up_at)
            return await copy.dump()
