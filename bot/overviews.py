"""Gathers one person's overview, and keeps open Home tabs current."""

import asyncio
from contextlib import suppress
from datetime import timedelta
from time import monotonic

import structlog
from slack_sdk.web.async_client import AsyncWebClient

from bot.people import People
from bot.sending.budget import Budget, Pace
from bot.sending.links import Links
from bot.sending.wire import retry_after
from bot.views.blocks import Block, section
from bot.views.overview import Overview, overview_blocks
from copydesk.kit.records import load_kit
from copydesk.members import Member
from copydesk.places import NOWHERE
from copydesk.plans import Plan
from copydesk.posts import Post
from copydesk.store import Store
from copydesk.visibility import WORKSPACE, Channel, may_show
from copydesk.visible_posts import Sight
from scheduler.pausing import current_pause

SHOWN_AT_HOME = 20
# Slack does not say when someone leaves the tab.
WATCHED_FOR_SECONDS = 15 * 60
_MISSED_LONG_AGO = timedelta(days=7)
_COUNTED = 100
# An open tab rests this many times as long as it took to gather, as a large calendar is slow.
_REST = 10

log = structlog.get_logger()


class Overviews:
    def __init__(
        self, store: Store, client: AsyncWebClient, people: People, workspace_url: str, pace: Pace
    ) -> None:
        self._store = store
        self._client = client
        self._people = people
        self._links = Links(store, workspace_url)
        self._pace = pace
        self._budget = Budget(pace.tier_4)
        self._wake = asyncio.Event()
        self._opened_at: dict[str, float] = {}
        self._rests_until: dict[str, float] = {}
        self._shown: dict[str, list[Block]] = {}

    def opened(self, member_id: str) -> None:
        self._opened_at[member_id] = monotonic()
        self._shown.pop(member_id, None)
        self._rests_until.pop(member_id, None)
        self._wake.set()

    async def run(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(self._pace.sweep_seconds):
                    await self._wake.wait()
            self._wake.clear()
            for member_id, since in list(self._opened_at.items()):
                if monotonic() - since > WATCHED_FOR_SECONDS:
                    del self._opened_at[member_id]
                elif monotonic() >= self._rests_until.get(member_id, 0):
                    await self._publish(member_id)

    async def blocks(self, member_id: str, shown: int) -> list[Block]:
        viewer = await self._people.get(member_id)
        if viewer.standing == "outsider":
            return [section("I work only for people in the workspace that installed me.")]
        return overview_blocks(await self._gather(viewer, shown))

    async def _publish(self, member_id: str) -> None:
        try:
            await self._people.get(member_id)  # Waiting for Slack earns no rest.
            began = monotonic()
            blocks = await self.blocks(member_id, SHOWN_AT_HOME)
            self._rests_until[member_id] = began + (monotonic() - began) * _REST
            if blocks != self._shown.get(member_id):
                await self._budget.take(())
                view = {"type": "home", "blocks": blocks}
                await self._client.views_publish(user_id=member_id, view=view)
                self._shown[member_id] = blocks
        except Exception as error:
            log.warning("could not show a Home tab", reason=repr(error))
            await asyncio.sleep(retry_after(error) or 5 * self._pace.retry_seconds)

    async def _gather(self, viewer: Member, shown: int) -> Overview:
        store, sight = self._store, Sight(self._store, viewer)
        waiting = await self._waiting(viewer, sight, shown + 1)
        coming = await sight.first(_COUNTED + 1, "scheduled") if viewer.is_full else []
        plans = [
            plan
            for plan in await store.scan(Plan, "waiting")
            if (plan.asker == viewer.id or viewer.standing == "approver")
            and await may_show(store, plan.thread, viewer, [plan.asker])
        ]
        has_the_kit = await may_show(store, WORKSPACE, viewer)
        return Overview(
            viewer=viewer,
            pause=await current_pause(store),
            plans=[(plan, await self._links.to_view(plan.card)) for plan in plans[-(shown // 2) :]],
            waiting=await self._links.listed(waiting[:shown]),
            more_waiting=len(waiting) > shown or len(plans) > shown // 2,
            coming=await self._links.listed(coming[:shown]),
            all_coming=min(len(coming), _COUNTED),
            more_coming=len(coming) > _COUNTED,
            unplaced=await store.count(Post, f"without a card:{NOWHERE}") if viewer.is_full else 0,
            kit=(await load_kit(store, WORKSPACE)).entries if has_the_kit else (),
            knows_channels=bool(await store.count(Channel, "all")),
        )

    async def _waiting(self, viewer: Member, sight: Sight, enough: int) -> list[Post]:
        """Nothing is too old to wait. What needs an answer comes first, and old misses last."""
        long_ago = self._store.clock() - _MISSED_LONG_AGO

        def urgency(post: Post) -> tuple[bool, bool, float]:
            is_old = post.state == "missed" and post.has_passed(long_ago)
            at = post.at.timestamp() if post.at else 0
            return post.state not in ("due", "unknown"), is_old, at

        posts = [post async for post in sight.posts(f"waits for:{viewer.id}")]
        if viewer.standing == "approver":
            posts += await sight.first(enough, "waits for approval")
        return sorted({post.id: post for post in posts}.values(), key=urgency)[:enough]
