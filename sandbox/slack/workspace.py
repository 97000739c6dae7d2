"""What has been said, and a way to wait for it to change."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from sandbox.slack import state_file
from sandbox.slack.protocol import Json, SlackError

T = TypeVar("T")


@dataclass(frozen=True)
class Entry:
    """A message and what only the server knows about it.

    An entry is replaced, never changed, so another thread can write it to disk and the page's
    feed can tell what is new by identity.
    """

    channel: str
    message: Json
    model_label: str = ""
    only_for: str | None = None
    deleted: bool = False

    @property
    def ts(self) -> str:
        return str(self.message["ts"])

    @property
    def is_public(self) -> bool:
        return not self.deleted and self.only_for is None


class Workspace:
    def __init__(self, path: Path | None) -> None:
        self.entries: dict[str, Entry] = {}
        self.unacked: dict[str, Json] = {}
        self.files: dict[str, Json] = {}
        self.homes: dict[str, Json] = {}
        self.bot_removed_from: set[str] = set()
        self.contents: dict[str, bytes] = {}
        self.pings: list[tuple[str, str]] = []
        self._replies: dict[str, list[str]] = {}
        self._last_micros = 0
        self._change = asyncio.Event()
        self._path = path
        self._saved: Json = self._snapshot()
        self._saving = asyncio.Lock()

    def next_ts(self) -> str:
        """A timestamp that is unique in the workspace, even if the clock steps back."""
        self._last_micros = max(self._last_micros + 1, time.time_ns() // 1000)
        return "{}.{:06}".format(*divmod(self._last_micros, 1_000_000))

    def add(self, entry: Entry) -> Entry:
        self.entries[entry.ts] = entry
        if root := entry.message.get("thread_ts"):
            self._replies.setdefault(root, []).append(entry.ts)
        self.changed()
        return entry

    def revise(self, entry: Entry, **changes: Any) -> Entry:
        self.entries[entry.ts] = revised = replace(entry, **changes)
        self.changed()
        return revised

    def find(self, channel: str, ts: str, or_else: str = "message_not_found") -> Entry:
        entry = self.entries.get(ts)
        if entry is None or entry.channel != channel or not entry.is_public:
            raise SlackError(or_else)
        return entry

    def reply_fields(self, channel: str, thread_ts: str | None) -> Json:
        """What makes a message a reply. Threads do not nest: a reply's reply joins the root."""
        if not thread_ts:
            return {}
        parent = self.find(channel, thread_ts, or_else="cannot_reply_to_message").message
        root = self.entries[parent.get("thread_ts", thread_ts)]
        author = {"parent_user_id": root.message["user"]} if "user" in root.message else {}
        return {"thread_ts": root.ts, **author}

    def thread(self, channel: str, ts: str) -> list[Json]:
        root = self.find(channel, ts, or_else="thread_not_found").message
        entries = (self.entries[reply] for reply in self._replies.get(ts, ()))
        replies = [entry.message for entry in entries if entry.is_public]
        if not replies:
            return [root]
        summary = {
            "thread_ts": ts,
            "reply_count": len(replies),
            "reply_users": list(dict.fromkeys(r.get("user") or r["bot_id"] for r in replies)),
            "latest_reply": replies[-1]["ts"],
        }
        return [root | summary, *replies]

    def changed(self) -> None:
        self._change.set()
        self._change = asyncio.Event()

    async def until(self, predicate: Callable[[], T | None]) -> T:
        while not (value := predicate()):
            await self._change.wait()
        return value

    async def load(self) -> None:
        if self._path is None or self.entries:
            return
        state = await asyncio.to_thread(state_file.read, self._path)
        for fields in state.get("entries", ()):
            self._last_micros = int(self.add(Entry(**fields)).ts.replace(".", ""))
        self.unacked = state.get("unacked", {})
        self.homes = state.get("homes", {})
        files = state.get("files", {})
        self.contents = await asyncio.to_thread(state_file.read_contents, self._path, files)
        self.files = {file_id: files[file_id] for file_id in self.contents}
        self._saved = self._snapshot()

    async def save(self) -> None:
        """Return once everything so far is on disk. Callers that queue up share one write."""
        if self._path is not None:
            # A cancelled caller must not free the lock while its thread is still writing.
            await asyncio.shield(self._write(self._path))

    async def _write(self, path: Path) -> None:
        async with self._saving:
            if (state := self._snapshot()) != self._saved:
                new = {key: self.contents[key] for key in self.files.keys() - self._saved["files"]}
                await asyncio.to_thread(state_file.write, path, state, new)
                self._saved = state

    def _snapshot(self) -> Json:
        return {
            "entries": list(self.entries.values()),
            "unacked": dict(self.unacked),
            "files": dict(self.files),
            "homes": dict(self.homes),
        }
