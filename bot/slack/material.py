"""Words in a Slack message that are not its author's request: forwards, tables and apps' posts."""

import csv
import io
from collections.abc import Iterator
from typing import Any

from bot.slack.text import as_typed
from bot.views.blocks import escape

Json = dict[str, Any]

# Slackbot posts reminders and automatic answers, and has no bot id.
_SLACKBOT = "USLACKBOT"
_MARKS_OF_A_PREVIEW = ("from_url", "original_url", "is_msg_unfurl", "is_app_unfurl")
# The fields of a block that hold what it says. Buttons, menus and icons are in others.
_SHOWN = ("title", "subtitle", "text", "body", "fields", "elements", "child_blocks")


def is_from_an_app(message: Json) -> bool:
    """Also when it posts in a person's name, since nothing shows that they chose its words."""
    return bool(message.get("bot_id")) or message.get("user") == _SLACKBOT


def quoted_in(message: Json, bot_user_id: str) -> str:
    """What a person forwarded or pasted beside their own words, as plain text."""
    return _plain(_lines(*map(_block, _tables(message)), *_attachments(message)), bot_user_id)


def whole_text(message: Json, bot_user_id: str) -> str:
    """All that a message says, as plain text."""
    return _plain(_lines(_body(message), *_attachments(message)), bot_user_id)


def pasted_table(message: Json, bot_user_id: str) -> str:
    """The cells of its own first table, as CSV, with their line breaks."""
    own = [each for each in message.get("attachments") or [] if not each.get("is_share")]
    table = next((table for each in (message, *own) for table in _tables(each)), {})
    rows = ([_plain(_block(cell), bot_user_id) for cell in row] for row in table.get("rows") or [])
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue()


def files_in(message: Json) -> list[Json]:
    """Its own, and those of the messages that it forwards."""
    forwards = [each for each in message.get("attachments") or [] if each.get("is_share")]
    files = [file for each in (message, *forwards) for file in each.get("files") or []]
    return list({file.get("id") or index: file for index, file in enumerate(files)}.values())


def _plain(markup: str, bot_user_id: str) -> str:
    # No mention in it addresses the bot, so none is taken out.
    return as_typed(markup, "", {bot_user_id: "Copydesk"})


def _lines(*parts: str | None) -> str:
    return "\n".join(part for part in parts if part and part.strip())


def _tables(message: Json) -> list[Json]:
    return [block for block in message.get("blocks") or [] if block.get("type") == "table"]


def _body(message: Json) -> str:
    text, blocks = message.get("text") or "", message.get("blocks") or []
    shown = _block(blocks)
    # Beside rich text, `text` is the same words again. Beside other blocks it may be a headline.
    is_repeated = text in shown or any(block.get("type") == "rich_text" for block in blocks)
    return shown if shown and is_repeated else _lines(text, shown)


def _attachments(message: Json) -> Iterator[str]:
    for attachment in message.get("attachments") or []:
        if attachment.get("is_share"):
            yield _forward(attachment)
        elif not any(map(attachment.get, _MARKS_OF_A_PREVIEW)):
            yield _attachment(attachment) or attachment.get("fallback") or ""


def _forward(attachment: Json) -> str:
    originals = [each.get("message") or {} for each in attachment.get("message_blocks") or []]
    blocks = [block for each in (*originals, attachment) for block in each.get("blocks") or []]
    said = _lines(
        _body({"text": attachment.get("text"), "blocks": blocks}),
        *(text for each in (*originals, attachment) for text in _attachments(each)),
    )
    author = attachment.get("author_name")
    return f"{escape(author)} wrote:\n{said}" if author and said else said


def _attachment(attachment: Json) -> str:
    fields = [
        ": ".join(str(field[part]) for part in ("title", "value") if field.get(part))
        for field in attachment.get("fields") or []
    ]
    return _lines(
        *map(attachment.get, ("pretext", "title", "title_link", "text")),
        *fields,
        _block(attachment.get("blocks")),
    )


def _block(node: Any) -> str:
    """In Slack's markup, as a message's `text` is."""
    match node:
        case list():
            return _lines(*map(_block, node))
        case {"type": "actions" | "context_actions" | "input" | "button"}:
            return ""
        case {"type": "mrkdwn" | "plain_text", "text": str(text)}:
            return text
        case {"type": "raw_text" | "markdown", "text": str(text)}:
            return escape(text)
        case {"type": "raw_number"}:
            return escape(str(node.get("text") or node.get("value", "")))
        case {"type": "table", "rows": list(rows)}:
            cells = ([" ".join(_block(cell).split()) for cell in row] for row in rows)
            return _lines(*map(" | ".join, cells))
        case {"type": "rich_text_section" | "rich_text_quote" | "rich_text_preformatted"}:
            return "".join(map(_inline, node.get("elements") or []))
        case {"type": "rich_text_list", "elements": list(items)}:
            return _lines(*(f"• {_block(item)}" for item in items))
        case dict():
            return _lines(*(_block(node.get(field)) for field in _SHOWN))
    return ""


def _inline(element: Json) -> str:
    match element:
        case {"type": "link", "url": str(url)}:
            label = element.get("text")
            return f"<{escape(url)}|{escape(label)}>" if label else f"<{escape(url)}>"
        case {"type": "emoji", "name": str(name)}:
            tone = element.get("skin_tone")
            return f":{name}::skin-tone-{tone}:" if tone else f":{name}:"
        case {"user_id": str(user)}:
            return f"<@{user}>"
        case {"channel_id": str(channel)} if element.get("type") == "channel":
            return f"<#{channel}>"
        case {"usergroup_id": str(group)}:
            return f"<!subteam^{group}>"
        case {"range": str(who)}:
            return f"<!{who}>"
    return escape(element.get("text") or element.get("fallback") or element.get("url") or "")
