"""Claims, reviews, pictures and versions."""

from copydesk.campaigns.campaign import Campaign
from copydesk.posts.saving import thread_posts
from sandbox.model.faults import HttpError, Reply
from sandbox.model.images import stripes
from sandbox.slack import LEAD, WRITER
from tests.team import asked_of, objects

WEEK_ONE = """Spec sheet:
Brookle smart bottle
Keeps drinks cold for 24 hours
Holds 750 ml
Price: TBD

Good posts:
1. Water. Cold. Yours.
2. Your desk called. It wants a bottle.
3. Sip, work, repeat.
4. Less plastic, more ice.
5. Fill it once.

Banned words: revolutionary, game-changer

Launch the bottle on Xiaohongshu and LinkedIn on the 18th"""


async def test_week_one(team):
    sheet = {"words": {"begins": "Spec sheet:", "ends": "game-changer"}}
    launch = {"kind": "write", "networks": ["Xiaohongshu", "LinkedIn"], "launch": {"day": 18}}
    thread = await team.mention(team.reads(WEEK_ONE, {"kind": "teach", **sheet}, launch))
    assert "Facts: 4  ·  Banned words: 2  ·  Example posts: 5" in (await thread.taught()).text
    first = await thread.plan("I chose the number of posts")
    assert "Sun 18 Apr 2027" in first.text
    brief = (await team.store.get(Campaign, thread.id)).brief
    assert brief == WEEK_ONE.splitlines()[-1], "an example post is no source of claims"

    await thread.say("Six posts, no discount.")
    plan = await thread.plan("6 posts: 3 on Xiaohongshu and 3 on LinkedIn")
    assert "replaced" in await first.refusal("Approve plan")

    for angle, copy in (("Why it", "Cold for 48 hours."), ("Who it", "I've used it for a month.")):
        team.model.script(Reply(copy), times=None, when=asked_of("creator", f"Angle: {angle}"))
    await plan.click("Approve plan")
    calendar = await thread.card("*Calendar*")
    await team.quiet()
    chinese, too_cold, third, personal, _, gap = thread.posts()
    assert too_cold.marked == ["48 hours"]
    assert "used" in personal.marked[0]
    assert len(team.requests("creator", "Remove or correct “48 hours”")) == 1
    assert (gap.marked, gap.buttons) == (["[price]"], ["Edit", "Rewrite"])
    assert len(team.requests("creator", "Angle: Invite people")) == 1, (
        "the gap is not written around"
    )
    assert "Machine translation" in chinese.text
    assert "3 drafts left out" in calendar.text

    await third.fill("Edit", copy0=third.copy.replace("留言", "提问"))
    await team.quiet()
    before = [card.copy for card in thread.posts()]
    await thread.say("Post 3, less salesy")
    await thread.card("I rewrote post 3")
    await team.quiet()
    after = [card.copy for card in thread.posts()]
    assert [n for n in range(6) if before[n] != after[n]] == [2]
    assert "提问" in after[2]
    assert "留言" not in after[2]

    await too_cold.fill("Edit", copy0="Cold for 24h.")
    await personal.fill("Edit", copy0="It holds 0.75 L.")
    await team.quiet()
    await (await thread.card("*Calendar*")).click("Approve all")
    await team.quiet()
    states = [post.state for post in await thread_posts(team.store, thread.id)]
    assert states == ["scheduled"] * 5 + ["draft"]
    shots = (await thread.card("*Shot list*")).text.split("*Shot list*")[1]
    assert shots.count("Alt text:") == 3
    assert "Post 1, Sun 18 Apr 2027" in shots


async def test_a_claim_goes_back_to_the_creator_first(team):
    team.model.script(Reply("Now 20% off, at [link]."), when=asked_of("creator"))
    card = await team.written()
    assert (card.marked, card.buttons[0]) == ([], "Approve")
    assert team.requests("creator", "Remove or correct “[link]”")


async def test_a_persons_edit_is_checked_and_an_approver_may_vouch_for_a_claim(team):
    await team.start(copydesk_approvers=LEAD)
    card = await team.written()
    await card.fill("Edit", WRITER, copy0="It holds 900 ml.")
    card = await card.shows("Unsupported")
    assert card.buttons == ["Approve anyway", "Edit", "Rewrite", "Versions"]
    assert "Only an approver" in await card.refusal("Approve anyway", WRITER)
    assert await card.fill("Approve anyway", words="Measured it myself") == {}
    approved = await card.shows("900 ml: Measured it myself")
    (post,) = await thread_posts(team.store, card.thread.id)
    assert [(c.action, c.by) for c in post.history[-2:]] == [("overrode", LEAD), ("approved", LEAD)]

    await approved.thread.until(lambda: approved.thread.reminders())
    await (await card.shows("Due now")).fill("Edit", copy0="It holds 900 ml. " + "x" * 280)
    assert (await card.shows("Over the limit")).buttons[0] != "Approve anyway"


async def test_sensitive_content_and_a_teams_own_reviewer_hold_a_post_for_a_look(team):
    await team.teach("add a legal reviewer: no claims about headaches")
    team.model.script(Reply("It ends headaches."), None, asked_of("creator", "Angle: Introduce"))
    team.model.script(Reply("Ask Jo from flat B."), None, asked_of("creator", "Angle: Why it"))
    private = objects("sensitive", "Jo from flat B", "A home address.")
    team.model.script(private, None, asked_of("reviewer", "flat B"))
    thread = await team.drafted()
    legal, sensitive, _ = thread.posts()
    assert "Legal: “headaches”" in legal.text
    assert "Sensitive: “Jo from flat B”" in sensitive.text
    await (await thread.card(button="Approve all")).click("Approve all")
    await legal.click("Approve")
    await team.quiet()
    states = [post.state for post in await thread_posts(team.store, thread.id)]
    assert states == ["scheduled", "draft", "scheduled"]


async def test_each_role_has_its_own_model_and_temperature(team):
    await team.start(
        copydesk_role_models="reviewer=strict", copydesk_role_temperatures="creator=0.9"
    )
    await team.written()
    (written,), (reviewed,) = team.requests("creator"), team.requests("reviewer")
    assert (written.model, written.temperature) == ("test-model", 0.9)
    assert (reviewed.model, reviewed.temperature) == ("strict", None)


async def test_alternatives_are_pitched_criticised_ranked_and_picked(team):
    team.model.script(Reply("Best-selling mug!"), None, asked_of("creator", "Angle: Open with a q"))
    thread = await team.mention("Give me three X posts to pick from for our heated mug")
    card = await thread.card("3 options for X")
    assert card.buttons == ["Pick 1", "Pick 2", "Pick 3"]
    assert len(team.requests("rival creator")) == 3
    assert len(team.requests("creator", "Open with something fresher")) >= 3
    assert card.copy.endswith("Best-selling mug!"), "the judge's favourite fails a check"

    await card.click("Pick 2")
    post = await thread.card("*Post 1")
    assert post.copy in card.copy
    assert not card.copy.startswith(post.copy)
    assert "already picked" in await card.refusal("Pick 1")


async def test_alternatives_for_an_existing_post_replace_its_words(team):
    card = await team.written()
    await card.thread.say("give me two options for post 1")
    await (await card.thread.card("2 options", "Pick 1")).click("Pick 1")
    await card.shows("rewritten")
    assert len(card.thread.posts()) == 1


async def test_a_thread_is_checked_and_delivered_part_by_part(team):
    card = await team.written(
        "Write an X thread about our bottle. It is light. It is made of steel."
    )
    parts = card.copy.split("\n\n---\n\n")
    assert len(parts) >= 3
    assert "came back as one part" not in card.text
    await card.fill("Edit", copy0="Short.\n---\n" + "x" * 281)
    card = await card.shows("Part 2 has 281 characters")
    await card.fill("Edit", copy0="\n---\n".join(["y" * 200] * 3))
    await (await card.shows("200, 200, 200 / 280")).click("Approve")
    reminder = await card.thread.card("time to post")
    assert str(reminder.message).count("rich_text_preformatted") == 3


async def test_a_thread_that_the_model_will_not_split_says_so(team):
    team.model.script(Reply("Our bottle is light."), times=None, when=asked_of("creator"))
    card = await team.written("Write an X thread about our bottle. It is light.")
    assert card.copy == "Our bottle is light."
    assert "came back as one part" in card.text


async def test_a_xiaohongshu_title_has_its_own_limit_and_an_edit_renews_the_gloss(team):
    card = await team.written("one Xiaohongshu post about our bottle")
    assert "#新品" in card.copy
    team.model.script(Reply("A new meaning of the words."), when=asked_of("translator"))
    await card.fill("Edit", title="Claude 4.6发布，" + "水" * 13)
    card = await card.shows("A new meaning")
    assert "The title has 21 characters" in card.text


async def test_an_image_model_draws_the_shot_and_its_failure_keeps_the_words(team):
    await team.start(copydesk_image_model="gpt-image-2.6-flare")
    card = await team.written("one Instagram post about our bottle")
    ((picture, alt),) = (await card.shows("")).pictures
    assert (picture[:4], alt) == (b"\x89PNG", "The product on a table.")
    assert b"iVBOR" not in b"".join(f.read_bytes() for f in team.folder.glob("*.sqlite3*"))

    team.model.fail_images(HttpError(400, "moderation_blocked"))
    card = await team.written("one Instagram post about our mug")
    assert "No picture was made" in card.text
    assert "Approve" in card.buttons


async def test_required_media_blocks_until_attached_and_new_media_voids_approval(team):
    photo, other = stripes("photo", 8, 8), stripes("other", 8, 8)
    card = await team.draft("Fresh today", "on Instagram in 5 minutes")
    assert card.buttons == ["Picture", "Edit", "Rewrite"]
    await card.thread.say("for post 1, alt: A loaf", files=[("a.png", photo)])
    await card.thread.card("Attached to post 1")
    await (await card.thread.card("*Post 1", "Approve")).click("Approve")
    approved = await card.shows("Approved by")
    assert approved.pictures == [(photo, "A loaf")]

    await approved.fill("Picture", files=[("b.png", other)], alt="A bun", keep="remove")
    await (await card.thread.card("*Post 1", "Approve")).click("Post now")
    assert (await card.thread.card("time to post")).pictures == [(other, "A bun")]


async def test_a_picture_that_slack_refuses_does_not_hold_up_the_words(idle_team):
    team = idle_team
    await team.start()
    thread = await team.mention("post this on X: Hello", files=[("a.png", stripes("a", 8, 8))])
    card = await thread.card("*Post 1")
    team.slack.fail("chat.postMessage", "invalid_blocks", 100, lambda a: "slack_file" in str(a))
    await card.click("Approve")
    assert "would not show this picture" in (await thread.card("time to post")).text


async def test_a_post_keeps_its_versions_and_can_go_back(team):
    card = await team.draft("First words")
    await card.fill("Edit", copy0="Second words")
    await (await card.shows("Second words")).fill("Edit", copy0="Third words")
    await (await card.shows("Third words")).click("Versions")
    assert all(words in str(team.slack.modal(LEAD)) for words in ("First words", "Second words"))
    await team.slack.submit(LEAD, {"version": "0"})
    assert (await card.shows("restored by")).copy == "First words"


async def test_why_this_angle_is_answered_from_the_plan_and_changes_nothing(team):
    thread = await team.drafted()
    before = await thread_posts(team.store, thread.id)
    await thread.say("why this angle for post 2?")
    await thread.card("where things stand")
    assert team.requests("spokesperson", "angle: Why it matters")
    assert await thread_posts(team.store, thread.id) == before
