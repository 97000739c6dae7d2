"""The Events API: which events a message raises, and their delivery until acknowledged."""

import asyncio
import contextlib
import time
from collections.abc import Collection, Mapping

from sandbox.slack.directory import APP, BOT_USER, TEAM, Kind, dm_channel, is_dm, is_shared
from sandbox.slack.protocol import AppDidNotRespond, Json, new_id
from sandbox.slack.socket_mode import SocketMode
from sandbox.slack.workspace import Entry, Workspace

# The wait before the first try and before each of the three retries.
DELAYS = (0, 0, 60, 300)
SCOPE_FOR_EVENT = {
    "app_home_opened": None,
    "app_mention": "app_mentions:read",
    "message.channels": "channels:history",
    "message.im": "im:history",
}


class Events:
    def __init__(
        self,
        workspace: Workspace,
        sockets: SocketMode,
        subscribed: Collection[str],
        scopes: Collection[str],
        members: Mapping[str, Collection[str]],
        kinds: Mapping[str, Kind],
    ) -> None:
        self._members = members
        self._kinds = kinds
        self._workspace = workspace
        self._sockets = sockets
        self._subscribed = {
            name
            for name, scope in SCOPE_FOR_EVENT.items()
            if name in subscribed and (scope is None or scope in scopes)
        }
        self._raised_by: dict[str, list[Json]] = {}
        self._deliveries: set[asyncio.Task[None]] = set()

    def posted(self, entry: Entry) -> None:
        subtype = {"subtype": "file_share"} if "files" in entry.message else {}
        self._announce(entry, self._as_event(entry) | subtype)

    def edited(self, before: Entry, after: Entry) -> None:
        change = self._change(before, "message_changed") | {"message": after.message}
        self._announce(after, change)

    def unfurled(self, before: Entry, after: Entry) -> None:
        change = self._change(before, "message_changed") | {"message": after.message}
        self._announce(after, change, may_mention=False)

    def deleted(self, entry: Entry) -> None:
        self._announce(entry, self._change(entry, "message_deleted") | {"deleted_ts": entry.ts})

    def home_opened(self, user: str, tab: str) -> None:
        if "app_home_opened" not in self._subscribed:
            return
        event: Json = {
            "type": "app_home_opened",
            "user": user,
            "channel": dm_channel(user),
            "tab": tab,
            "event_ts": self._workspace.next_ts(),
        }
        if tab == "home" and (view := self._workspace.homes.get(user)):
            event["view"] = view
        self._start(_callback(event, shared=False), first_attempt=0)

    def repeat(self, entry: Entry) -> None:
        """Deliver the latest events of a person's message again, as a retry."""
        if not self._raised_by.get(entry.ts):
            raise LookupError(f"Message {entry.ts} raised no event.")
        for payload in self._raised_by[entry.ts]:
            self._start(payload, first_attempt=1)

    def resume(self) -> None:
        """Retry what was unacknowledged when the server last stopped."""
        unacked, self._workspace.unacked = self._workspace.unacked, {}
        for payload in unacked.values():
            self._start(payload, first_attempt=1)

    async def close(self) -> None:
        for delivery in self._deliveries:
            delivery.cancel()
        await asyncio.gather(*self._deliveries, return_exceptions=True)

    def _change(self, before: Entry, subtype: str) -> Json:
        ts = self._workspace.next_ts()
        return {
            "type": "message",
            "subtype": subtype,
            "hidden": True,
            "previous_message": before.message,
            "channel": before.channel,
            "ts": ts,
            "event_ts": ts,
        }

    def _announce(self, entry: Entry, message_event: Json, *, may_mention: bool = True) -> None:
        if entry.channel in self._workspace.bot_removed_from:
            return
        by_another = entry.message.get("user") != BOT_USER
        if is_dm(entry.channel):
            events = {"message.im": message_event | {"channel_type": "im"}}
        else:
            is_public = self._kinds[entry.channel] == "public_channel"
            in_public = {"message.channels": message_event | {"channel_type": "channel"}}
            events = in_public if is_public else {}
            if by_another and may_mention and f"<@{BOT_USER}>" in entry.message["text"]:
                events["app_mention"] = self._as_event(entry) | {"type": "app_mention"}
        payloads = [
            _callback(event, shared=is_shared(self._members[entry.channel]))
            for name, event in events.items()
            if name in self._subscribed
        ]
        if by_another:
            self._raised_by[entry.ts] = payloads
        for payload in payloads:
            self._start(payload, first_attempt=0)

    def _start(self, payload: Json, first_attempt: int) -> None:
        key = new_id("")
        self._workspace.unacked[key] = payload
        delivery = asyncio.create_task(self._deliver(key, payload, first_attempt))
        self._deliveries.add(delivery)
        delivery.add_done_callback(self._deliveries.discard)

    async def _deliver(self, key: str, payload: Json, first_attempt: int) -> None:
        # The app must never know of a message that a crash could still take back.
        await self._workspace.save()
        connected = self._sockets.times_connected
        for attempt in range(first_attempt, len(DELAYS)):
            if attempt:
                await self._wait_to_retry(DELAYS[attempt], connected)
            connected = self._sockets.times_connected
            reason = "timeout" if attempt else ""
            with contextlib.suppress(AppDidNotRespond):
                await self._sockets.send(
                    "events_api", payload, retry_attempt=attempt, retry_reason=reason
                )
                break
        del self._workspace.unacked[key]
        self._workspace.changed()
        await self._workspace.save()

    async def _wait_to_retry(self, seconds: float, connected: int) -> None:
        """A new connection cuts the wait short, so nobody waits minutes for a restarted bot."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._workspace.until(lambda: self._sockets.times_connected > connected)
        await self._workspace.until(lambda: self._sockets.connections)

    def _as_event(self, entry: Entry) -> Json:
        event: Json = entry.message | {"channel": entry.channel, "event_ts": entry.ts}
        if "files" in event and is_shared(self._members[entry.channel]):
            # Slack Connect's events give only a file's id.
            withheld = {"mode": "file_access", "file_access": "check_file_info"}
            event["files"] = [{"id": file["id"], **withheld} for file in entry.message["files"]]
        return event


def _callback(event: Json, *, shared: bool) -> Json:
    return {
        "type": "event_callback",
        "token": "sandbox",
        "team_id": TEAM,
        "context_team_id": TEAM,
        "context_enterprise_id": None,
        "api_app_id": APP,
        "event": event,
        "event_id": new_id("Ev"),
        "event_time": int(time.time()),
        "is_ext_shared_channel": shared,
        "authorizations": [
            {
                "enterprise_id": None,
                "team_id": TEAM,
                "user_id": BOT_USER,
                "is_bot": True,
                "is_enterprise_install": False,
            }
        ],
    }
