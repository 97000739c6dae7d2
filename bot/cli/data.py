"""Commands that read the store beside a running bot."""

import sys
from datetime import UTC, datetime
from pathlib import Path

from copydesk.posts import Post
from copydesk.settings import Settings
from copydesk.store import Store
from copydesk.store.sqlite import FILE_NAME, open_sqlite
from scheduler.export import export


async def exported(settings: Settings, sandbox: bool) -> str:
    folder = _folder_with_data(settings, sandbox)
    if folder is None:
        return "[]"
    async with open_sqlite(folder) as backend:
        posts = await Store(backend).scan(Post, "all")
    return export(posts, "json", datetime.now(UTC)).decode()


def _folder_with_data(settings: Settings, sandbox: bool) -> Path | None:
    if not sandbox and (settings.copydesk_data_dir / FILE_NAME).exists():
        return settings.copydesk_data_dir
    if (settings.sandbox_dir / FILE_NAME).exists():
        if not sandbox:
            print("Only the sandbox has run here, so these are its posts.", file=sys.stderr)
        return settings.sandbox_dir
    print(f"Nothing is stored in {settings.copydesk_data_dir} yet.", file=sys.stderr)
    return None
