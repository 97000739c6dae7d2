"""Plans and messages that format 1 left waiting. It is Friday 26 March 2027."""

import json

import pytest

from copydesk.posts.saving import thread_posts
from copydesk.store.backend import Key, Write
from sandbox.model.faults import HttpError
from sandbox.slack import CHANNEL, LEAD
from tests.formats.samples import contents, lay_out
from tests.formats.save import team_in
from tests.formats.test_to_format_2 import in_format_1, record
from tests.team import START, Thread, asked_of

# Threads of the sample: a plan for two posts on X that waits, and one that was written.
WAITING, WRITTEN = f"{CHANNEL}:1798210537.563578", f"{CHANNEL}:1798210537.936652"
TUE_THU = {"weekdays": [1, 3], "times": ["09:00:00"]}


@pytest.fixture
async def stored(tmp_path):
    await lay_out("version-1", tmp_path)
    records, _ = await contents(tmp_path)
    return {tuple(key): (json.loads(text), indexes) for key, text, indexes in records}


def altered(stored, table, id, indexes=None, **changes):
    fields, before = stored[table, id]
    return record(table, before if indexes is None else indexes, **fields | changes)


def timed(stored, thread, timing, **changes):
    outline = stored["plan", f"{thread}:p1"][0]["outline"]
    outline = outline | {"timing": outline["timing"] | timing}
    return altered(stored, "plan", f"{thread}:p1", outline=outline, **changes)


def open_in(thread):
    return dict.fromkeys(("open", f"open:{thread}"), START.timestamp())


def thread_at(team, id):
    return Thread(team.slack, *id.split(":"))


async def times_written(team, thread, count=2):
    await thread.card(f"Wrote {count} drafts")
    await team.quiet()
    return [post.when.split(" (")[0] for post in await thread_posts(team.store, thread.id)]


@pytest.mark.parametrize(
    ("timing", "first", "second"),
    [
        (
            {
                "weekdays": [1, 3],
                "times": ["09:00", "17:00"],
                "own_times": {1: ["09:00"], 3: ["17:00"]},
            },
            "Tue 30 Mar 2027, 09:00",
            "Thu 1 Apr 2027, 17:00",
        ),
        (
            {**TUE_THU, "start": "2027-04-05", "launch": True},
            "Mon 5 Apr 2027, 09:00",
            "Tue 6 Apr 2027, 09:00",
        ),
        (
            {"start": "2027-04-03", "end": "2027-04-20", "days": ["2027-04-03", "2027-04-20"]},
            "Sat 3 Apr 2027, 10:00",
            "Tue 20 Apr 2027, 10:00",
        ),
    ],
)
async def test_a_waiting_plan_is_approved_with_its_dates(stored, tmp_path, timing, first, second):
    await in_format_1(tmp_path, timed(stored, WAITING, timing))
    async with team_in(tmp_path) as team:
        thread = thread_at(team, WAITING)
        await (await thread.plan()).click("Approve plan")
        assert await times_written(team, thread) == [first, second]


async def test_a_waiting_plan_can_be_changed(stored, tmp_path):
    await in_format_1(tmp_path, timed(stored, WAITING, TUE_THU))
    async with team_in(tmp_path) as team:
        thread = thread_at(team, WAITING)
        change = {"kind": "change_plan", "later_by_days": 7, "count": 3}
        await thread.say(team.reads("three, a week later", change))
        await (await thread.plan("Plan 2")).click("Approve plan")
        days = [f"{day} Apr 2027, 09:00" for day in ("Tue 6", "Thu 8", "Tue 13")]
        assert await times_written(team, thread, 3) == days


async def test_a_waiting_plan_keeps_its_days_if_the_planner_is_skipped(stored, tmp_path):
    await in_format_1(tmp_path, timed(stored, WAITING, {"weekdays": [1, 3]}))
    async with team_in(tmp_path) as team:
        team.model.script(HttpError(401), when=asked_of("planner"))
        thread = thread_at(team, WAITING)
        await (await thread.plan()).click("Approve plan")
        await (await thread.card("1 task failed")).click("Skip")
        days = [f"{day} 2027, 09:00" for day in ("Tue 30 Mar", "Thu 1 Apr")]
        assert await times_written(team, thread) == days


async def test_a_run_under_way_writes_what_is_missing_at_the_times_it_chose(stored, tmp_path):
    plan = f"{WRITTEN}:p1"
    await in_format_1(
        tmp_path,
        timed(stored, WRITTEN, {}, state="running", ended_at=None),
        altered(stored, "turn", f"{plan}:decision1", open_in(WRITTEN), state="open"),
        altered(stored, "step", f"{plan}:s3", state="running"),
        altered(stored, "step", f"{plan}:s4", state="waiting"),
        Write(Key("post", f"{plan}:2"), None, {}),
    )
    async with team_in(tmp_path) as team:
        await team.quiet()
        days = [f"{day} Mar 2027, 10:00" for day in ("Mon 29", "Wed 31")]
        assert await times_written(team, thread_at(team, WRITTEN)) == days
        assert len(team.requests("creator")) == 1


@pytest.mark.parametrize(
    ("id", "kind", "state"),
    [(f"{CHANNEL}:1798210600.000001", "message", "open"), (f"{LEAD}:V1", "change", "failed")],
)
async def test_a_message_that_waited_or_had_failed_is_read(stored, tmp_path, id, kind, state):
    words = "make it three, & say <b> is bold"
    turn = stored["turn", WAITING][0] | {"id": id, "kind": kind, "state": state, "text": words}
    has_failed = state == "failed"
    notice = {"id": id, "text": "Wait", "failed_attempt": 1 if has_failed else None}
    view = {
        "id": id,
        "thread": WAITING,
        "shows": "notice",
        "subject": id,
        "order": 0,
        "revision": 1,
    }
    await in_format_1(
        tmp_path,
        record("turn", {} if has_failed else open_in(WAITING), **turn),
        record("notice", **stored["notice", WAITING][0] | notice),
        record("view", {"changed": 0, f"thread:{WAITING}": 99}, **view),
    )
    async with team_in(tmp_path) as team:
        thread = thread_at(team, WAITING)
        if has_failed:
            await team.quiet()
            assert not team.model.requests
            await (await thread.card("Wait")).click("Retry")
        await thread.plan("3 posts on X")
        assert len(team.requests("reader", words)) == 1
