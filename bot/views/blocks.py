"""Block Kit pieces.

Words from a person or a model go only into rich text, which Slack shows as it is. `note` and
`section` take mrkdwn, so they are for our own words alone.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from bot.slack.buttons import Press
from copydesk.posts.post import Picture
from copydesk.text.wording import shortened

Block = dict[str, Any]

# Slack refuses a message near 13,200 characters of blocks, and has done so at 11,341.
PAGE_SIZE = 10_000
PAGE_BLOCKS = 45
_PIECE_SIZE = 7_000


class Message(NamedTuple):
    # For notifications and screen readers. It is mrkdwn too.
    summary: str
    blocks: list[Block]
    in_channel_too: bool = False
    only_for: str | None = None
    # A name and its bytes, sent in place of blocks.
    file: tuple[str, bytes] | None = None


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def plain(text: str) -> Block:
    return {"type": "plain_text", "text": text, "emoji": False}


def section(mrkdwn: str) -> Block:
    return {"type": "section", "text": {"type": "mrkdwn", "text": mrkdwn, "verbatim": True}}


def note(*parts: str) -> Block:
    text = "  ·  ".join(part for part in parts if part)
    return {"type": "context", "elements": [{"type": "mrkdwn", "text": text, "verbatim": True}]}


def words(text: str, *styles: Literal["bold", "italic", "code"]) -> Block:
    styled = {"style": dict.fromkeys(styles, True)} if styles else {}
    return {"type": "text", "text": text, **styled}


def line(*elements: Block) -> Block:
    return {"type": "rich_text_section", "elements": [e for e in elements if e.get("text") != ""]}


def labelled(label: str, text: str) -> Block:
    return line(words(f"{label}  ", "bold"), words(text))


def bullets(lines: Iterable[Block]) -> Block:
    return {"type": "rich_text_list", "style": "bullet", "elements": list(lines)}


def rich(*parts: Block) -> Block:
    return {"type": "rich_text", "elements": list(parts)}


def rows(lines: list[Block]) -> list[Block]:
    """Any number of lines, in blocks that each fit a message."""
    return [rich(*group) for group in _packed(lines, _PIECE_SIZE)]


def passage(
    text: str,
    look: Literal["section", "quote", "preformatted"],
    marks: Sequence[tuple[int, int]] = (),
    *,
    bold: bool = False,
) -> list[Block]:
    """Text of any length, whole, with the spans in `marks` standing out."""
    blocks, start = [], 0
    for piece in _pieces(text):
        end = start + len(piece)
        cuts = sorted({start, end, *(at for mark in marks for at in mark if start < at < end)})
        runs = [
            words(text[a:b], "bold", "code")
            if any(first <= a < last for first, last in marks)
            else words(text[a:b], "bold")
            if bold
            else words(text[a:b])
            for a, b in pairwise(cuts)
        ]
        blocks.append(rich({"type": f"rich_text_{look}", "elements": runs}))
        start = end
    return blocks


def pictures(shown: Sequence[Picture], uploads: Mapping[str, str]) -> list[Block]:
    """Slack gives alt text only to screen readers, so it is also written out, whole."""
    blocks: list[Block] = []
    for picture in shown:
        if slack_id := uploads.get(picture.file):
            alt = shortened(picture.alt, 1000) or "A picture"
            blocks.append({"type": "image", "slack_file": {"id": slack_id}, "alt_text": alt})
        else:
            blocks.append(rich(line(words("📷 Slack would not show this picture", "bold"))))
        blocks += passage(picture.alt and f"Alt text: {picture.alt}", "section")
    return blocks


def button(label: str, press: Press, style: Literal["primary", "danger"] | None = None) -> Block:
    styled = {"style": style} if style else {}
    return {
        "type": "button",
        "text": plain(label),
        "action_id": press.verb,
        "value": press.pack(),
        **styled,
    }


def link(url: str, label: str = "") -> Block:
    if not url:
        return words(label)
    return {"type": "link", "url": url, "text": label or shortened(url.partition("://")[2], 60)}


def person(member_id: str) -> Block:
    return {"type": "user", "user_id": member_id}


def link_button(label: str, url: str) -> Block:
    return {"type": "button", "text": plain(label), "action_id": "link", "url": url}


def menu(options: dict[str, Press]) -> Block:
    listed = [{"text": plain(label), "value": press.pack()} for label, press in options.items()]
    return {"type": "overflow", "action_id": "menu", "options": listed}


def actions(*elements: Block) -> Block:
    return {"type": "actions", "elements": list(elements)}


def with_button(message: Message, added: Block) -> Message:
    """It joins the buttons that end the message, if there are any."""
    *rest, last = message.blocks
    if last["type"] == "actions":
        return message._replace(blocks=[*rest, actions(*last["elements"], added)])
    return message._replace(blocks=[*message.blocks, actions(added)])


def leading_to(message: Message, url: str) -> Message:
    """The channel's copy of a reply cannot hold buttons, so it links to the one that does."""
    way = f"<{url}|Answer in the thread>"
    heading, *rest = message.blocks
    return message._replace(
        summary=f"{message.summary}  ·  {way}", blocks=[heading, note(way), *rest]
    )


def pages(message: Message) -> list[Message]:
    first, *rest = list(_packed(message.blocks, PAGE_SIZE)) or [[]]
    return [message._replace(blocks=first), *(Message("Continued", blocks) for blocks in rest)]


def _size(value: object) -> int:
    return len(json.dumps(value, separators=(",", ":")))


def _packed(blocks: list[Block], size: int) -> Iterator[list[Block]]:
    group: list[Block] = []
    used = 0
    for block in blocks:
        if group and (used + _size(block) > size or len(group) == PAGE_BLOCKS):
            yield group
            group, used = [], 0
        group.append(block)
        used += _size(block) + 1
    if group:
        yield group


def _pieces(text: str) -> Iterator[str]:
    while text:
        end = min(len(text), _PIECE_SIZE)
        while _size(text[:end]) > _PIECE_SIZE:
            end = end * 9 // 10
        if end < len(text):
            breaks = (text.rfind(mark, end // 2, end) + 1 for mark in ("\n", " ", "。"))
            end = next((at for at in breaks if at), end)
        yield text[:end]
        text = text[end:]
