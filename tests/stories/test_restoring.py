"""A restored store repeats nothing by itself."""

import shutil

import pytest

from bot.cli import backups
from bot.settings import Settings
from sandbox.slack import CHANNEL, LEAD, WRITER
from tests.privacy import SALES, add_channels
from tests.publishers.bluesky import BlueskyServer
from tests.stories.test_no_silent_miss import close_the_channel
from tests.team import texts_in

pytestmark = pytest.mark.slow


def settings_of(team):
    return Settings(_env_file=None, copydesk_data_dir=team.folder)


async def backed_up(team, folder):
    await team.quiet()
    await backups.save(settings_of(team), backup := folder / "backup.zip")
    return backup


async def restore(team, backup, **settings):
    await team.stop()
    shutil.rmtree(team.folder)
    said = await backups.load(settings_of(team), backup, team.clock)
    assert all(words in said for words in ("paused", "approved after the backup is lost"))
    await team.start(**settings)
    await team.quiet()


async def restored(team, backup, **settings):
    await restore(team, backup, **settings)
    return team.top_level(CHANNEL, "restored from a backup")[-1]


async def test_what_went_out_or_was_skipped_since_the_backup_is_asked_about(team, tmp_path):
    async with BlueskyServer(clock=team.clock) as bluesky:
        settings = {name.lower(): value for name, value in bluesky.settings.items()}
        await team.start(**settings)
        a, b, c = [
            await team.approved(words, f"on Bluesky in {minutes} minutes")
            for words, minutes in (("Apple", 5), ("Banana", 20), ("Cherry", 25))
        ]
        draft = await team.draft("Damson", "on X tomorrow at 9am")
        backup = await backed_up(team, tmp_path)
        await b.click("Skip")
        await draft.click("Approve")
        await team.quiet()
        await team.pass_time(minutes=6)
        assert bluesky.texts == ["Apple"]

        question = await restored(team, backup, **settings)
        assert question.text.count("Post 1 on Bluesky") == 3
        assert "Published through" in a.thread.posts()[0].text, "its card is evidence"
        home = await team.slack.command(LEAD, CHANNEL, "/copydesk")
        assert "restored from a backup" in "".join(texts_in(home))

        await question.click("Skip", near="12:20")
        await team.quiet()
        await question.click("Resume")
        await a.thread.card("may already be live")
        assert "Approve" in (await draft.shows("Draft")).buttons, (
            "its approval is not in the backup"
        )
        await team.pass_time(minutes=20)
        assert bluesky.texts == ["Apple", "Cherry"]
        await c.shows("Published through")


async def test_a_resume_in_the_backups_inbox_does_not_end_the_pause(team, tmp_path):
    card = await team.approved(when="on X in 20 minutes")
    await card.thread.say("pause everything")
    await team.pass_time(minutes=3)
    is_down = True
    team.slack.fail("users.info", "http_500", 10**6, lambda _: is_down)
    await team.slack.command(LEAD, CHANNEL, "/copydesk resume")
    await backups.save(settings_of(team), backup := tmp_path / "backup.zip")
    await team.stop()
    is_down = False
    team.advance(minutes=1)
    await restored(team, backup)
    await team.pass_time(minutes=20)
    assert not card.thread.reminders()


@pytest.mark.parametrize("when", ["on X tomorrow at 9am", "on X in 5 minutes"])
async def test_a_draft_that_went_out_since_the_backup_is_not_called_missed(team, tmp_path, when):
    card = await team.draft("Apple", when)
    backup = await backed_up(team, tmp_path)
    await card.click("Approve")
    await team.quiet()
    await team.pass_time(**{"hours": 21} if "9am" in when else {"minutes": 5})
    await card.thread.reminders()[0].click("Posted")
    await card.shows("Posted by")
    team.advance(hours=1)

    question = await restored(team, backup)
    assert all(words in question.text for words in ("any may be live", "Post 1 on X>, a draft"))
    assert "Posted by" in card.thread.posts()[0].text
    await question.click("Resume")
    await card.shows("may be live already")
    await team.quiet()
    assert not card.thread.cards("was not approved by")
    assert bool(card.thread.cards("skip it if it is live")) == ("9am" in when)


async def test_no_warning_overwrites_a_card_and_a_calendar_is_put_right_on_resume(team, tmp_path):
    thread = await team.drafted()
    backup = await backed_up(team, tmp_path)
    calendar = await thread.card(button="Approve all")
    await calendar.click("Approve all")
    await team.quiet()
    team.advance(days=3, hours=12)
    question = await restored(team, backup)
    assert all("Approved by" in card.text for card in thread.posts())
    assert not thread.cards("is not approved")
    await question.click("Resume")
    assert (await thread.card(button="Approve all")).ts == calendar.ts


async def test_a_reminder_that_was_answered_since_the_backup_stays_as_evidence(team, tmp_path):
    card = await team.approved(when="on X")
    reminder = await card.thread.card("time to post")
    backup = await backed_up(team, tmp_path)
    await reminder.click("Posted")
    await team.quiet()
    question = await restored(team, backup)
    assert len(card.thread.cards("Posted by")) == 2
    await question.click("Resume")
    await card.thread.card("may already be live")


async def test_a_channel_that_the_backup_never_knew_hears_what_is_lost(team, tmp_path):
    await team.approved(when="on X tomorrow at 9am")
    backup = await backed_up(team, tmp_path)
    add_channels(team.slack)
    await team.approved("Later", "on X in 60 minutes", channel=SALES)
    await restore(team, backup)
    (told,) = await team.slack.until(lambda: team.top_level(SALES, "will not go out"))
    await told.click("Resume")
    await team.quiet()
    assert team.top_level(SALES, "resumed by")[0].text.count("will not go out") == 1


async def test_the_question_that_a_channel_refuses_reaches_an_approver(team, tmp_path):
    card = await team.draft(when="on X in 60 minutes", by=WRITER)
    await card.click("Approve", LEAD)
    backup = await backed_up(team, tmp_path)
    close_the_channel(team, "restricted_action_read_only_channel")
    await restore(team, backup)
    (question,) = team.direct(LEAD, "restored from a backup")
    assert "Post 1 on X" in question.text
    await question.click("Resume")
    await team.quiet()
    await team.pass_time(minutes=60)
    assert team.direct(WRITER, "time to post")
