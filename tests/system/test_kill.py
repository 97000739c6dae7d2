"""kill -9 at the worst moments, against the real command."""

import json
from collections import Counter

import pytest

from bot.cli.runs import report
from bot.settings import Settings
from sandbox.model.faults import Hold
from tests.processes import serving
from tests.team import BRIEF, asked_of


@pytest.mark.long
async def test_a_campaign_survives_a_kill_at_each_stage(idle_team):
    team, slack, model = idle_team, idle_team.slack, idle_team.model

    # The reply has landed but its answer has not, and the manager is mid-sentence.
    model.script(planning := Hold(5), when=asked_of("manager"))
    unanswered = slack.hold("chat.postMessage")
    async with serving(team):
        thread = await team.mention(BRIEF)
        await unanswered.reached()
        await planning.reached()
    unanswered.release()

    async with serving(team):
        plan = await thread.plan()

    # An old button. Then post 3 is stored, 1 is under review and 2 is half written.
    model.script(reviewing := Hold(), when=asked_of("reviewer", "Say hello"))
    model.script(writing := Hold(3), when=asked_of("creator", "LinkedIn post"))
    unanswered = slack.hold("chat.postMessage", lambda args: "Post 3" in args["text"])
    async with serving(team):
        await plan.click("Approve plan")
        for moment in (reviewing, writing, unanswered):
            await moment.reached()
    unanswered.release()

    # The reminder has landed, but the bot never learns that.
    unanswered = slack.hold("chat.postMessage", lambda args: "time to post" in args["text"])
    async with serving(team):
        await thread.card("*Calendar*  ·  3 posts")
        await thread.until(lambda: len(thread.posts()) == 3)
        await thread.posts()[0].click("Post now")
        await unanswered.reached()
    unanswered.release()

    async with serving(team):
        (reminder,) = thread.reminders()
        await reminder.click("Posted")
        await reminder.shows("Posted by")

    assert len(thread.cards()) == 7  # plan, summary, three posts, calendar, reminder
    for role in ("reader", "set reviewer"):
        assert len(team.requests(role)) == 1, role
    angles = Counter(
        r.messages[-1]["content"].split("Angle: ")[1][:3] for r in team.requests("creator")
    )
    assert angles == {"Int": 1, "Why": 2, "One": 1}, "only the draft that was cut short is redone"
    # They finished in another order than before the kill, and each kept its own words.
    first, second, third = (card.copy for card in thread.posts())
    assert first.startswith("Say hello")
    assert second.startswith("Here is why")
    assert third.startswith("A closer look")

    settings = Settings(_env_file=None, copydesk_data_dir=team.folder)
    work, _ = json.loads(await report(settings, None, as_json=True, sandbox=False))
    killed, resumed = (await report(settings, work["id"], sandbox=False)).split("Resumed at", 1)
    assert "run decision  cut off" in killed
    assert "model creator" in killed
    assert "model set_reviewer" in resumed
