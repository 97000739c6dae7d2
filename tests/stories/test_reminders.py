"""No post is missed in silence, and a backlog is never released at once."""

from sandbox.slack import CHANNEL, GUEST, LEAD, OUTSIDER, WRITER
from tests.team import texts_in


async def test_the_assignee_is_reminded_then_nudged_once_and_then_the_approver_is_told(team):
    card = await team.approved()
    assert "not a person" in str(await card.fill("Assign", member=OUTSIDER))
    assert await team.slack.submit(LEAD, {"member": WRITER}) == {}
    await card.shows(f"A reminder will come for <@{WRITER}>")
    await team.pass_time(minutes=5)
    (reminder,) = card.thread.reminders()
    assert f"<@{WRITER}> time to post" in reminder.text

    await team.pass_time(minutes=29)
    assert not team.direct(WRITER)
    await team.pass_time(minutes=1)
    (nudge,) = team.direct(WRITER)
    assert reminder.ts.replace(".", "") in nudge.text
    assert not team.direct(LEAD)
    await team.pass_time(minutes=30)
    await team.pass_time(hours=5)
    assert (len(team.direct(WRITER)), len(team.direct(LEAD, "no answer"))) == (1, 1)


async def test_an_answered_reminder_brings_no_nudge_and_takes_the_live_link(team):
    thread = (await team.approved(when="on X")).thread
    await (await thread.card("time to post")).click("Posted")
    done = await thread.card("Reminder for post 1", "Add link")
    assert await done.fill("Add link", link="https://x.example/1") == {}
    await thread.posts()[0].shows("x.example/1")
    await team.pass_time(hours=2)
    assert not team.direct(LEAD)


async def test_a_guest_who_is_assigned_copies_each_field_on_a_phone_and_confirms(team):
    card = await team.approved("Fish & chips <3 snake_case")
    await card.fill("Assign", member=GUEST)
    await team.pass_time(minutes=5)
    await card.thread.reminders()[0].click("Copy", GUEST)
    form = await card.thread.until(lambda: team.slack.modal(GUEST))
    assert form["blocks"][1]["element"]["initial_value"] == "Fish & chips <3 snake_case"
    assert await team.slack.submit(GUEST, {"link": "https://x.example/2"}) == {}
    assert "x.example/2" in (await card.shows(f"Posted by <@{GUEST}>")).text


async def test_handing_on_a_due_post_closes_the_old_reminder(team):
    card = await team.approved(when="on X")
    await (await card.shows("Due now")).fill("Assign", member=WRITER)
    await team.quiet()
    old, new = card.thread.reminders()
    assert old.buttons == []
    assert f"<@{WRITER}>" in new.text


async def test_an_unapproved_post_is_raised_a_day_ahead_and_then_missed(team):
    card = await team.draft(when="on X on 30 March at 13:00")
    await team.pass_time(days=2, hours=23)
    assert not card.thread.cards("not approved")
    await team.pass_time(hours=1)
    await team.pass_time(hours=1)
    (warning,) = card.thread.cards("is not approved")
    assert f"<@{LEAD}>" in warning.text

    await team.pass_time(hours=23)
    assert len(card.thread.cards("so it was missed")) == 1
    assert not card.thread.reminders()
    assert "has passed" in await card.refusal("Approve")
    await (await card.shows("Missed")).fill("Move", day="2027-04-02", time="10:00")
    assert "Approve" in (await card.shows("Fri 2 Apr")).buttons


async def test_an_approved_post_with_no_picture_is_raised_a_day_ahead(team):
    card = await team.written("one Instagram post about our bakery, on 30 March at 13:00")
    await card.click("Approve")
    await card.shows("Approved by")
    await team.pass_time(days=3)
    assert len(card.thread.cards(", and has no picture.")) == 1


async def test_after_short_downtime_a_reminder_comes_once_and_says_that_it_is_late(team):
    card = await team.approved()
    await team.stop()
    team.advance(minutes=20)
    await team.start()
    await team.quiet()
    (reminder,) = card.thread.reminders()
    assert "*Late:*" in reminder.text


async def test_overdue_posts_become_one_question_and_go_out_apart(team):
    cards = [await team.approved(f"News {letter}") for letter in "abc"]
    await team.stop()
    team.advance(hours=3)
    await team.start()
    await team.quiet()
    (question,) = team.top_level(CHANNEL, "3 posts fell due while I was offline")
    assert not any(card.thread.reminders() for card in cards)

    assert "Guests" in await question.refusal("Space them out", GUEST)
    await question.click("Space them out")
    await team.quiet()
    await team.top_level(CHANNEL, "Move 3 posts")[0].click("Apply")
    await team.quiet()
    assert "dealt with" in await question.refusal("Skip all")
    for sent, minutes in enumerate((5, 120, 120), 1):
        await team.pass_time(minutes=minutes)
        assert sum(len(card.thread.reminders()) for card in cards) == sent


async def test_the_question_about_an_overdue_post_names_its_words_about_a_day(team):
    card = await team.approved("Out today, gone tomorrow")
    await team.stop()
    team.advance(days=1)
    await team.start()
    question = await card.thread.card("fell due")
    assert "It says “today” and “tomorrow”. Is that still right?" in question.text


async def test_a_reminder_goes_to_its_owner_if_the_bot_was_removed_from_the_channel(team):
    card = await team.approved()
    team.slack.remove_bot()
    await team.pass_time(minutes=5)
    (reminder,) = team.direct(LEAD, "time to post")
    await reminder.click("Posted")
    await team.quiet()
    assert team.direct(LEAD, "Posted by")
    assert not card.thread.reminders()


async def test_one_digest_comes_only_on_a_morning_with_something_to_say(team):
    await team.approved(when="on X on 30 March at 15:00")
    await team.draft("Second thoughts", when="on Bluesky on 31 March at 9am")
    await team.pass_time(hours=20)
    team.slack.fail("chat.postMessage", "drop_response", when=lambda a: "morning" in a["text"])
    team.advance(days=2, hours=23, minutes=30)
    await team.slack.until(lambda: team.top_level(CHANNEL, "This morning"))
    await team.start()
    await team.pass_time(minutes=10)
    (digest,) = team.top_level(CHANNEL)
    due, unapproved = digest.text.split("Not approved yet")
    assert "Offline mode" in due
    assert "Second thoughts" in unapproved
    assert "paused" not in digest.text


async def test_the_digest_says_that_everything_is_paused(team):
    card = await team.approved(when="on X on 30 March at 15:00")
    await card.thread.say("pause everything")
    await team.pass_time(hours=20)
    await team.pass_time(days=2, hours=23, minutes=30)
    await team.slack.until(lambda: team.top_level(CHANNEL, "This morning"))
    assert "Everything is paused" in team.top_level(CHANNEL, "This morning")[0].text


async def test_home_and_the_command_show_what_is_coming_and_what_waits(team):
    await team.teach("remember: our bottle costs $49")
    await team.approved("Already fine")
    waiting = await team.draft("Needs a look", when="on LinkedIn tomorrow at 9am")

    def home(member, words):
        return words in "".join(texts_in(team.slack.home(member) or {}))

    await team.slack.open_home(LEAD)
    await team.slack.until(lambda: home(LEAD, "Needs a look"))
    assert home(LEAD, "Already fine")
    assert home(LEAD, "costs $49")
    await waiting.click("Approve")
    await team.slack.until(lambda: home(LEAD, "Needs a look") and not home(LEAD, "draft"))

    answer = "".join(texts_in(await team.slack.command(WRITER, CHANNEL, "/copydesk")))
    assert "Post 1 on LinkedIn" in answer
    assert "Needs a look" in answer, "its channel is public"
    guests = "".join(texts_in(await team.slack.command(GUEST, CHANNEL, "/copydesk")))
    assert "LinkedIn" not in guests
    assert "$49" not in guests

    await team.slack.click(LEAD, team.slack.home(LEAD), "Open the kit")
    await team.slack.until(lambda: team.direct(LEAD, "costs $49"))
    await team.slack.click(LEAD, team.slack.home(LEAD), "Pause everything")
    await team.slack.until(lambda: home(LEAD, "paused everything"))
