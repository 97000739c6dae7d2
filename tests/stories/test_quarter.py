"""Thirteen weeks, once with a better hour and format planted in the figures, and once with none."""

import re
from collections import Counter
from datetime import timedelta

import pytest

from copydesk.series.records import Instalment, Series
from tests.quarter import FIRST_MONDAY, WEEKS, a_quarter
from tests.standing import instalments

pytestmark = [pytest.mark.long, pytest.mark.timeout(900)]
CLAIM = re.compile(r"^(.+) got about ([\d.]+)× the engagement", re.M)
PLANTED = {"Posts at 18:00", "Multi-part threads"}


@pytest.mark.parametrize("times", [3, 1], ids=["planted", "control"])
async def test_a_quarter(team, times):
    async with a_quarter(team, times) as quarter:
        await each_thing_came_once(team, quarter)
        plan = await (await team.mention("3 posts on Bluesky about our smart bottle")).plan()
    said = "\n".join(str(call.args.get("blocks")) for call in team.slack.calls)
    reports = team.top_level(words="Weekly report")
    claimed = {what for card in (*reports, plan) for what, _ in CLAIM.findall(card.text)}
    if times == 1:
        assert not claimed
        assert "the engagement of the others" not in said
        assert "no hour, format or angle did better" in plan.text
        assert "thread" not in plan.text
        return
    assert claimed == PLANTED
    assert "Too few posts" in reports[0].text
    assert {what for what, size in CLAIM.findall(plan.text) if 2 <= float(size) <= 4.5} == PLANTED
    assert plan.text.count("Bluesky thread") == plan.text.count(", 18:00") == 3
    assert plan.text.count("This plan uses that for 3 of 3 posts.") == 2


async def each_thing_came_once(team, quarter):
    mondays = [FIRST_MONDAY + timedelta(weeks=week) for week in range(WEEKS + 1)]
    made = [
        each
        for series in await team.store.scan(Series, "standing")
        for each in await team.store.scan(Instalment, f"of:{series.id}")
    ]
    assert [each.at for each in made if not each.article] == [m.replace(hour=15) for m in mondays]
    titles = [each.article.title for each in made if each.article]
    assert titles == [f"Article {week}" for week in range(WEEKS)]
    assert [len(thread.posts()) for thread in instalments(team)] == [1] * len(made)

    live = Counter("".join(t.split()) for each in quarter.networks for t in each.whole_posts())
    assert not live - quarter.approved, "something went out twice, or unapproved"
    # The last Monday's tip is approved, and still to come.
    assert live.total() == quarter.approved.total() - 1 == 7 * WEEKS - quarter.ignored
    assert quarter.ignored
    assert quarter.restarts > 10

    reports = team.top_level(words="Weekly report")
    assert [card.text.splitlines()[1].split(" to ")[0] for card in reports] == [
        f"Mon {monday.day} {monday:%b %Y}" for monday in mondays[:-1]
    ]
    counts = [re.search(r"(\d+) of (\d+) planned", card.text).groups() for card in reports]
    assert sum(int(posted) for posted, _ in counts) == live.total()
    assert sum(int(planned) for _, planned in counts) == 7 * WEEKS
