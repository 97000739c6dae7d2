"""A team's first three weeks, in one go: a lead who approves, and a writer who does not."""

from sandbox.model.faults import Reply
from sandbox.model.images import stripes
from sandbox.slack import CHANNEL, LEAD, WRITER
from tests.publishers.webhook import WebhookServer
from tests.team import asked_of

KIT = """Spec sheet:
Brookle smart bottle
Keeps drinks cold for 24 hours
Price: TBD

Banned words: revolutionary, game-changer

Example posts:
- Water. Cold. Yours.
- Your desk called. It wants a bottle.

launch it on xiaohongshu and linkedin on the 18th, with a 10% discount"""


async def test_three_weeks(team):
    async with WebhookServer() as network:
        await team.start(**(settings := publishing_linkedin(network)))
        thread = await drafts_are_checked(team)
        await everything_moves(team, thread)
        await launch_and_trouble(team, thread, network, settings)


def publishing_linkedin(network):
    account = {name.lower(): value for name, value in network.settings.items()}
    return account | {"copydesk_approvers": LEAD, "copydesk_webhook_networks": "linkedin"}


def post(thread, number):
    return thread.posts()[number - 1]


async def approve_all(team, thread):
    await team.quiet()
    await (await thread.card("*Calendar*", "Approve all")).click("Approve all")
    await team.quiet()


async def drafts_are_checked(team):
    thread = await team.mention(KIT)
    first_plan = await thread.plan()
    when = {
        "on": [{"day": day} for day in (18, 19, 22)],
        "times": ["10:00"],
        "zone": "Europe/London",
    }
    groups = [{"networks": [name], "when": when} for name in ("Xiaohongshu", "LinkedIn")]
    change = {"kind": "change_plan", "count": 6, "groups": groups, "content": True}
    await thread.say(
        team.reads("both at 10 UK time on the 18th, 19th and 22nd, no discount", change)
    )
    plan = await thread.plan("6 posts")
    assert "replaced" in await first_plan.refusal("Approve plan")

    boast = "Cold for 48 hours. I've used it for a month. Yours for [price]."
    team.model.script(Reply(boast), 9, when=asked_of("creator", "LinkedIn post"))
    await plan.click("Approve plan")
    calendar = await thread.card("*Calendar*")
    await team.quiet()
    assert "*Shot list*" in calendar.text
    assert "Machine translation" in post(thread, 1).text
    for number in (2, 4, 6):
        marked = " ".join(post(thread, number).marked)
        assert all(words in marked for words in ("48", "I've used", "[price]")), marked
        assert "Approve" not in post(thread, number).buttons

    await team.teach("the price is now $49", by=WRITER)
    await post(thread, 2).fill("Edit", WRITER, copy0="Brookle arrives on the 18th.")
    await post(thread, 4).fill("Edit", WRITER, copy0="Cold for 24 hours, for $49.")
    await post(thread, 6).fill("Edit", WRITER, copy0="Your desk wants a bottle.")
    await team.quiet()
    before = [card.copy for card in thread.posts()]
    await thread.say("post 3, less salesy", WRITER)
    await thread.card("I rewrote post 3")
    after = [card.copy for card in thread.posts()]
    assert before[:2] + before[3:] == after[:2] + after[3:]
    assert "Only an approver" in await post(thread, 4).refusal("Approve", WRITER)
    await approve_all(team, thread)
    assert [card for card in thread.posts() if "Approved by" not in card.text] == []
    return thread


async def everything_moves(team, thread):
    await thread.say("move the launch to the 20th")
    preview = await thread.card("launch on Tue 20 Apr 2027", "Apply")
    assert "It says “18th”" in preview.text
    await preview.click("Apply")
    await team.quiet()
    await post(thread, 2).fill("Edit", copy0="Brookle arrives on the 20th.")

    taught = await team.teach("the price is now $59", by=WRITER)
    assert "Open it" in (await taught.thread.card("post 4 on LinkedIn")).text
    assert (await post(thread, 4).shows("has changed to")).marked == ["$49"]
    assert f"<@{LEAD}>" in (await thread.card("The brand kit changed")).text
    await post(thread, 4).fill("Edit", copy0="Cold for 24 hours, for $59.")
    await thread.say("for post 1", files=[("bottle.png", stripes("bottle", 8, 8))])
    await thread.apply("Add a picture")
    await thread.say("assign the xiaohongshu posts to @Writer")
    await approve_all(team, thread)
    for card in thread.cards("the dates have moved. Is it still right?"):
        await card.click("Approve")
    await team.quiet()
    assert [card for card in thread.posts() if "Approved by" not in card.text] == []

    hiring = await team.draft("We are hiring!", when="on linkedin on 20 april at 9am")
    assert "Collides" in hiring.text
    await hiring.click("Skip")
    await team.quiet()

    team.clock.now = team.clock.now.replace(month=4, day=20, hour=7)
    await team.slack.until(lambda: team.top_level(CHANNEL, "Missing a picture"))


async def launch_and_trouble(team, thread, network, settings):
    network.apply_then("drop")
    await team.pass_time(hours=2)
    (reminder,) = thread.reminders()
    assert reminder.pictures
    await team.pass_time(minutes=30)
    await team.pass_time(minutes=30)
    assert team.direct(WRITER, "Has it gone out?")
    assert team.direct(LEAD, "no answer")
    await reminder.fill("Copy", WRITER, link="https://xhs.example/1")
    await post(thread, 2).shows("Published through")

    await team.stop()
    team.advance(days=2, hours=6)
    await team.start(**settings)
    question = await thread.card("2 posts fell due while I was offline")
    network.expire_token()
    await question.click("Post now", near="Post 4")
    await (await thread.card("Not published")).click("Posted")
    await question.click("Skip", near="Post 3")

    brake = await (await team.mention("bad news, pause everything", WRITER)).card("paused")
    await team.pass_time(days=3)
    await brake.click("Resume")
    await (await thread.card("while everything was paused")).click("Skip all")
    wrap_up = await thread.card("*Wrap-up*  ·  3 of 6 posted, 3 skipped")
    assert "xhs.example/1" in wrap_up.text
    assert "Marked as posted Tue 20 Apr 2027, 11:00" in wrap_up.text
    assert network.texts == ["Brookle arrives on the 20th."]
