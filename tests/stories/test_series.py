"""Standing series and repeated posts. The story begins on Friday 26 March 2027, at noon."""

from sandbox.model.faults import Reply
from tests.standing import TIPS, approve_plan, instalments
from tests.team import asked_of


def steer(to, **more):
    return {"kind": "steer_series", "to": to, **more}


def days_of(team):
    return [thread.heading.partition(", for ")[2][:-5] for thread in instalments(team)]


async def test_a_series_drafts_each_instalment_ahead_and_waits_for_approval(team):
    thread = await team.mention(TIPS)
    plan = await thread.plan("Every Fri at 09:00")
    assert "Fri 2 Apr 2027, drafted on Tue 30 Mar 2027" in plan.text
    await team.pass_time(days=4)
    assert not instalments(team)

    tips = ["Rinse the bottle with warm water.", "Chill it overnight before a long walk."]
    team.model.script(Reply(tips[0]), when=asked_of("creator"))
    await approve_plan(team, thread)
    (first,) = instalments(team)
    (card,) = first.posts()
    assert "Fri 2 Apr 2027, 09:00" in card.text
    assert card.copy == tips[0]
    await card.click("Approve")
    await card.shows("Approved by")
    await team.pass_time(days=2, hours=20)
    assert first.reminders()

    # Its first try repeats last week's.
    for words in tips:
        team.model.script(Reply(words), when=asked_of("creator"))
    await team.start()
    await team.pass_time(days=4, hours=1)
    _, second = instalments(team)
    assert second.posts()[0].copy == tips[1]
    asked = team.requests("creator")[1].messages[-1]["content"]
    assert f"- «{tips[0]}»" in asked
    await team.pass_time(days=3)
    assert not second.reminders()
