import pytest

from tests.privacy import SALES, add_channels


@pytest.fixture
async def team(team):
    add_channels(team.slack)
    # A mention makes the bot look the channel up.
    await (await team.mention("help", channel=SALES)).card("I plan")
    await team.quiet()
    return team
