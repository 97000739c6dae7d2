"""Every post of a plan has its date before anyone approves it. It is Friday 26 March 2027."""

import json
import re

import pytest

from copydesk.posts.saving import thread_posts
from sandbox.model.faults import Hold, Reply
from tests.team import BRIEF, asked_of

AT_NINE = {"times": ["09:00"]}


def rows(plan):
    found = re.findall(r"^\d+\. (\w+)\W+(\w+ \d+ \w+) 2027, (\d\d:\d\d)", plan.text, re.M)
    return [" ".join(row) for row in found]


def write(team, words, **request):
    return team.reads(words, {"kind": "write", "title": "Bottle", **request})


def change(team, words, **request):
    return team.reads(words, {"kind": "change_plan", **request})


async def days_written(team, thread):
    await thread.card("*Calendar*")
    return [f"{post.at:%a %d %b}" for post in await thread_posts(team.store, thread.id)]


async def test_teasers_come_before_the_launch_on_days_that_are_allowed_and_move_with_it(team):
    offsets = {"Launch": 0, "Hint": -30, "Peek": -2, "Thanks": 0}
    posts = [{"network": "x", "angle": a, "days_from_launch": n} for a, n in offsets.items()]
    team.model.script(Reply(json.dumps({"posts": posts})), when=asked_of("manager"))
    when = {"not_weekdays": ["Saturday", "Sunday"], **AT_NINE}
    launch = {"day": 6, "month": "April"}
    thread = await team.mention(write(team, "tease it", networks=["X"], launch=launch, when=when))
    plan = await thread.plan()
    days = "Mon 29 Mar", "Mon 5 Apr", "Tue 6 Apr", "Wed 7 Apr"
    assert rows(plan) == [f"X {day} 09:00" for day in days]
    assert re.findall("·  (.*)", plan.text) == ["Hint", "Peek", "Launch", "Thanks"]

    await thread.say(change(team, "it slips a week", later_by_days=7))
    await (await thread.plan("Launch: Tue 13 Apr 2027")).click("Approve plan")
    assert await days_written(team, thread) == [
        "Mon 05 Apr",
        "Mon 12 Apr",
        "Tue 13 Apr",
        "Wed 14 Apr",
    ]


async def test_each_network_keeps_its_own_days_when_more_posts_are_added(team):
    groups = [
        {"networks": ["LinkedIn"], "when": {"weekdays": ["Monday"], "interval": 2}},
        {"networks": ["X"], "when": {"weekdays": ["Friday"], "nth": [1]}},
    ]
    thread = await team.mention(write(team, "own days", count=3, groups=groups))
    plan = await thread.plan()
    assert rows(plan) == [
        "LinkedIn Mon 29 Mar 10:00",
        "X Fri 2 Apr 10:00",
        "LinkedIn Mon 12 Apr 10:00",
    ]
    await plan.click("Approve plan")
    await thread.card("*Calendar*")
    await team.quiet()

    taken = {"on": [{"day": 2, "month": "April"}], "times": ["10:00"]}
    await thread.say(write(team, "one on the 2nd", count=1, networks=["X"], when=taken))
    await thread.card("two posts on X at Fri 2 Apr 2027, 10:00")
    await thread.say("add two more")
    assert rows(await thread.plan("Plan 2")) == ["LinkedIn Mon 26 Apr 10:00", "X Fri 7 May 10:00"]


async def test_a_change_says_when_the_network_to_drop_is_not_in_the_plan(team):
    thread = await team.mention(BRIEF)
    await thread.plan()
    await thread.say(change(team, "only X", drop_networks=["Threads"]))
    assert not (await thread.card("No post was on Threads, so I dropped no network")).buttons
    await thread.say(change(team, "two, and only X", drop_networks=["Facebook"], count=2))
    await thread.plan("Posts: 3 → 2\nNo post was on Facebook, so I dropped no network")


async def test_a_change_says_what_changed_or_that_nothing_did(team):
    thread = await team.mention(BRIEF)
    await thread.plan()
    await thread.say(
        change(team, "ditch linkedin and make it 4", drop_networks=["LinkedIn"], count=4)
    )
    plan = await thread.plan("4 posts on X")
    assert "Changed\nPosts: 3 → 4\nPost 2: LinkedIn → X\nGoal" in plan.text

    at_five = {"number": 2, "when": {"on": [{"weekday": "Friday"}], "times": ["17:00"]}}
    await thread.say(change(team, "the second on friday at 5", posts=[at_five]))
    plan = await thread.plan("Changed\nPost 2: Thu 1 Apr 2027, 09:00 → Fri 2 Apr 2027, 17:00\nGoal")

    await thread.say("make it four")
    await thread.card("already like that, so I changed nothing")
    await plan.click("Approve plan")
    assert await days_written(team, thread) == [
        "Tue 30 Mar",
        "Fri 02 Apr",
        "Tue 06 Apr",
        "Thu 08 Apr",
    ]


async def test_a_time_that_is_not_understood_is_asked_about_and_the_answer_completes_it(team):
    brief = "two on X after the keynote. The lid is made of cork."
    asked = {"count": 2, "networks": ["X"]}
    thread = await team.mention(write(team, brief, **asked, when={"words": "after the keynote"}))
    await thread.card("Which day and time do you mean by “after the keynote”?")
    wrong = {"start": {"weekday": "Monday", "day": 6, "month": "April"}}
    await thread.say(write(team, "from Monday 6 April", **asked, when=wrong))
    question = await thread.card("is a Tuesday, not a Monday")
    assert not team.requests("manager")
    write(team, "Mon 5 Apr 2027", **asked, when={"start": {"day": 5, "month": "April"}})
    await question.click("Mon 5 Apr 2027")
    assert rows(await thread.plan()) == ["X Mon 5 Apr 10:00", "X Wed 7 Apr 10:00"]
    assert team.requests("manager", "made of cork")


async def test_a_request_that_waited_behind_a_run_can_be_asked_about_too(team):
    await team.start_with_search()
    team.model.script(stuck := Hold(), when=asked_of("analyzer"))
    thread = await team.running()
    await stuck.reached()
    await thread.say(
        write(team, "one about the cork lid, soonish", count=1, when={"words": "soonish"})
    )
    await thread.card("I'll take this next")
    stuck.release()
    await thread.card("mean by “soonish”")
    await thread.say(write(team, "tomorrow", count=1, when={"on": [{"days": 1}]}))
    assert "Sat 27 Mar" in (await thread.card("*Post 4")).text
    assert team.requests("creator", "cork lid")


async def test_in_a_plan_approved_late_a_rule_moves_on_and_a_named_day_does_not(team):
    groups = [
        {"networks": ["X"], "count": 2, "when": {"weekdays": ["Monday"], "interval": 2}},
        {"networks": ["LinkedIn"], "count": 1, "when": {"on": [{"days": 1}]}},
    ]
    thread = await team.mention(write(team, "late", groups=groups, when=AT_NINE))
    plan = await thread.plan()
    team.advance(days=5)
    await plan.click("Approve plan")
    assert await days_written(team, thread) == ["Sat 27 Mar", "Mon 12 Apr", "Mon 26 Apr"]
    await thread.card("Some of the plan's dates had passed")
    assert "Approve" not in (await thread.card("Its time has passed")).buttons


async def test_a_new_time_for_one_network_moves_no_day_and_no_other_network(team):
    when = {"weekdays": ["Tuesday", "Thursday"], **AT_NINE}
    asked = write(team, "two each", count=4, networks=["X", "LinkedIn"], when=when)
    thread = await team.mention(asked)
    before = rows(await thread.plan())
    groups = [{"networks": ["LinkedIn"], "when": {"times": ["12:30"]}}]
    await thread.say(change(team, "linkedin at half twelve", groups=groups))
    later = [row.replace("09:00", "12:30") if "LinkedIn" in row else row for row in before]
    assert rows(await thread.plan("12:30")) == later != before


@pytest.mark.parametrize(
    ("last_day", "days"),
    [
        ("2027-03-29", ["Sat 27 Mar", "Sun 28 Mar", "Mon 29 Mar"]),
        ("2027-03-26", ["Fri 26 Mar"] * 3),
        ("2027-04-30", ["Mon 29 Mar", "Wed 31 Mar", "Fri 2 Apr"]),
    ],
)
async def test_the_planner_gets_posts_out_before_what_they_announce(team, last_day, days):
    plan = await toad_patrol(team, last_day)
    assert [row[2:-6] for row in rows(plan)] == days
    assert "too late" not in plan.text


async def toad_patrol(team, *last_days):
    for last_day in last_days:
        rule = {"weekdays": ["Mon", "Wed", "Fri"], "hour": 10, "last_day": last_day}
        team.model.script(Reply(json.dumps(rule)), when=asked_of("planner", "toad patrol"))
    brief = write(team, "3 posts on X to find people for the toad patrol", count=3, networks=["X"])
    return await (await team.mention(brief)).plan()


@pytest.mark.slow
async def test_a_last_day_that_cannot_be_read_is_asked_for_again_and_then_owned_up_to(team):
    plan = await toad_patrol(team, "Monday", "2027-03-29")
    assert rows(plan)[-1] == "X Mon 29 Mar 10:00"
    assert "too late" not in plan.text
    assert "could not work out" in (await toad_patrol(team, "soon", "soon")).text


@pytest.mark.slow
async def test_the_plan_names_a_last_day_that_its_posts_miss(team):
    plan = await toad_patrol(team, "2027-03-01")
    assert "3 posts may be too late" in plan.text
    assert "Mon 1 Mar 2027" in plan.text
    await plan.thread.say(change(team, "make it two", count=2))
    await plan.thread.plan("2 posts may be too late")


@pytest.mark.parametrize(
    ("more", "offset", "expected"),
    [
        ({"count": 3}, -4, ["X Fri 2 Apr", "X Tue 6 Apr", "LinkedIn Tue 6 Apr"]),
        (
            {"add_networks": ["Bluesky"]},
            0,
            ["X Tue 6 Apr", "LinkedIn Tue 6 Apr", "Bluesky Tue 6 Apr"],
        ),
    ],
)
async def test_a_post_that_is_added_to_a_launch_gets_its_day_from_the_manager(
    team, more, offset, expected
):
    def propose(*offsets):
        posts = [{"network": "x", "angle": "It", "days_from_launch": n} for n in offsets]
        team.model.script(Reply(json.dumps({"posts": posts})), when=asked_of("manager"))

    propose(0, 0)
    launch = {"day": 6, "month": "April"}
    thread = await team.mention(write(team, "launch", networks=["X", "LinkedIn"], launch=launch))
    await thread.plan()
    propose(0, 0, offset)
    await thread.say(change(team, "one more", **more))
    assert [row[:-6] for row in rows(await thread.plan("Plan 2"))] == expected


async def test_one_piece_of_news_goes_out_everywhere_on_one_day(team):
    rule = {"weekdays": ["Tue", "Thu"], "hour": 10, "same_day": True, "last_day": "2027-03-31"}
    team.model.script(Reply(json.dumps(rule)), when=asked_of("planner"))
    thread = await team.mention(write(team, "it is back", count=2, networks=["X", "LinkedIn"]))
    assert rows(await thread.plan()) == ["X Tue 30 Mar 10:00", "LinkedIn Tue 30 Mar 10:00"]

    await thread.say(change(team, "bluesky too", add_networks=["Bluesky"]))
    plan = await thread.plan("Bluesky")
    assert [row[-16:] for row in rows(plan)] == ["Tue 30 Mar 10:00"] * 3

    team.advance(days=5)
    await plan.click("Approve plan")
    assert await days_written(team, thread) == ["Wed 31 Mar"] * 3, "not after its last day"


async def test_posts_that_are_added_keep_to_the_planners_last_day(team):
    rule = {"weekdays": ["Mon", "Wed"], "hour": 10, "last_day": "2027-04-02"}
    team.model.script(Reply(json.dumps(rule)), when=asked_of("planner"))
    thread = await team.mention(write(team, "the sale ends on Friday", count=2, networks=["X"]))
    await thread.plan()
    await thread.say(change(team, "make it 4", count=4))
    days = [row[2:-6] for row in rows(await thread.plan("4 posts"))]
    assert days == ["Mon 29 Mar", "Wed 31 Mar", "Thu 1 Apr", "Fri 2 Apr"]
