"""Stores what Slack says about each channel: whether it is public, and who is in a private one.

Slack reports no changes, so Copydesk polls. One failed call changes nothing. A channel that Slack
keeps failing to confirm is marked as stale: it then counts as private, with unknown members.
"""

import asyncio
from collections.abc import Mapping
from time import monotonic
from typing import Any

import structlog
from slack_sdk.web.async_client import AsyncWebClient

from bot.sending.budget import Budget, Pace
from bot.sending.refusals import is_permanent
from bot.sending.slack_api import error_name, retry_after
from copydesk.access.visibility import Channel, known_channels
from copydesk.conversations.places import channel_of, is_in_a_dm
from copydesk.keyed_tasks import KeyedTasks
from copydesk.store import Store, Transaction

LOOK_SECONDS = 2
# At the usual pace, half a minute.
_SWEEPS_BETWEEN_LISTS = 15
_KINDS = "public_channel,private_channel,mpim"
_PAGE = 200

log = structlog.get_logger()


class Channels:
    def __init__(self, store: Store, client: AsyncWebClient, pace: Pace) -> None:
        self._store = store
        self._client = client
        self._pace = pace
        self._budget = Budget(pace.tier_4)
        self._looks = Budget(pace.tier_3)
        self._trouble = ""
        self._confirmed_at: dict[str, float] = {}
        self._wanted: asyncio.Queue[str] = asyncio.Queue()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self._look_when_wanted(KeyedTasks(group, self._look_in_turn)))
            while True:
                wait = await self.list_all()
                await asyncio.sleep(wait)

    def look_soon(self, place: str) -> None:
        """Asks in the background, so that a channel that was just made private is noticed."""
        self._wanted.put_nowait(channel_of(place))

    async def look(self, place: str) -> None:
        """Ask about one channel now. It takes a few seconds at most, whatever Slack does."""
        if await self._ask_about(place):
            return
        id, found = channel_of(place), None
        try:
            # The list has a rate limit of its own.
            async with asyncio.timeout(LOOK_SECONDS):
                found = (await self._list()).get(id)
        except Exception as error:
            self._log(error)
        await self._store.run_now(_keep, id, found)

    async def list_all(self) -> float:
        """Ask about every channel that the bot is in. Returns how long to wait until the next."""
        wait = _SWEEPS_BETWEEN_LISTS * self._pace.sweep_seconds
        before = {channel.id: channel for channel in await known_channels(self._store)}
        try:
            listed = await self._list()
            self._trouble = ""
        except Exception as error:
            self._log(error)
            listed = {}
            if not is_permanent(error):
                since = monotonic() - 2 * wait
                fresh = {id for id, at in self._confirmed_at.items() if at > since}
                before = {id: channel for id, channel in before.items() if id not in fresh}
            if error_name(error) != "missing_scope":
                wait = retry_after(error) or 5 * self._pace.retry_seconds
        await self._store.run(_keep_list, before, listed)
        for channel in listed.values():
            if channel.kind == "private":
                await self._budget.take(())
                await self._refresh_members(channel.id)
        return wait

    async def _ask_about(self, place: str) -> bool:
        """Asks Slack about one channel. False if it gave no answer, which changes nothing."""
        if is_in_a_dm(place):
            return True
        id, found = channel_of(place), None
        try:
            async with asyncio.timeout(LOOK_SECONDS):
                found = _channel((await self._client.conversations_info(channel=id))["channel"])
                self._confirmed_at[id] = monotonic()
                if found.kind == "private":
                    found = found.but(members=await self._members(id))
        except Exception as error:
            self._log(error)
            if not (found or is_permanent(error)):
                return False
            found = found and found.but(is_stale=True)
        await self._store.run_now(_keep, id, found)
        return True

    async def _list(self) -> dict[str, Channel]:
        pages = await self._client.users_conversations(types=_KINDS, limit=_PAGE)
        listed = {
            found["id"]: _channel(found) async for page in pages for found in page["channels"]
        }
        self._confirmed_at |= dict.fromkeys(listed, monotonic())
        return listed

    async def _look_when_wanted(self, looks: KeyedTasks) -> None:
        while True:
            looks.start(await self._wanted.get())

    async def _look_in_turn(self, id: str) -> None:
        """Every message asks for a look, and Slack allows fewer looks than messages."""
        if not is_in_a_dm(id):
            await self._looks.take(())
            await self._ask_about(id)

    async def _refresh_members(self, id: str) -> None:
        members = None
        try:
            members = await self._members(id)
        except Exception as error:
            self._log(error)
            self._budget.pause(retry_after(error))
        await self._store.run(_keep_members, id, members)

    async def _members(self, id: str) -> list[str]:
        pages = await self._client.conversations_members(channel=id, limit=_PAGE)
        return sorted([member async for page in pages for member in page["members"]])

    def _log(self, error: Exception) -> None:
        if (reason := error_name(error) or repr(error)) != self._trouble:
            log.warning(
                "Slack would not describe a channel; if that lasts, it counts as private",
                reason=reason,
            )
        self._trouble = reason


def _channel(found: dict[str, Any]) -> Channel:
    is_public = found.get("is_private") is False and not found.get("is_mpim")
    return Channel(
        id=found["id"],
        kind="public" if is_public else "private",
        is_shared=bool(found.get("is_ext_shared") or found.get("is_pending_ext_shared")),
    )


async def _keep(tx: Transaction, id: str, found: Channel | None) -> None:
    """Stores a channel.

    With None, marks it as stale. Its members stay unless new ones are given.
    """
    known = await tx.find(Channel, id)
    if known and not found:
        found = known.but(is_stale=True)
    elif known and found and found.members is None and found.kind == known.kind == "private":
        found = found.but(members=known.members, is_stale=found.is_stale or known.is_stale)
    if found and found != known:
        tx.put(found)


async def _keep_list(
    tx: Transaction, before: Mapping[str, Channel], listed: Mapping[str, Channel]
) -> None:
    for id in before.keys() | listed.keys():
        # Otherwise a newer answer came while the list was on its way.
        if await tx.find(Channel, id) == before.get(id):
            await _keep(tx, id, listed.get(id))


async def _keep_members(tx: Transaction, id: str, members: list[str] | None) -> None:
    if (known := await tx.find(Channel, id)) and known.kind == "private":
        await _keep(tx, id, known.but(members=members, is_stale=members is None))
