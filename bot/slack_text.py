"""Slack's message text, back to what the person typed."""

import re
from collections.abc import Mapping

import emoji

from copydesk.wording import well_formed

_TOKEN = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
_SHORTCODE = re.compile(r"(:[\w+-]+:)(?::skin-tone-([2-6]):)?")
_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}


def mentioned_users(text: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"<@(\w+)(?:\|[^<>]*)?>", text)))


def as_typed(text: str, bot_user_id: str, names: Mapping[str, str]) -> str:
    """The first mention of the bot is its address, not part of the message."""
    address = rf"^\s*<@{bot_user_id}(?:\|[^<>]*)?>[\s:,]*| ?<@{bot_user_id}(?:\|[^<>]*)?>"
    text = re.sub(address, "", text, count=1)

    def resolved(token: re.Match[str]) -> str:
        target, label = token[1], token[2]
        if target[0] in "@#!":
            name = label or names.get(target[1:]) or target[1:]
            return ("#" if target[0] == "#" else "@") + name.lstrip("@#")
        if not label or label == target:
            return target
        return label if re.sub(r"^\w+:(?://)?", "", target) == label else f"{label} ({target})"

    # Tokens first, then entities, once: a typed "<" must not become a token.
    text = re.sub("|".join(_ENTITIES), lambda m: _ENTITIES[m[0]], _TOKEN.sub(resolved, text))
    return with_emoji(text).strip()


def with_emoji(text: str) -> str:
    """Slack sends an emoji as its :shortcode:, which no network would turn back."""

    def character(match: re.Match[str]) -> str:
        if flag := re.fullmatch(r":flag-([a-z]{2}):", match[1]):
            return "".join(chr(0x1F1E6 + ord(letter) - ord("a")) for letter in flag[1])
        found = emoji.emojize(match[1], language="alias")
        if found == match[1]:
            return match[0]
        if not match[2]:
            return found
        return found[0] + chr(0x1F3FB + int(match[2]) - 2) + found[1:].removeprefix("\ufe0f")

    return _SHORTCODE.sub(character, well_formed(text))
