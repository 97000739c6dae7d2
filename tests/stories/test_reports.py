"""The weekly report, and “what worked?”."""

import asyncio
import json
from datetime import timedelta
from io import BytesIO

import pytest
from PIL import Image

from copydesk.store import Store
from sandbox.slack import CHANNEL, GUEST, LEAD, WRITER, dm_channel
from scheduler.reports.weekly import order_due_reports
from tests.conftest import on_every_store
from tests.history import past_post, past_quarter, remember
from tests.privacy import BOARD, SALES, TRIO, add_channels, prompts_of
from tests.standing import start_series
from tests.stories.test_accounts import accounts_card, add
from tests.team import START, Thread

pytestmark = pytest.mark.slow

DAY = timedelta(days=1)


def reports(team, channel=CHANNEL):
    return team.top_level(channel, "Weekly report")


async def latest_plan(team):
    await team.quiet()
    openings = [m for m in team.slack.messages(CHANNEL) if "took up a suggestion" in m["text"]]
    return await Thread(team.slack, CHANNEL, openings[-1]["ts"]).plan()


async def started(team, report, suggestion):
    await report.click(suggestion)
    return await latest_plan(team)


async def test_monday_brings_the_week_with_a_chart_gaps_and_a_button_that_starts_a_plan(team):
    await remember(
        team,
        *(past_post(START - n * DAY, 10) for n in (8, 9, 10)),
        *(past_post(START - n * DAY, 500, network="x") for n in (8, 9, 10)),
        past_post(START - DAY, 60, "A small account's hit <!channel>"),
        past_post(START - 2 * DAY, 200, "A large account's flop", network="x"),
        past_post(START - 3 * DAY, None),
        past_post(START - 4 * DAY, None, state="skipped"),
    )
    await team.draft(when="on X on Tuesday at 9am")
    await team.pass_time(days=2, hours=12)
    assert not reports(team)
    await team.pass_time(hours=12)
    (report,) = reports(team)
    assert "3 of 4 planned posts went out, with 1 skipped. No figures yet for 1 post" in report.text
    assert "Weakest" not in report.text, "two posts are too few to rank"
    assert "60 engagements, where 10 is usual" in report.text.split("How each did")[1]
    assert "https://example.com/" in json.dumps(report.message["blocks"])
    assert "<!channel>" not in report.message["text"]
    ((picture, alt),) = report.pictures
    assert Image.open(BytesIO(picture)).format == "PNG"
    for figures in ("15–21 Mar: 1,530 engagements, 6 posts", "260 engagements, 2 of 3 posts"):
        assert figures in alt
        assert figures in report.text
    assert "Too few posts" in report.text
    assert "1 post planned, 1 of them not approved yet" in report.text
    assert "Nothing on Wed 31 Mar and Thu 1 Apr" in report.text
    assert "Nothing for Bluesky" in report.text
    assert report.buttons == ["Fill the gap", "Follow it up", "Turn off"]

    month = await (await team.mention("what worked this month?")).card("What worked")
    best, weakest = month.text.split("Weakest")
    assert best.split("Best\n")[1].startswith("A small account's hit")
    assert weakest.startswith("\nA large account's flop")

    assert "Only full members" in await report.refusal("Fill the gap", GUEST)
    await report.click("Fill the gap", WRITER)
    assert "already started" in await report.refusal("Fill the gap")
    plan = await latest_plan(team)
    assert [w in plan.text for w in ("2 posts on Bluesky", "Wed 31 Mar", "Thu 1 Apr")] == [True] * 3


@on_every_store
async def test_a_week_is_reported_once_and_downtime_brings_only_the_latest(team):
    await remember(team, past_post(START - DAY, 5))
    team.slack.fail("chat.postMessage", "drop_response")
    team.advance(days=3)
    # Other processes have their own locks, and share only the data.
    others = [Store(team.store.backend, team.clock) for _ in range(3)]
    await asyncio.gather(*map(order_due_reports, others))
    await team.quiet()
    await team.start()
    await team.pass_time(days=1)
    assert len(reports(team)) == 1

    await remember(team, *(past_post(START + n * DAY, 5) for n in (3, 10, 17)))
    await team.stop()
    team.advance(weeks=3)
    await team.start()
    await team.quiet()
    _, latest = reports(team)
    assert "Mon 12 Apr 2027 to Sun 18 Apr 2027" in latest.text
    await team.pass_time(weeks=1)
    assert len(reports(team)) == 2, "a week with no post has nothing to say"


async def test_an_approver_turns_it_off_and_on_again_in_another_channel(idle_team):
    add_channels((team := idle_team).slack)
    await team.start(copydesk_approvers=[LEAD])
    await remember(team, *(past_post(START + n * DAY, 5) for n in (-1, 6, 13)))
    await team.pass_time(days=3)
    (report,) = reports(team)
    assert "Only an approver" in await report.refusal("Turn off", WRITER)
    await report.click("Turn off")
    await team.pass_time(weeks=1)
    (report,) = reports(team)
    assert report.buttons[-1] == "Turn on"
    await (await team.mention("weekly report on", channel=SALES)).card("comes to this channel")
    await team.pass_time(weeks=1)
    assert (len(reports(team)), len(reports(team, SALES))) == (1, 1)


async def test_each_channel_that_turns_it_on_has_its_own_until_it_turns_it_off(idle_team):
    add_channels((team := idle_team).slack)
    await team.start()
    places = (CHANNEL, BOARD, TRIO)
    for place in places:
        days = (START + n * DAY for n in (-1, 6, 13, 20))
        await remember(team, *(past_post(day, 5, f"Words of {place}", place) for day in days))

    async def after_a_week():
        await team.pass_time(weeks=1)
        return [len(reports(team, place)) for place in places]

    assert await after_a_week() == [1, 0, 0]
    for place in (BOARD, TRIO):
        await (await team.mention("weekly report on", channel=place)).card("comes to this channel")
    assert await after_a_week() == [2, 1, 1]
    assert [place in reports(team, BOARD)[0].text for place in places] == [True, True, False]

    (report,) = reports(team, BOARD)
    for _ in range(2):
        await report.click("Turn off")
    await (await team.mention("weekly report off")).card("is off in this channel")
    await team.quiet()
    assert [reports(team, p)[-1].buttons[-1] for p in places] == ["Turn on", "Turn on", "Turn off"]
    assert await after_a_week() == [2, 1, 2]
    await reports(team, BOARD)[0].click("Turn on")
    await team.quiet()
    assert await after_a_week() == [2, 2, 3]


async def test_what_worked_last_month_is_worked_out_in_code(team):
    await remember(team, *past_quarter(START, times=3))
    await team.pass_time(days=1)
    before = len(team.model.requests)
    thread = await team.mention("What worked last month?")
    answer = await thread.card("What worked")
    assert len(team.model.requests) == before + 1, "only the reader is asked"
    assert "Mon 1 Feb 2027 to Sun 28 Feb 2027" in answer.text
    assert "20 of 20 planned posts went out" in answer.text
    for words in ("By account", "By hour", "By format", "By angle", "Posts at 18:00 got about"):
        assert words in answer.text
    reply = await team.reply_to(thread, "and on X?", {"kind": "what_worked", "networks": ["X"]})
    assert "No post was planned or went out" in reply.text
    await (await team.mention("what worked?", GUEST)).card("Only full members")

    plan = await started(team, answer, "Plan more of these")
    assert plan.text.count(" thread") >= plan.text.count(", 18:00") == 3
    plan = await started(team, answer, "Follow it up")
    assert "2 posts on" in plan.text
    material, _ = team.requests("manager")[-1].messages[-1]["content"].split("Brief: ")
    assert "A note on bottles" in material


async def test_a_hand_posted_post_is_judged_once_its_figures_come(team):
    card = await team.approved("Eine Flasche, die deine Getränke den ganzen Tag kalt hält.")
    await team.pass_time(minutes=5)
    await card.thread.reminders()[0].click("Posted")
    await team.quiet()
    await team.pass_time(days=3)
    assert "How each did" not in reports(team)[0].text
    await reports(team)[0].click("Fill the gap")
    await team.quiet()
    assert team.requests("creator", "ISO code is “de”")
    (opening,) = [m for m in team.slack.messages(CHANNEL) if "Plan 1 post on X" in m["text"]]
    (filling,) = Thread(team.slack, CHANNEL, opening["ts"]).posts()
    assert "Fri 2 Apr" in filling.text, "one empty day takes one post"

    assert not await (await card.shows("Posted by")).fill("Add figures", likes="31")
    await remember(team, past_post(START + 4 * DAY, None))
    await team.pass_time(weeks=1)
    assert "X, Fri 26 Mar\n31 engagements" in reports(team)[1].text


async def test_private_places_and_other_brands_reach_no_report_and_no_plan(idle_team):
    add_channels((team := idle_team).slack)
    await team.start()
    await team.slack.command(LEAD, SALES, "/copydesk brand Acme")
    await team.quiet()
    await remember(team, *(past_post(START - n * DAY, 7, "Open words") for n in (1, 2, 3)))
    for place, words in ((BOARD, "Secret"), (dm_channel(LEAD), "Secret"), (SALES, "Acme's")):
        await remember(team, *past_quarter(START, 3, place, words))
    await team.pass_time(days=3)
    (ours,), (theirs,) = reports(team), reports(team, SALES)
    assert not reports(team, BOARD) + reports(team, dm_channel(LEAD))
    assert "3 of 3 planned" in ours.text
    assert "4 of 4 planned" in theirs.text
    assert "Open words" not in theirs.text
    asked = await prompts_of(team, team.mention("3 posts on X about our bottle"))
    assert "3 of the 20 that it takes" in asked
    for words in ("Secret", "Acme's", "18:00", "Mastodon:"):
        assert words not in ours.text + asked
    for request in team.requests("archivist"):
        said = request.messages[-1]["content"]
        assert sum(words in said for words in ("Secret", "Acme's", "Open words")) == 1


async def test_a_series_day_is_no_gap_before_it_is_drafted(team):
    await remember(team, *(past_post(START - n * DAY, 5, network="linkedin") for n in (1, 7)))
    await start_series(team, "A bottle tip every Friday at 9am on LinkedIn, keep it going")
    await team.pass_time(days=3)
    assert (
        "1 post planned, 1 of them not approved yet.\nNothing on Thu 1 Apr.\n"
        in reports(team)[0].text
    )
    assert "Nothing for" not in reports(team)[0].text


async def test_an_account_that_was_removed_is_no_gap_to_fill(team):
    accounts = await add(await accounts_card(team), title="Maya", where="LinkedIn, by hand")
    card = await team.approved(when="on LinkedIn in 5 minutes")
    await team.pass_time(minutes=5)
    await card.thread.reminders()[0].click("Posted")
    await team.draft(when="on X on Tuesday at 9am")
    assert not await accounts.fill("Edit", then="Remove it")
    await team.pass_time(days=3)
    (report,) = reports(team)
    assert "1 of 1 planned post went out" in report.text
    assert "LinkedIn" not in report.text
