"""Gathers one person's overview, and keeps open Home tabs current."""

import asyncio
from contextlib import suppress
from datetime import datetime, timedelta
from time import monotonic
from zoneinfo import ZoneInfo

import structlog
from slack_sdk.web.async_client import AsyncWebClient

from bot.home.browsing import Browsing, calendar_list, calendar_page, waiting_list
from bot.home.desk import Desk
from bot.sending.budget import Budget, Pace
from bot.sending.links import Links
from bot.sending.slack_api import retry_after
from bot.slack.people import People
from bot.views.blocks import Block, Message, pages, section
from bot.views.overview import COUNTED, Overview, overview_blocks
from bot.views.series import ListedSeries
from copydesk.access.members import Member
from copydesk.access.visibility import Channel
from copydesk.brands.belonging import brand_id_of
from copydesk.brands.brand import WORKSPACE, has_brands, load_brand
from copydesk.brands.managing import brands_known_to
from copydesk.campaigns.plans import Plan
from copydesk.conversations.places import NOWHERE, is_in_a_dm
from copydesk.kit.records import load_kit
from copydesk.posts.post import Post
from copydesk.series.finding import series_shown_to
from copydesk.store import Record, Store, Transaction
from scheduler.pauses.pausing import brand_pauses, current_pause

SHOWN_AT_HOME = 20
_SHOWN_IN_A_MESSAGE = 6
# Slack does not say when someone leaves the tab.
WATCHED_FOR_SECONDS = 15 * 60
# People keep their place while they open a post, but yesterday's filter must not hide today's.
_CHOICE_LASTS = timedelta(minutes=15)
# Between refreshes, wait this many times as long as one took: a large calendar is slow.
_REST = 10

log = structlog.get_logger()


class HomeChoice(Record):
    """Stored under the member's id, because any process may be the one to draw their tab."""

    table = "home_choice"
    browsing: Browsing
    at: datetime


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

    async def browse(self, member_id: str, chosen: Browsing) -> None:
        async def keep(tx: Transaction) -> None:
            await tx.find(HomeChoice, member_id)
            tx.put(HomeChoice(id=member_id, browsing=chosen, at=tx.now))

        await self._store.run_now(keep)
        self.opened(member_id)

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

    async def opening_in(self, place: str) -> Browsing:
        """A channel's answer is about its brand. So is a DM's, once it has been given one."""
        brand = await brand_id_of(self._store, place)
        is_for_all = is_in_a_dm(place) and brand == WORKSPACE
        return (
            Browsing() if is_for_all or not await has_brands(self._store) else Browsing(brand=brand)
        )

    async def message(self, member_id: str, chosen: Browsing) -> Message:
        """It must fit one message, so it drops the kit's entries first, and then lines of posts."""
        most = _SHOWN_IN_A_MESSAGE
        for shown, is_brief in [(most, False), *((fewer, True) for fewer in range(most, 0, -1))]:
            blocks = await self._blocks(member_id, shown, chosen, is_brief=is_brief)
            if len(pages(message := Message("Your calendar", blocks))) == 1:
                break
        return message

    async def _blocks(
        self, member_id: str, shown: int, chosen: Browsing, *, is_brief: bool = False
    ) -> list[Block]:
        viewer = await self._people.get(member_id)
        if viewer.standing == "outsider":
            return [section("I work only for people in the workspace that installed me.")]
        return overview_blocks(await self._gather(viewer, shown, chosen), is_brief=is_brief)

    async def _publish(self, member_id: str) -> None:
        try:
            await self._people.get(member_id)  # Cached now, so that it is not timed below.
            began = monotonic()
            blocks = await self._blocks(
                member_id, SHOWN_AT_HOME, await self._last_chosen(member_id)
            )
            if self._opened_at[member_id] < began:  # A click that came meanwhile must not wait.
                self._rests_until[member_id] = began + (monotonic() - began) * _REST
            if blocks != self._shown.get(member_id):
                await self._budget.take(())
                view = {"type": "home", "blocks": blocks}
                await self._client.views_publish(user_id=member_id, view=view)
                self._shown[member_id] = blocks
        except Exception as error:
            log.warning("could not show a Home tab", reason=repr(error))
            await asyncio.sleep(retry_after(error) or 5 * self._pace.retry_seconds)

    async def _last_chosen(self, member_id: str) -> Browsing:
        choice = await self._store.find(HomeChoice, member_id)
        is_fresh = choice and self._store.clock() - choice.at < _CHOICE_LASTS
        return choice.browsing if choice and is_fresh else Browsing()

    async def _gather(self, viewer: Member, shown: int, chosen: Browsing) -> Overview:
        store, now = self._store, self._store.clock()
        desk = await Desk.of(store, viewer, chosen.brand)
        waits, calendar = waiting_list(desk, now), calendar_list(desk, chosen)
        waiting = await waits.page(chosen.waiting or waits.start, shown)
        page = await calendar_page(calendar, chosen, now, shown)
        is_all = not (page.previous or page.next)
        listed, known = waiting.records + page.records, await brands_known_to(store, viewer)
        # The kit and the settings are shown of one brand at a time.
        brand = desk.chosen or (known[0] if len(known) == 1 else None)
        brand = brand if brand in known else None
        names_brands = len(known) > 1 and not desk.chosen
        paused = {pause.brand: pause for pause in await brand_pauses(store)}
        in_view = [each for each in known if not desk.chosen or each == desk.chosen]
        return Overview(
            viewer=(await load_brand(store, WORKSPACE)).member(viewer),
            brands=known,
            brand=brand,
            paused_brands=[(each, paused[each.id]) for each in in_view if each.id in paused],
            brand_names={
                each.id: (await desk.brand_of(each.thread)).name for each in listed if names_brands
            },
            today=now.astimezone(ZoneInfo(desk.person.zone)).date(),
            chosen=chosen,
            pause=await current_pause(store),
            waiting=waiting,
            calendar=page,
            in_calendar=len(page.records) if is_all else await calendar.count(COUNTED + 1),
            links={each.id: await self._link(each) for each in listed},
            unplaced=await store.count(Post, f"without a card:{NOWHERE}") if viewer.is_full else 0,
            series=[
                ListedSeries(
                    each,
                    await self._links.to_view(each.id),
                    (await desk.brand_of(each.thread)).name * names_brands,
                )
                for each in await series_shown_to(store, viewer)
                if viewer.is_full and await desk.is_chosen(each.thread)
            ],
            kit=(await load_kit(store, brand.id)).entries if brand else (),
            knows_channels=bool(await store.count(Channel, "all")),
        )

    async def _link(self, listed: Plan | Post) -> str:
        if isinstance(listed, Plan):
            return await self._links.to_view(listed.card)
        return await self._links.to_post(listed)
