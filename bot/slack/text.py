"""Slack's message text, back to what the person typed."""

import re
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import unquote

from bot.slack.emoji import with_emoji
from copydesk.text.wording import well_formed

_TOKEN = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
_SCHEME = re.compile(r"^[a-z][a-z0-9+.-]*:(?://)?", re.I)
_CUT = re.compile(r"\[?(?:…|\.\.\.)\]?")
# Stands for the bot's first mention. Well-formed text never holds it.
_MENTION = "\0"


def mentioned_users(text: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"<@(\w+)(?:\|[^<>]*)?>", text)))


def as_typed(
    text: str, bot_user_id: str, names: Mapping[str, str], *, is_direct: bool = False
) -> str:
    """Without the mention that addresses the bot, which a direct message need not have."""
    text, typed, done = well_formed(text), "", 0
    # Tokens first, then entities, once: a typed "<" must not become a token.
    for token in _TOKEN.finditer(text):
        typed += with_emoji(_unescaped(text[done : token.start()]))
        if token[1] == f"@{bot_user_id}" and _MENTION not in typed:
            typed += _MENTION
        else:
            typed += _resolved(_unescaped(token[1]), _unescaped(token[2] or ""), names)
        done = token.end()
    typed += with_emoji(_unescaped(text[done:]))
    before, mention, after = typed.partition(_MENTION)
    if not before.strip():
        return re.sub(r"^(?:[\s,]|:(?![\w+'-]+:))*", "", after).strip()
    if mention and not _is_an_address(before, after, is_direct):
        return f"{before}@{names.get(bot_user_id, 'Copydesk')}{after}".strip()
    return (before.removesuffix(" ") + after).strip()


def _is_an_address(before: str, after: str, is_direct: bool) -> bool:
    """Anywhere else it may be part of a post's words, so it stays for the reader to judge."""
    if not is_direct:
        # A message in a channel reaches the bot by its mention, which people also put last.
        return len(before.split()) == 1 or not after.strip()
    return (len(before.split()) == 1 or not re.search(r"\w", after)) and ":" not in before


def _resolved(target: str, label: str, names: Mapping[str, str]) -> str:
    # An id would mean nothing to a reader, so a name that we lack is left as a gap to fill in.
    if target[0] == "@":
        return "@" + (label or names.get(target[1:]) or "[name]").lstrip("@")
    if target[0] == "#":
        return "#" + (label or "[channel name]").lstrip("#")
    if target.startswith("!date^"):
        return label
    if target[0] == "!":
        return "@" + (label or ("[group name]" if "^" in target else target[1:])).lstrip("@")
    if target.startswith(("tel:", "sms:", "mailto:")):
        return _contact(unquote(_SCHEME.sub("", target)), label)
    return _link(target, label)


def _contact(address: str, label: str) -> str:
    """Slack makes a link of a phone number or an email address, and keeps what was typed."""
    typed = _SCHEME.sub("", label).lower()
    is_a_number = "@" not in address and re.fullmatch(r"[\W\d]*\d(?:\W*(?:x|ext)\W*\d+)?\W*", typed)
    if is_a_number or typed in (address.lower(), address.lower().partition("?")[0]):
        return label
    return f"{with_emoji(label)} ({address})" if label else address


def _link(url: str, label: str) -> str:
    whole = _comparable(url)
    first, *rest = _CUT.split(shown := _comparable(label))
    if label and (shown == whole or label == _SCHEME.sub("", url)):
        return label
    host, _, path = whole.partition("/")
    # Slack drops a long link's scheme, "www.", query or middle, and calls that its label.
    start = f"{host.removeprefix('www.')}/{path}"
    first = first.removeprefix("www.")
    if rest:
        is_shortened = "." in first and start.startswith(first.rstrip("/"))
    else:
        is_shortened = bool(re.match(rf"{re.escape(first)}(?:[/?#]|$)", start))
    return url if is_shortened or not label else f"{with_emoji(label)} ({url})"


def _comparable(address: str) -> str:
    host, slash, path = unquote(re.sub(r"^\w+://", "", address)).partition("/")
    with suppress(UnicodeError):
        host = host.encode("ascii").decode("idna")
    return f"{host}{slash}{path}".lower().rstrip("/")


def _unescaped(text: str) -> str:
    return re.sub("|".join(_ENTITIES), lambda found: _ENTITIES[found[0]], text)
