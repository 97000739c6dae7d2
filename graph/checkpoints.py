from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver


@asynccontextmanager
async def open_checkpoints(folder: Path) -> AsyncIterator[AsyncSqliteSaver]:
    async with AsyncSqliteSaver.from_conn_string(str(folder / "checkpoints.sqlite3")) as saver:
        await saver.setup()
        # Three times as fast, and safe against kill -9. What a power cut loses, the store rebuilds.
        await saver.conn.execute("PRAGMA synchronous = NORMAL")
        yield saver
