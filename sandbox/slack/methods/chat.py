"""Posting, changing and deleting the bot's messages."""

import re

from sandbox.slack.block_kit import accept_blocks
from sandbox.slack.directory import (
    APP,
    BOT,
    BOT_USER,
    CHANNEL,
    CHANNEL_NAME,
    MEMBERS,
    TEAM,
    dm_channel,
)
from sandbox.slack.methods.method import Method, channel_of, joined
from sandbox.slack.protocol import Json, SlackError, is_true
from sandbox.slack.rate_limits import GENEROUS, ONE_A_SECOND, TIER_3, TIER_4
from sandbox.slack.site import Site
from sandbox.slack.text import pinged_by
from sandbox.slack.workspace import Entry

MAX_TEXT = 4000
CUT_TEXT_AT = 40_000
_ALIASES = {f"#{CHANNEL_NAME}": CHANNEL, **{user: dm_channel(user) for user in MEMBERS}}


def post_message(site: Site, args: Json) -> Json:
    channel = joined(site, _ALIASES.get(args["channel"]) or args["channel"])
    content = content_of(site, args)
    metadata, warning = _metadata(args)
    reply = site.workspace.reply_fields(channel, args.get("thread_ts"))
    if reply and is_true(args.get("reply_broadcast")):
        reply["subtype"] = "thread_broadcast"
    text = content["text"][:CUT_TEXT_AT]
    # Slack does not refuse long text: it makes several messages of it and names only the last.
    size = CUT_TEXT_AT if "blocks" in content else MAX_TEXT
    for start in range(0, len(text) or 1, size):
        part = content | {"text": text[start : start + size]}
        entry = add_message(site, channel, part | metadata | reply)
        record_pings(site, entry, args)
        site.events.posted(entry)
    return {"channel": channel, "ts": entry.ts, "message": entry.message, **warning}


def post_ephemeral(site: Site, args: Json) -> Json:
    channel = joined(site, args["channel"])
    if args["user"] not in site.channel_members[channel]:
        raise SlackError("user_not_in_channel")
    content = content_of(site, args)
    if len(content["text"]) > CUT_TEXT_AT:
        raise SlackError("msg_too_long")
    reply = site.workspace.reply_fields(channel, args.get("thread_ts"))
    return {"message_ts": add_message(site, channel, content | reply, only_for=args["user"]).ts}


def update(site: Site, args: Json) -> Json:
    before = _own_message(site, args, or_else="cant_update_message")
    metadata, warning = _metadata(args)
    if is_true(args.get("reply_broadcast")):
        if "text" in args or "blocks" in args:
            raise SlackError("no_dual_broadcast_content_update")
        if "thread_ts" not in before.message:
            raise SlackError("cant_broadcast_message")
        message = before.message | {"subtype": "thread_broadcast"}
    else:
        content = content_of(site, args)
        # Slack may count bytes or characters, and may drop an omitted field: assume the worse.
        if len(content["text"].encode(errors="replace")) > MAX_TEXT:
            raise SlackError("msg_too_long")
        # The reference does not say when Slack insists on this: assume always.
        if _has_rich_text(before.message) and "blocks" in content and not _has_rich_text(content):
            raise SlackError("block_mismatch")
        message = {key: value for key, value in before.message.items() if key != "blocks"} | content
    if args.get("metadata") == {}:
        message.pop("metadata", None)
    edited = {"edited": {"user": BOT_USER, "ts": site.workspace.next_ts()}}
    after = site.workspace.revise(before, message=message | metadata | edited)
    record_pings(site, after, args)
    site.events.edited(before, after)
    updated = {"text": message["text"], "message": after.message}
    return {"channel": after.channel, "ts": after.ts, **updated, **warning}


def delete(site: Site, args: Json) -> Json:
    entry = _own_message(site, args, or_else="cant_delete_message")
    site.workspace.revise(entry, deleted=True)
    site.events.deleted(entry)
    return {"channel": entry.channel, "ts": entry.ts}


def get_permalink(site: Site, args: Json) -> Json:
    entry = site.workspace.find(channel_of(site, args), args["message_ts"])
    link = f"http://{site.sockets.origin}/archives/{entry.channel}/p{entry.ts.replace('.', '')}"
    if root := entry.message.get("thread_ts"):
        link += f"?thread_ts={root}&cid={entry.channel}"
    return {"channel": entry.channel, "permalink": link}


def _has_rich_text(message: Json) -> bool:
    return any(block["type"] == "rich_text" for block in message.get("blocks", ()))


def _own_message(site: Site, args: Json, or_else: str) -> Entry:
    entry = site.workspace.find(channel_of(site, args), args["ts"])
    if entry.message.get("user") != BOT_USER:
        raise SlackError(or_else)
    return entry


def add_message(site: Site, channel: str, fields: Json, only_for: str | None = None) -> Entry:
    author = {"user": BOT_USER, "bot_id": BOT, "app_id": APP, "team": TEAM}
    message = {"type": "message", "ts": site.workspace.next_ts(), **author, **fields}
    return site.workspace.add(Entry(channel, message, site.model_label, only_for))


def checked_blocks(site: Site, blocks: object) -> list[Json]:
    accepted = accept_blocks(blocks)
    site.files.check_images(accepted, "/blocks", "invalid_blocks")
    return accepted


def content_of(site: Site, args: Json) -> Json:
    if "markdown_text" in args and ("text" in args or "blocks" in args):
        raise SlackError("markdown_text_conflict")
    for name in ("markdown_text", "attachments", "file_ids"):
        if args.get(name):
            raise SlackError("not_implemented", f"the sandbox cannot show {name}")
    text, blocks = args.get("text", ""), checked_blocks(site, args.get("blocks", []))
    if not text.strip() and not blocks:
        raise SlackError("no_text")
    return {"text": text, "blocks": blocks} if blocks else {"text": text}


def _metadata(args: Json) -> tuple[Json, Json]:
    """The fields for the message, and those for the response: bad metadata is only a warning."""
    match metadata := args.get("metadata"):
        case {"event_type": str(kind), "event_payload": dict()} if re.fullmatch(
            r"[A-Za-z0-9_-]+", kind
        ):
            return {"metadata": metadata}, {}
        case _ if not metadata:
            return {}, {}
    name = "invalid_metadata_schema" if isinstance(metadata, dict) else "invalid_metadata_format"
    return {}, {"warning": name, "response_metadata": {"warnings": [name]}}


def record_pings(site: Site, entry: Entry, args: Json) -> None:
    link_names = is_true(args.get("link_names")) or args.get("parse") == "full"
    for who in pinged_by(entry.message, link_names=link_names):
        if (entry.ts, who) not in site.workspace.pings:
            site.workspace.pings.append((entry.ts, who))


_CONTENT = "as_user attachments blocks link_names markdown_text metadata parse text"
_NEW = f"{_CONTENT} icon_emoji icon_url thread_ts username"
_POST = f"{_NEW} current_draft_last_updated_ts mrkdwn reply_broadcast unfurl_links unfurl_media"
_UPDATE = f"{_CONTENT} file_ids reply_broadcast unfurled_attachments"

METHODS = (
    Method("chat.postMessage", post_message, ONE_A_SECOND, "chat:write", "channel", _POST),
    Method("chat.postEphemeral", post_ephemeral, TIER_4, "chat:write", "channel user", _NEW),
    Method("chat.update", update, TIER_3, "chat:write", "channel ts", _UPDATE),
    Method("chat.delete", delete, TIER_3, "chat:write", "channel ts", "as_user"),
    Method("chat.getPermalink", get_permalink, GENEROUS, None, "channel message_ts"),
)
