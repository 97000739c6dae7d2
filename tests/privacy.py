"""Places of each kind, and ways to look at what people and the model were given."""

import json

from copydesk.access.visibility import Channel, is_shared
from sandbox.slack import CHANNEL, GUEST, LEAD, WRITER, dm_channel
from tests.team import texts_in

# A private channel's id can start with C.
BOARD, TRIO, SALES, SUPPORT = "C0BOARD", "C0TRIO", "C0SALES", "C0SUPPORT"
PRIVATE = (dm_channel(LEAD), BOARD, TRIO)


def add_channels(slack):
    """The writer is in no private place."""
    slack.set_channel(BOARD, "private_channel", [LEAD])
    slack.set_channel(TRIO, "mpim", [LEAD, GUEST])
    for channel in (SALES, SUPPORT):
        slack.set_channel(channel, "public_channel", [LEAD, WRITER, GUEST])


async def overview(team, member):
    return "\n".join(texts_in(await team.slack.command(member, CHANNEL, "/copydesk")))


async def home_shows(team, member, words, *, is_there=True):
    def holds():
        home = team.slack.home(member)
        return home and (words in "\n".join(texts_in(home))) == is_there

    await team.slack.open_home(member)
    await team.slack.until(holds, timeout=30)


async def prompts_of(team, work):
    """Everything that the model is sent while `work` is done."""
    await team.quiet()
    before = len(team.model.requests)
    await work
    await team.quiet()
    asked = [request.messages for request in team.model.requests[before:]]
    assert asked
    return json.dumps(asked, ensure_ascii=False)


async def went_out(team, words, results, channel, by=LEAD):
    card = await team.draft(words, channel=channel, by=by)
    await card.click("Approve")
    await card.shows("Approved by")
    await team.pass_time(minutes=5)
    await card.thread.reminders()[0].click("Posted")
    await card.shows("Posted by")
    await card.thread.say(f"results for post 1: {results}")
    await card.thread.card("Noted for post 1")
    return card


async def share(team):
    """Lets another organisation into the usual channel, and waits until the bot knows."""
    team.slack.share()
    async for _ in team.store.changes(Channel, every=0.05):
        if await is_shared(team.store, CHANNEL):
            return
