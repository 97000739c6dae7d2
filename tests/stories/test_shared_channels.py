"""A channel that people of another organisation can read."""

import pytest

from bot.slack.manifest import SCOPES
from sandbox.slack import CHANNEL, LEAD, WRITER
from tests.privacy import SALES, add_channels, prompts_of
from tests.team import open_team

SECRET = "remember: the bottle costs us $7 to make"


async def test_the_kit_stays_out_of_a_shared_channel_until_an_approver_opens_it(idle_team):
    add_channels((team := idle_team).slack)
    team.slack.share()
    await team.start(copydesk_approvers=LEAD)
    await team.teach(SECRET, channel=SALES)
    await team.teach("remember: the bottle is teal")
    prompts = await prompts_of(team, team.written())
    assert "teal" in prompts
    assert "$7" not in prompts
    kit = await (await team.mention("show the brand kit")).card("Another organisation")
    assert "$7" not in str(team.slack.messages(CHANNEL))

    assert "Only an approver" in await kit.refusal("Use the brand's kit here", WRITER)
    await kit.click("Use the brand's kit here")
    kit = await kit.shows("$7")
    await kit.click("Keep the brand's kit out")
    await team.quiet()
    assert "$7" not in str(team.slack.messages(CHANNEL))


@pytest.mark.slow
async def test_no_request_in_a_shared_channel_shows_or_changes_the_brands_kit(idle_team):
    add_channels((team := idle_team).slack)
    team.slack.share()
    await team.start()
    await team.teach(SECRET, channel=SALES)

    async def ask():
        assert "Another organisation" in (await (await team.mention("promote it")).plan()).text
        for words in ("what do you remember about make?", "forget the cost to make"):
            await (await team.mention(words)).card("has nothing on")
        kit = await team.teach("the bottle now costs us $9 to make")
        assert not any(label.startswith("Share") for label in kit.buttons)
        errors = await kit.fill("Add", words="It costs us $8 to make", scope="workspace")
        assert "Another organisation reads" in str(errors)

    assert "$7" not in await prompts_of(team, ask())
    assert "$7" not in str(team.slack.messages(CHANNEL))
    assert "$7" in await prompts_of(team, team.written(channel=SALES))


@pytest.mark.slow
async def test_a_channel_that_slack_will_not_describe_is_known_as_shared_by_its_events(tmp_path):
    scopes = [scope for scope in SCOPES if scope not in ("channels:read", "groups:read")]
    async with open_team(tmp_path, scopes=scopes) as team:
        add_channels(team.slack)
        team.slack.share()
        await team.start()
        await (await team.teach(SECRET, channel=SALES)).click("Share with the workspace")
        await team.quiet()
        kit = await (await team.mention("show the brand kit")).card("Another organisation")
        assert "$7" not in kit.text
