from pathlib import Path

from bot.settings import Settings
from copydesk.errors import Refused
from copydesk.store.backup import back_up, read_backup, restore
from copydesk.store.opening import has_a_store, open_store
from copydesk.wording import counted


async def save(settings: Settings, file: Path) -> str:
    if not has_a_store(settings):
        raise Refused(f"Nothing is stored in {settings.copydesk_data_dir} yet.")
    async with open_store(settings) as store:
        records, pictures = await back_up(store.backend, file)
    return f"Saved {counted(records, 'record')} and {counted(pictures, 'picture')} to {file}."


async def load(settings: Settings, file: Path) -> str:
    records, pictures = read_backup(file)
    async with open_store(settings) as store:
        await restore(store.backend, records, pictures)
    return f"Restored {counted(len(records), 'record')} and {counted(len(pictures), 'picture')}."
