"""The Slack app's manifest. It asks for exactly what Copydesk uses."""

import json
import re
from typing import Any
from urllib.parse import quote

from copydesk.errors import SetupError

REQUIRED_SCOPES = (
    "app_mentions:read",
    "channels:history",
    "chat:write",
    "commands",
    "files:read",
    "files:write",
    "groups:history",
    "im:history",
    "im:write",
    "mpim:history",
    "users:read",
)
# Without these Copydesk runs, and takes every channel for private and its members for unknown.
CHANNEL_SCOPES = ("channels:read", "groups:read", "mpim:read")
SCOPES = tuple(sorted(REQUIRED_SCOPES + CHANNEL_SCOPES))
EVENTS = ("app_home_opened", "app_mention", "message.im")
COMMAND = "/copydesk"
SHORTCUT = "make_a_post"
SHORTCUT_NAME = "Make a post from this"
EVENTS_PATH = "/slack/events"
_SLASH_COMMAND = {
    "command": COMMAND,
    "description": "What is coming, and what waits for you",
    "usage_hint": "[pause | resume | kit | brand NAME]",
}
FEATURES = {
    "bot_user": {"display_name": "Copydesk", "always_online": True},
    "app_home": {
        "home_tab_enabled": True,
        "messages_tab_enabled": True,
        "messages_tab_read_only_enabled": False,
    },
    "slash_commands": [_SLASH_COMMAND],
    "shortcuts": [
        {
            "name": SHORTCUT_NAME,
            "type": "message",
            "callback_id": SHORTCUT,
            "description": "Draft social posts from this message",
        }
    ],
}


def app_manifest(url: str | None = None) -> dict[str, Any]:
    """For Socket Mode, or for HTTP mode at a public address."""
    events = _events_url(url) if url is not None else None
    command = _SLASH_COMMAND | ({"url": events} if events else {})
    sent_to = {"request_url": events} if events else {}
    return {
        "display_information": {
            "name": "Copydesk",
            "description": "A content team in a Slack thread.",
        },
        "features": {**FEATURES, "slash_commands": [command]},
        "oauth_config": {"scopes": {"bot": SCOPES}},
        "settings": {
            "socket_mode_enabled": not events,
            "interactivity": {"is_enabled": True, **sent_to},
            "event_subscriptions": {"bot_events": EVENTS, **sent_to},
        },
    }


def create_link(manifest: dict[str, Any]) -> str:
    packed = quote(json.dumps(manifest, separators=(",", ":")), safe="")
    return f"https://api.slack.com/apps?new_app=1&manifest_json={packed}"


def _events_url(url: str) -> str:
    if not re.fullmatch(r"https://[^\s/?#]+[^\s?#]*", url):
        raise SetupError("--url: should be an address such as https://copydesk.example.com.")
    return url.rstrip("/").removesuffix(EVENTS_PATH) + EVENTS_PATH
