"""Whatever happens in one brand, another's prompts, checks and views are as if it had not."""

import asyncio
import json
from collections import Counter, defaultdict
from contextlib import suppress
from datetime import time, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from bot.actions.apply import apply_message
from bot.actions.asked import Asked
from bot.actions.clicks import click
from bot.home.browsing import Browsing, calendar_list, waiting_list
from bot.home.desk import Desk
from bot.sending.render import Renderer
from bot.slack.buttons import Press, press_on
from copydesk import requests
from copydesk.access.members import Member
from copydesk.access.visibility import Channel
from copydesk.brands.belonging import brand_id_of, settle_brand
from copydesk.brands.managing import give_brand
from copydesk.calendar.collisions import booked
from copydesk.campaigns.campaign import open_campaign
from copydesk.checks.sources import rules_for
from copydesk.conversations.history import Conversation, Said
from copydesk.errors import Refused
from copydesk.kit.changes import teach
from copydesk.kit.entries import Entry
from copydesk.kit.rechecking import recheck
from copydesk.kit.records import entries_for, scopes_of
from copydesk.outbox.views import View
from copydesk.posts.post import Change, Post
from copydesk.posts.saving import save_post
from copydesk.posts.values import Approval
from copydesk.store import Store
from copydesk.store.sqlite import open_sqlite
from graph.reader.situation import as_lines, situation_in
from graph.tools.archive import posted_before
from scheduler.delivery import handle_alarm
from scheduler.follow_ups.digests import MorningDigests
from scheduler.timers import _hold_overdue
from tests.team import START

LEAD = Member(id="ULEAD", name="Lead", zone="UTC", standing="approver")
# Public channels, a private one, and a DM and a channel that have had both brands.
PLACES = ("Cfirst{}", "Csecond{}", "Cprivate{}", "DLEAD", "Cswitched")
WORDS = ("Our bottle costs $49.", "Our bottle costs $59.", "A superb launch.")
LESSONS = (*(Entry("fact", words) for words in WORDS[:2]), Entry("banned", "superb"))
REQUESTS = {
    "list": requests.ListPosts(),
    "results": requests.ListPosts(only="posted"),
    "export": requests.Export(format="csv"),
    "kit": requests.ShowKit(),
    "hold": requests.Hold(every_campaign=True),
    "hold here": requests.Hold(),
    "skip": requests.Skip(),
    "pause": requests.Pause(brand="this"),
}
DEEDS = ("draft", "approve", "approve", "publish", "teach", "teach", "resume", *REQUESTS)
STEPS = st.tuples(
    st.sampled_from(["ours", "theirs", "theirs"]),
    st.sampled_from([*DEEDS, "wait"]),
    st.integers(0, len(PLACES) - 1),
    st.integers(0, 2),
)
# Every deed, by both, in every kind of place.
BUSY = [
    (side, deed, place, place % 3)
    for deed in ("teach", "teach", "publish", "approve", "list", "export", "hold here", "wait")
    for place in range(len(PLACES))
    for side in ("theirs", "ours")
] + [("theirs", deed, 0, 1) for deed in ("hold", "pause", "wait", "resume")]


async def no_uploads(pictures):
    return {}


class Agency:
    def __init__(self, backend):
        self.now, self.records = START, defaultdict(dict)
        self.store = Store(backend, lambda: self.now)
        self.mornings = MorningDigests(time(12, 20))

    async def run(self, change, *args):
        async def noted(tx):
            return await change(tx, *args), tx.written

        with suppress(Refused):
            result, written = await self.store.run(noted)
            for record in filter(None, written.values()):
                self.records[type(record)][record.id] = record
            return result

    def thread(self, side, place, *, is_empty=False):
        return f"{PLACES[place].format(side)}:{1 + (side == 'ours')}.{int(is_empty)}"

    async def set_up(self, tx, side, name):
        for place, pattern in enumerate(PLACES):
            channel = pattern.format(side)
            if channel.startswith("C") and not await tx.find(Channel, channel):
                private = {"kind": "private", "members": [LEAD.id]}
                tx.put(Channel(id=channel, **(private if place == 2 else {"kind": "public"})))
            await give_brand(tx, channel, name, LEAD)
            await open_campaign(tx, self.thread(side, place), LEAD, tx.now)
            await settle_brand(tx, self.thread(side, place, is_empty=True))

    async def act(self, tx, id, side, deed, place, choice):
        thread = self.thread(side, place)
        if deed == "teach":
            # By turns for the brand, and for this place alone.
            scope = (await scopes_of(tx, thread))[int(id[-3:]) // 2 % 2]
            await teach(tx, id, thread, scope, [LESSONS[choice]], LEAD)
        elif deed == "resume":
            await click(tx, id, Press(verb="resume", subject="", seen=thread), thread, LEAD)
        elif deed in REQUESTS:
            thread = self.thread(side, place, is_empty=choice > 0)
            said = Said(by=LEAD, at=tx.now, text=deed)
            await apply_message(Asked(tx, id, thread, said), [REQUESTS[deed]])
        else:
            number = await tx.count(Post, f"thread:{thread}") + 1
            where = {"thread": thread, "number": number, "owner": LEAD.id, "card": id}
            at = tx.now + timedelta(minutes=30 * (choice + 1))
            post = Post(id=id, network="x", zone="UTC", text=WORDS[choice], at=at, **where)
            if deed == "publish":
                went_out = Change(action="posted", by=LEAD.id, at=tx.now)
                post = post.but(state="posted", approval=Approval(by=LEAD.id), history=[went_out])
            await save_post(tx, post)

    async def step(self, id, side, deed, place, choice):
        if deed == "wait":
            # The second is long enough to count as downtime.
            self.now += timedelta(minutes=(30, 100, 30)[choice])
        else:
            await self.run(self.act, id, side, deed, place, choice)
        if deed == "approve":
            press = press_on(self.records[Post][id], "approve")
            await self.run(click, f"{id}:click", press, self.thread(side, place), LEAD)
        while await self.run(_hold_overdue):
            pass
        for post in list(self.records[Post].values()):
            if deed == "teach":
                await self.run(recheck, post.id)
            if post.alarm and post.alarm <= self.now:
                await self.run(handle_alarm, post.id)
        await self.run(self.mornings._send, time(12, 20))

    async def all_of_ours(self):
        store, seen = self.store, {}
        brand = await brand_id_of(store, self.thread("ours", 0))
        said = Said(by=LEAD, at=self.now, text="hello")
        for place in range(len(PLACES)):
            thread, empty = self.thread("ours", place), self.thread("ours", place, is_empty=True)
            rules = await rules_for(store, thread, "x", "")
            talk, situation = (
                Conversation(id=empty, at=self.now),
                await situation_in(store, empty, LEAD),
            )
            booking = await booked(store, thread, "x", START, self.now + timedelta(days=1))
            seen[f"kit {place}"] = await entries_for(store, thread)
            seen[f"checks {place}"] = rules.sources, rules.banned, rules.corrections
            seen[f"research {place}"] = await posted_before(store, thread)
            seen[f"planner {place}"] = [post.id for post in booking]
            seen[f"reader {place}"] = as_lines(situation, talk, said, [], in_main_box=False)
        desk = await Desk.of(store, LEAD, brand)
        lists = waiting_list(desk, self.now), calendar_list(desk, Browsing(state="any"))
        seen["home"] = [[r.id for r in (await one.page(one.start, 99)).records] for one in lists]
        renderer = Renderer(store, "https://slack.example/", no_uploads)
        seen["views"] = Counter(
            [
                json.dumps([view.thread, await renderer.pages(view)], default=str)
                for view in self.records[View].values()
                if await brand_id_of(store, view.thread) == brand
            ]
        )
        return seen


async def ours_after(steps, names, *, without_theirs):
    with TemporaryDirectory() as folder:
        async with open_sqlite(Path(folder)) as backend:
            backend._thread.submit(backend._db.execute, "PRAGMA synchronous = OFF").result()
            agency = Agency(backend)
            for side, name in zip(("theirs", "ours"), names, strict=True):
                await agency.store.run(give_brand, f"Cfirst{side}", name, LEAD)
                await agency.store.run(agency.set_up, side, name)
            await agency.run(agency.mornings._send, time(12, 20))
            for number, (side, deed, *how) in enumerate(steps):
                if side == "ours" or deed == "wait" or not without_theirs:
                    await agency.step(f"step{number:03}", side, deed, *how)
            return await agency.all_of_ours()


def with_and_without_theirs(steps, names):
    return [asyncio.run(ours_after(steps, names, without_theirs=w)) for w in (False, True)]


@settings(max_examples=12, suppress_health_check=list(HealthCheck))
@given(
    names=st.permutations(["Workspace", "Acme", "Globex"]).map(lambda names: names[:2]),
    steps=st.lists(STEPS, min_size=20, max_size=30),
)
@example(names=["Workspace", "Acme"], steps=BUSY)
def test_nothing_of_one_brand_reaches_another(names, steps):
    with_theirs, alone = with_and_without_theirs(steps, names)
    assert with_theirs == alone


@pytest.mark.slow
def test_within_one_brand_each_of_those_is_shared():
    """So the test above can fail, in every respect that it compares."""
    steps = [step for step in BUSY if step[0] == "theirs"]
    with_theirs, alone = with_and_without_theirs(steps[:20], ["Acme", "Acme"])
    differ = {name.split()[0] for name in alone if with_theirs[name] != alone[name]}
    assert differ == {"kit", "checks", "research", "planner", "reader", "home", "views"}
