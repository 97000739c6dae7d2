"""What the stories about ways into Copydesk share."""

from copydesk.checks.sources import thread_documents
from sandbox.slack import LEAD, dm_channel
from tests.team import Thread, texts_in

DM = dm_channel(LEAD)
NEWS = "The bottle now comes in teal."
ONE_POST = "one post on X about this"
EXACT = "post this on X in 5 minutes, word for word: Offline mode has landed!"
EDIT_CHANGED_NOTHING = "Your edit changed nothing"


def to_the_bot(team, text):
    return f"<@{team.slack.bot_user_id}> {text}"


def from_the_bot(team, channel):
    return [m for m in team.slack.messages(channel) if m.get("user") == team.slack.bot_user_id]


def whispered(team, member=LEAD):
    return [m for m in team.slack.ephemerals(member) if EDIT_CHANGED_NOTHING in m["text"]]


async def quoted(team, thread):
    await team.quiet()
    documents = await thread_documents(team.store, thread.id)
    return "".join(d.text for d in documents if d.name == "the quoted message")


async def directly(team, text, **options):
    return Thread(team.slack, DM, await team.slack.say(LEAD, DM, text, **options))


async def form_text(team, member=LEAD):
    return "\n".join(texts_in(await team.slack.until(lambda: team.slack.modal(member))))


async def thread_in_the_dm(team, member=LEAD):
    (asked,) = await team.slack.until(lambda: team.direct(member, "asked:"))
    return Thread(team.slack, dm_channel(member), asked.ts)
