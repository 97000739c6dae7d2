"""The Slack app's manifest. It asks for exactly what Copydesk uses."""

import json
from urllib.parse import quote

SCOPES = (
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
EVENTS = ("app_home_opened", "app_mention", "message.im")
COMMAND = "/copydesk"
FEATURES = {
    "bot_user": {"display_name": "Copydesk", "always_online": True},
    "app_home": {
        "home_tab_enabled": True,
        "messages_tab_enabled": True,
        "messages_tab_read_only_enabled": False,
    },
    "slash_commands": [
        {
            "command": COMMAND,
            "description": "What is coming, and what waits for you",
            "usage_hint": "[pause | resume | kit]",
        }
    ],
}

MANIFEST = {
    "display_information": {"name": "Copydesk", "description": "A content team in a Slack thread."},
    "features": FEATURES,
    "oauth_config": {"scopes": {"bot": SCOPES}},
    "settings": {
        "socket_mode_enabled": True,
        "interactivity": {"is_enabled": True},
        "event_subscriptions": {"bot_events": EVENTS},
    },
}


def create_link() -> str:
    manifest = quote(json.dumps(MANIFEST, separators=(",", ":")), safe="")
    return f"https://api.slack.com/apps?new_app=1&manifest_json={manifest}"
