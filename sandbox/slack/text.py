"""Slack's text format: what typing turns into, and whom a message notifies."""

import html
import re
from collections.abc import Iterator

import emoji
from linkify_it import LinkifyIt

from sandbox.slack.directory import CHANNEL, CHANNEL_NAME, MEMBERS
from sandbox.slack.protocol import Json, new_id, objects_in
from sandbox.slack.shortcodes import element_for, shortcode

_NAMES: dict[str, Json] = {
    **{f"@{m.name.lower()}": {"type": "user", "user_id": user} for user, m in MEMBERS.items()},
    **{f"@{who}": {"type": "broadcast", "range": who} for who in ("here", "channel", "everyone")},
    f"#{CHANNEL_NAME}": {"type": "channel", "channel_id": CHANNEL},
}
_NAME = re.compile(rf"(?<!\w)({'|'.join(_NAMES)})(?!\w)", re.IGNORECASE | re.ASCII)
_LABELLED_LINK = re.compile(r"\[([^\[\]\n]+)\]\(((?:https?://|mailto:|tel:)[^\s()|]+)\)")
_PHONE = re.compile(
    r"(?<![\w/+-])((?:\+\d{1,3}[ -]?)?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[.-]\d{4}|\+\d{10,14})\b"
)
_LONGEST_LABEL = 60
_PING_TOKEN = re.compile(r"<(?:@|!subteam\^|!(?=(?:here|channel|everyone)[|>]))(\w+)[^<>]*>")
_LINKS = LinkifyIt(options={"fuzzy_link": True, "fuzzy_email": True})


def from_typing(typed: str) -> Json:
    """The `text` and `blocks` of the message that Slack makes of what a person typed."""
    elements = list(_elements(typed))
    section = {"type": "rich_text_section", "elements": elements}
    return {
        "text": "".join(map(_token, elements)),
        "blocks": [{"type": "rich_text", "block_id": new_id(""), "elements": [section]}],
    }


def pinged_by(message: Json, *, link_names: bool = False) -> list[str]:
    """User ids, group ids, and `here`, `channel` or `everyone`."""
    fallback = {"type": "mrkdwn", "text": message["text"], "verbatim": not link_names}
    pinged: list[str] = []
    for node in objects_in([fallback, message.get("blocks")]):
        parts = [node]
        if node.get("type") == "mrkdwn":
            pinged += _PING_TOKEN.findall(node["text"])
            if not node.get("verbatim"):
                parts = [_NAMES[name.lower()] for name in _NAME.findall(node["text"])]
        pinged += [part[key] for part in parts for key in ("user_id", "range") if key in part]
    return list(dict.fromkeys(pinged))


def _elements(typed: str) -> Iterator[Json]:
    position = 0
    for link in _LABELLED_LINK.finditer(typed):
        yield from _bare_links(typed[position : link.start()])
        yield {"type": "link", "url": link[2], "text": link[1]}
        position = link.end()
    yield from _bare_links(typed[position:])


def _bare_links(typed: str) -> Iterator[Json]:
    position = 0
    for link in _LINKS.match(typed) or ():
        yield from _phones(typed[position : link.index])
        label = _shortened(link.raw) if link.schema.startswith("http") else link.raw
        yield {"type": "link", "url": link.url} | ({} if label == link.url else {"text": label})
        position = link.last_index
    yield from _phones(typed[position:])


def _shortened(url: str) -> str:
    """Slack labels a long link with its two ends, as if a person had chosen that."""
    if len(url) <= _LONGEST_LABEL:
        return url
    bare = url.partition("://")[2].removeprefix("www.")
    host, *path = bare.partition("?")[0].split("/")
    return f"{host}/…/{path[-1][:30]}" if len(path) > 1 else f"{bare[:40]}…"


def _phones(typed: str) -> Iterator[Json]:
    for index, part in enumerate(_PHONE.split(typed)):
        if index % 2:
            yield {"type": "link", "url": "tel:" + re.sub(r"[^+\d]", "", part), "text": part}
        else:
            yield from _names(part)


def _names(typed: str) -> Iterator[Json]:
    for index, part in enumerate(_NAME.split(typed)):
        if index % 2:
            yield _NAMES[part.lower()]
        else:
            yield from _emoji(part)


def _emoji(typed: str) -> Iterator[Json]:
    position = 0
    for found in emoji.emoji_list(typed):
        if before := typed[position : found["match_start"]]:
            yield {"type": "text", "text": before}
        yield element_for(found["emoji"])
        position = found["match_end"]
    if rest := typed[position:]:
        yield {"type": "text", "text": rest}


def _token(element: Json) -> str:
    match element:
        case {"user_id": user}:
            return f"<@{user}>"
        case {"type": "emoji"}:
            return shortcode(element)
        case {"range": who}:
            return f"<!{who}>"
        case {"channel_id": channel}:
            return f"<#{channel}|{CHANNEL_NAME}>"
        case {"url": url, "text": label}:
            return f"<{_escape(url)}|{_escape(label)}>"
        case {"url": url}:
            return f"<{_escape(url)}>"
    return _escape(element["text"])


def _escape(text: str) -> str:
    return html.escape(text, quote=False)
