"""A restored store repeats nothing by itself."""

import shutil

from bot.cli import backups
from bot.settings import Settings
from sandbox.slack import CHANNEL, LEAD
from tests.publishers.bluesky import BlueskyServer
from tests.team import texts_in


def settings_of(team):
    return Settings(_env_file=None, copydesk_data_dir=team.folder)


async def restored(team, backup, **settings):
    await team.stop()
    shutil.rmtree(team.folder)
    assert "paused" in await backups.load(settings_of(team), backup, team.clock)
    await team.start(**settings)
    await team.quiet()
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
        await team.quiet()
        await backups.save(settings_of(team), backup := tmp_path / "backup.zip")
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
