"""A card says what its reader needs, once, and on their clock."""

from sandbox.model.faults import Reply
from tests.publishers.webhook import WebhookServer
from tests.team import asked_of


async def test_a_plan_and_its_calendar_suit_a_team_that_also_posts_in_china(team):
    when = {"on": [{"day": 30}], "times": ["20:00"]}
    groups = [
        {"networks": ["Xiaohongshu"], "when": when},
        {"networks": ["LinkedIn"], "when": when, "extras": ["slides"]},
    ]
    brief = team.reads("launch our bottle", {"kind": "write", "count": 2, "groups": groups})
    async with WebhookServer() as hook:
        keys = {name.lower(): value for name, value in hook.settings.items()}
        await team.start(**keys | {"copydesk_webhook_networks": "linkedin"})
        thread = await team.drafted(brief)
        unplaced = team.reads("one post about the colours", {"kind": "write", "count": 1})
        assert "*Post 1  ·  LinkedIn*" in (await team.written(unplaced)).text, "its only account"
    assert "(LinkedIn)" not in thread.cards("Plan: ")[0].text
    (calendar,) = thread.cards("*Calendar*  ·  2 posts  ·  Europe/London")
    assert "13:00  Post 1" in calendar.text
    assert "Tue 20:00 in Asia/Shanghai" in calendar.text
    assert "20:00  Post 2" in calendar.text
    assert "slides, on its card" in calendar.text.partition("*Shot list*")[2]

    await team.pass_time(days=2, hours=19)  # Monday, 08:00 in London
    await team.slack.until(lambda: team.top_level(words="This morning"))


async def test_a_post_moved_to_a_time_in_another_zone_is_shown_in_that_zone(team):
    card = await team.draft(when="on X tomorrow at 9am")
    move = {"kind": "move", "time": "09:00", "zone": "America/New_York"}
    preview = await team.reply_to(card.thread, "that was New York time", move)
    assert "09:00 (Europe/London) → Sat 27 Mar 2027, 09:00 (America/New_York)" in preview.text
    await preview.click("Apply")
    await card.shows("09:00 (America/New_York)")

    await card.thread.say("undo")
    await (await card.thread.card("09:00 (America/New_York) → ", "Apply")).click("Apply")
    await card.shows("09:00 (Europe/London)")


async def test_a_gap_says_how_to_fill_it_and_is_not_offered_as_a_lesson(team):
    card = await team.written()
    await card.fill("Edit", copy0="Yours for [price].")
    card = await card.shows("tell me in this thread what goes in the gap")
    assert "Shall I learn" not in card.text
    await card.fill("Edit", copy0="Yours for less.")
    card = await card.shows("Yours for less.")
    assert "gap" not in card.text
    assert "Shall I learn" not in card.text
    await card.fill("Edit", copy0="Ours for less.")
    await card.shows("Shall I learn")


async def test_a_move_outlasts_the_rewrite_that_was_asked_for_with_it(team):
    team.model.script(Reply("先收藏，18号回来看。"), None, asked_of("creator"))
    card = await team.written("one post on X in Chinese about the 18th, on 2 April at 9am")
    preview = await team.reply_to(card.thread, "a day later", {"kind": "move", "by_days": 1})
    assert "It says “18号”. Is that still right?" in preview.text
    assert "It moves to a weekend" in preview.text
    team.model.clear_script()
    team.model.script(Reply("先收藏，明天回来看。"), None, asked_of("creator"))
    await team.reply_to(card.thread, "fix its date", {"kind": "rewrite", "posts": [1]})
    await card.shows("明天")
    await preview.click("Apply")

    await (await card.shows("“明天”: the dates have moved")).click("Approve")
    await (await card.shows("Approved by")).fill("Edit", copy0="明天回来看。")
    assert "dates have moved" not in (await card.shows("Draft, edited")).text


async def test_the_digest_does_not_call_a_post_unconfirmed_as_it_falls_due(team):
    await team.approved("Just now", "on X tomorrow at 8am")
    await team.approved("Later on", "on X tomorrow at 5pm")
    await team.pass_time(hours=20)
    (digest,) = await team.slack.until(lambda: team.top_level(words="This morning"))
    assert "Later on" in digest.text
    assert "unconfirmed" not in digest.text


async def test_approving_in_words_links_to_the_draft(team):
    card = await team.draft()
    reply = await team.reply_to(card.thread, "looks good", {"kind": "needs_click"})
    assert card.ts.replace(".", "") in reply.text


async def test_an_import_explains_only_the_columns_whose_names_do_not(team):
    sheet = b"Copy,Date,LinkedIn\nBlue mugs are back,2027-04-13,true\n"
    thread = await team.mention("import this", files=[("old.csv", sheet)])
    assert "Copy → Text  ·  Date  ·  LinkedIn\n" in (await thread.card("Columns")).text
