"""Only approved words go out."""

from datetime import UTC, datetime
from urllib.parse import parse_qs, urlsplit

import pytest

from copydesk.posts.saving import thread_posts
from sandbox.model.faults import Hold, Reply
from sandbox.slack import LEAD, WRITER
from tests.team import BRIEF, asked_of, objects

TOO_LONG = " ".join(f"Love it in {month}time." for month in "abcdefgh") + " " + "x" * 150


async def test_exact_words_get_one_card_and_one_reminder(team):
    card = await team.draft(when="on X in 1 minute")
    thread = card.thread
    assert "1 minute after approval" in card.text
    team.advance(minutes=30)
    await card.click("Approve")
    await card.shows("12:31 (Europe/London)")
    await team.quiet()
    assert not thread.reminders()
    team.advance(minutes=1)
    await team.quiet()
    assert [c.copy for c in thread.cards()] == ["Offline mode has landed!"] * 2
    assert len(thread.reminders()) == 1
    assert team.model.requests == team.requests("reader")


async def test_words_stay_text_and_ping_nobody(team):
    words = "<!channel> @here _R&D_ &amp; 3 posts on LinkedIn at 5pm\n\nacme.com/a?b=1&c=2 🚀"
    card = await team.draft(words, "on X")
    assert "Post 1  ·  X" in card.text
    await card.click("Approve")
    reminder = await card.thread.card("time to post")
    assert reminder.copy == card.copy == words
    assert parse_qs(urlsplit(reminder.elements[0]["url"]).query) == {"text": [words]}
    assert {who for _, who in team.slack.pings} == {LEAD}


async def test_a_models_words_ping_nobody_either(team):
    ping = "<!channel> <@U0WRITER> @everyone hello"
    plan = f'{{"goal": "{ping}", "posts": [{{"network": "x", "angle": "{ping}"}}]}}'
    team.reads(BRIEF, {"kind": "write", "title": ping, "count": 3, "networks": ["X"]})
    team.model.script(Reply(plan), when=asked_of("manager"))
    team.model.script(Reply(ping), times=None, when=asked_of("creator"))
    thread = await team.drafted()
    assert thread.posts()[0].copy == ping
    assert {who for _, who in team.slack.pings} <= {LEAD}


async def test_exact_words_without_a_network_ask_for_one(team):
    thread = await team.mention("post this word for word: We are hiring!")
    await thread.card("Which network")
    await thread.say("linkedin please")
    assert (await thread.card("Post 1  ·  LinkedIn")).copy == "We are hiring!"


async def test_one_written_post_needs_no_plan(team):
    thread = await team.mention("Write one LinkedIn post about our new office, tomorrow at 10")
    card = await thread.card("Post 1  ·  LinkedIn")
    assert "Sat 27 Mar 2027, 10:00" in card.text
    assert "our new office" in card.copy
    assert len(thread.cards()) == 1
    assert team.requests("reviewer")
    assert not team.requests("manager")


async def test_editing_an_approved_post_voids_its_approval(team):
    card = await team.approved()
    assert await card.fill("Edit", copy0="Offline mode is here!") == {}
    edited = await card.shows("Offline mode is here!")
    assert edited.buttons == ["Approve", "Edit", "Rewrite", "Versions"]
    team.advance(minutes=10)
    await team.quiet()
    assert not card.thread.reminders()


async def test_approval_belongs_to_the_version_that_was_seen(team):
    card = await team.draft()
    await card.fill("Edit", WRITER, copy0="Something else")
    assert "changed after you saw it" in await card.refusal("Approve")
    edited = await card.shows("Something else")
    await edited.click("Approve")
    assert "already approved" in await edited.refusal("Approve")


async def test_a_conflicting_edit_keeps_its_form(team):
    card = await team.draft()
    await card.click("Edit")
    await card.fill("Edit", WRITER, copy0="The writer was quicker")
    errors = await team.slack.submit(LEAD, {"copy0": "The lead was slower"})
    assert "changed while you were editing" in errors["copy0"]
    assert team.slack.modal(LEAD)
    await card.shows("The writer was quicker")


async def test_long_copy_arrives_whole_and_survives_its_edit_form(team):
    words = "\n\n".join(
        f"Paragraph {n} is long, and has 中文 in it. " * 8 + "End." for n in range(50)
    )
    first = await team.draft(words, "on Facebook")
    thread = first.thread
    card = await thread.card(button="Approve")
    assert "".join(c.copy for c in thread.cards()) == words
    assert await card.fill("Edit") == {}
    (post,) = await thread_posts(team.store, thread.id)
    assert (post.text, post.version) == (words, 1)

    await card.click("Edit")
    fields = [b["block_id"] for b in team.slack.modal(LEAD)["blocks"] if b["type"] == "input"]
    await team.slack.submit(LEAD, dict.fromkeys(fields, "") | {"copy0": "Short now."})
    await team.quiet()
    assert [c.copy for c in thread.cards()] == ["Short now."]


async def test_a_draft_over_the_limit_is_rewritten_twice_then_shown_whole(team):
    team.model.script(Reply(TOO_LONG), times=None, when=asked_of("creator", "Angle: Introduce it"))
    thread = await team.drafted()
    assert len(team.requests("creator", "Angle: Introduce it")) == 3
    assert len(team.requests("creator", "X allows 280")) == 2
    card = thread.posts()[0]
    assert card.copy == TOO_LONG
    assert "Over the limit" in card.text
    assert card.buttons == ["Edit", "Rewrite"]

    await (await thread.card(button="Approve all")).click("Approve all")
    await team.quiet()
    states = [post.state for post in await thread_posts(team.store, thread.id)]
    assert states == ["draft", "scheduled", "scheduled"]
    await card.fill("Edit", copy0="Short and sweet.")
    assert "Approve" in (await card.shows("Short and sweet.")).buttons


async def test_the_reviewers_objection_brings_a_rewrite_but_an_invented_one_does_not(team):
    team.model.script(
        Reply("It works like a miracle."), when=asked_of("creator", "Angle: Introduce it")
    )
    invented = objects("fact", "cold for 30 days", "Wrong.")
    team.model.script(invented, when=asked_of("reviewer", "Angle: Why it"))
    thread = await team.drafted()
    assert "miracle" not in thread.posts()[0].copy
    assert len(team.requests("creator")) == 4
    assert "words that are not in the post, and said: Wrong." in thread.posts()[1].text


async def test_the_calendar_links_to_each_card(team):
    thread = await team.drafted()
    calendar = str((await thread.card("*Calendar*")).message["blocks"])
    assert all(f"/p{card.ts.replace('.', '')}?" in calendar for card in thread.posts())


async def test_advice_that_is_left_shows_but_does_not_block(team):
    team.model.script(Reply("It works like a miracle."), times=None, when=asked_of("creator"))
    thread = await team.drafted()
    first, second, _ = thread.posts()
    assert "The brief promises no such thing." in first.text
    assert "Same as post 1." in second.text
    assert "Approve" in first.buttons


async def test_approve_all_takes_only_what_the_approver_saw(team):
    thread = await team.drafted()
    calendar = await thread.card(button="Approve all")
    await thread.posts()[1].fill("Edit", WRITER, copy0="Slipped in afterwards")
    assert "Post 2 changed" in await calendar.refusal("Approve all")
    states = [post.state for post in await thread_posts(team.store, thread.id)]
    assert states == ["scheduled", "draft", "scheduled"]


async def test_a_rewrite_changes_one_post_only(team):
    thread = await team.drafted()
    before = [card.copy for card in thread.posts()]
    await thread.posts()[0].fill("Rewrite", words="Less salesy")
    await thread.card("I rewrote post 1")
    await thread.say("post 3, warmer")
    await thread.card("I rewrote post 3")
    await team.quiet()
    after = [card.copy for card in thread.posts()]
    assert [a == b for a, b in zip(before, after, strict=True)] == [False, True, False]
    assert team.requests("creator", "Less salesy")


async def test_a_late_rewrite_never_overwrites_a_persons_edit(team):
    card = await team.draft()
    team.model.script(slow := Hold(), when=asked_of("creator"))
    await card.fill("Rewrite")
    await slow.reached()
    await (await card.shows("Being rewritten")).fill("Edit", copy0="My own words")
    slow.release()
    await card.thread.card("left that as it is")
    await team.quiet()
    assert card.thread.posts()[0].copy == "My own words"


async def test_a_moved_post_keeps_its_approval_and_fires_only_at_its_new_time(team):
    card = await team.approved()
    assert "has passed" in (await card.fill("Move", day="2027-03-25", time="09:00"))["day"]
    # 01:30 does not exist in London that night.
    assert await team.slack.submit(LEAD, {"day": "2027-03-28", "time": "01:30"}) == {}
    assert "Approved" in (await card.shows("Sun 28 Mar 2027, 02:30")).text
    team.advance(hours=1)
    await team.quiet()
    assert not card.thread.reminders()
    team.clock.now = datetime(2027, 3, 28, 1, 30, tzinfo=UTC)
    await card.thread.card("time to post")


async def test_a_time_that_has_passed_offers_post_now_or_move(team):
    card = await team.draft(when="on X today at 1pm")
    team.advance(hours=2)
    assert "Post now or Move" in await card.refusal("Approve")
    late = await card.shows("Its time has passed")
    assert late.buttons[:2] == ["Post now", "Move"]
    await late.click("Post now")
    await card.thread.card("time to post")


async def test_a_skipped_post_never_fires(team):
    card = await team.approved()
    await card.click("Skip")
    await card.shows("Skipped by")
    team.advance(days=1)
    await team.quiet()
    assert not card.thread.reminders()


async def test_snooze_brings_one_more_reminder_and_retires_the_first(team):
    thread = (await team.approved(when="on X")).thread
    first = await thread.card("time to post")
    await first.click("Snooze")
    assert (await first.shows("Snoozed")).buttons == []
    assert "changed" in await first.refusal("Snooze")
    team.advance(hours=1)
    second = await thread.card("time to post")
    await second.click("Skip")
    await second.shows("Skipped by")
    assert len(thread.reminders()) == 2


async def test_editing_a_due_post_withdraws_its_reminder(team):
    card = await team.approved(when="on X")
    reminder = await card.thread.card("time to post")
    await (await card.shows("Due now")).fill("Edit", copy0="Wait, not that")
    withdrawn = await reminder.shows("Do not post this")
    assert (withdrawn.copy, withdrawn.buttons) == ("", [])


async def test_a_restart_during_several_rewrites_keeps_edits_and_swaps_nothing(team):
    thread = await team.drafted()
    team.model.script(slow := Hold(), when=asked_of("creator", "LinkedIn post"))
    await thread.say("make them all shorter")
    await slow.reached()
    first, _, third = [await card.shows("rewritten") for card in thread.posts()]
    first, third = await first.shows("Draft, rewritten"), await third.shows("Draft, rewritten")
    await first.fill("Edit", copy0="My own careful words.")
    await third.click("Skip")
    await third.shows("Skipped")
    await team.start()
    await thread.card("I rewrote")
    await team.quiet()
    assert thread.posts()[0].copy == "My own careful words."
    assert thread.posts()[1].copy.startswith("A word on why")


async def test_a_failed_rewrite_leaves_the_approval_standing(team):
    thread = await team.drafted()
    await thread.posts()[0].click("Approve")
    team.model.script(Reply(""), times=None, when=asked_of("creator"))
    await thread.say("post 1, warmer")
    await thread.apply("Rewrite 1 post")
    await thread.card("I could not rewrite post 1", "Retry")
    team.advance(days=3, hours=20)
    await thread.card("time to post")


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("post 1 looks good, thanks", "takes a click"),
        ("could you move post 1 to Monday?", "*Move 1 post*"),
        ("post 1, punchier", "is word for word"),
    ],
)
async def test_talking_about_an_approved_post_does_not_change_it(team, text, reply):
    card = await team.approved()
    await card.thread.say(text)
    await card.thread.card(reply)
    await team.quiet()
    assert card.thread.posts()[0].text == card.text
