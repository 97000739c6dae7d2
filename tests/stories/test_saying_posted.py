"""“I posted it”, said in the thread instead of clicked."""

import pytest

from sandbox.slack import WRITER

LINK = "https://x.com/acme/status/1"


async def test_saying_that_it_is_posted_closes_the_reminder_after_one_click(team):
    card = await team.approved()
    await team.pass_time(minutes=5)
    preview = await team.reply_to(card.thread, f"posted post 1: {LINK}", by=WRITER)
    assert "Mark 1 post as posted?" in preview.text
    assert "Posted" in card.thread.reminders()[0].buttons
    await card.thread.apply(LINK, by=WRITER)
    reminder = await card.thread.card(f"Posted by <@{WRITER}>")
    assert LINK in str(reminder.message)

    other = f"{LINK}2"
    said = await team.reply_to(card.thread, f"no, {other}", {"kind": "mark_posted", "link": other})
    assert other in str(card.thread.reminders()[0].message)
    await said.click("Undo")
    await team.quiet()
    assert f'"{LINK}"' in str(card.thread.reminders()[0].message).replace("'", '"')


@pytest.mark.slow
async def test_a_post_that_was_posted_early_does_not_go_out_again(team):
    card = await team.approved()
    await team.reply_to(card.thread, "I posted it")
    await card.thread.apply("as posted")
    await card.shows("Posted")
    await team.pass_time(minutes=5)
    assert not card.thread.reminders()
    assert "already have post 1 as posted" in (await team.reply_to(card.thread, "posted it")).text


@pytest.mark.slow
async def test_what_cannot_be_marked_as_posted_says_why(team):
    thread = await team.drafted()
    assert "is not approved" in (await team.reply_to(thread, "posted post 2")).text
    await (await thread.card("*Calendar*")).click("Approve all")
    await team.quiet()
    which = await team.reply_to(thread, "I posted it")
    assert which.buttons == ["Post 1", "Post 2", "Post 3"]
    await which.click("Post 3")
    await thread.apply("as posted?*\nPost 3")
    made_up = {"kind": "mark_posted", "posts": [1], "link": LINK}
    assert "could not find that link" in (await team.reply_to(thread, "1 is up", made_up)).text
    preview = await team.reply_to(thread, "posted post 1")
    await thread.posts()[0].fill("Edit", copy0="Our smart bottle is here.")
    await team.quiet()
    assert "not approved" in await preview.refusal("Apply")


@pytest.mark.slow
async def test_a_link_is_taken_without_its_https(team):
    card = await team.approved()
    await team.pass_time(minutes=5)
    short = LINK.removeprefix("https://")
    await team.reply_to(card.thread, f"its up {short}", {"kind": "mark_posted", "link": short})
    await card.thread.apply(short)
    assert LINK in str((await card.thread.card("Reminder for post 1")).message)
