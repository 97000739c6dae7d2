"""Messages from workflows and from other apps."""

from sandbox.slack.directory import SLACKBOT
from sandbox.slack.protocol import Json, SlackError
from sandbox.slack.site import Site
from sandbox.slack.workspace import Entry

_APP = {"bot_id": "B0OTHERAPP", "app_id": "A0OTHERAPP"}


async def post(site: Site, channel: str, text: str, thread_ts: str | None, fields: Json) -> str:
    """`fields` may hold `blocks`, `attachments`, and the `user` in whose name it posts."""
    if channel not in site.channel_members:
        raise SlackError("channel_not_found")
    if not (text.strip() or fields.get("blocks") or fields.get("attachments")):
        raise SlackError("no_text")
    if "user" not in fields:
        author = _APP | {"subtype": "bot_message", "username": "Workflow"}
    else:
        author = {} if fields["user"] == SLACKBOT else _APP
    message = {
        "type": "message",
        "ts": site.workspace.next_ts(),
        "text": text,
        **author,
        **fields,
        **site.workspace.reply_fields(channel, thread_ts),
    }
    entry = site.workspace.add(Entry(channel, message))
    site.events.posted(entry)
    await site.workspace.save()
    return entry.ts
