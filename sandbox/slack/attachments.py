"""What Slack puts in a person's message beside its text: forwards, tables and link previews."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from sandbox.slack.directory import MEMBERS, TEAM, name_of
from sandbox.slack.protocol import Json, new_id
from sandbox.slack.site import Site
from sandbox.slack.workspace import Entry


def forward(site: Site, entry: Entry) -> Json:
    message = entry.message
    author = MEMBERS[message["user"]].name if "user" in message else message["username"]
    link = f"http://{site.sockets.origin}/archives/{entry.channel}/p{entry.ts.replace('.', '')}"
    shared = {
        "is_share": True,
        "is_msg_unfurl": True,
        "from_url": link,
        "ts": entry.ts,
        "channel_id": entry.channel,
        "channel_team": TEAM,
        "author_name": author,
        "text": message["text"],
        "fallback": f"{author}: {message['text']}",
        "footer": f"Posted in #{name_of(entry.channel)}",
    }
    if "blocks" in message:
        where = {"team": TEAM, "channel": entry.channel, "ts": entry.ts}
        shared["message_blocks"] = [where | {"message": {"blocks": message["blocks"]}}]
    return shared | ({"files": message["files"]} if "files" in message else {})


def pasted_table(rows: Sequence[Sequence[str]]) -> Json:
    cells = [[{"type": "raw_text", "text": cell} if cell else None for cell in row] for row in rows]
    table = {"type": "table", "block_id": new_id(""), "rows": cells}
    return {"blocks": [table], "fallback": "[no preview available]"}


def preview(url: str, text: str) -> Json:
    host = urlsplit(url).hostname
    return {
        "from_url": url,
        "original_url": url,
        "service_name": host,
        "title": host,
        "title_link": url,
        "text": text,
        "fallback": f"{host}: {text}",
    }
