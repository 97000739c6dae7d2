"""The parts of one Slack, put together for the API methods, the people and the page."""

from collections.abc import Collection
from pathlib import Path

from sandbox.slack.events import Events
from sandbox.slack.modals import Modals
from sandbox.slack.protocol import SlackError
from sandbox.slack.socket_mode import SocketMode
from sandbox.slack.workspace import Workspace

ALL_SCOPES = ("app_mentions:read", "channels:history", "chat:write", "im:history", "users:read")


class Site:
    def __init__(
        self, state_file: Path | None, scopes: Collection[str], bot_events: Collection[str]
    ) -> None:
        self.scopes = sorted(scopes)
        self.model_label = ""
        self.model_note = ""
        self.workspace = Workspace(state_file)
        self.sockets = SocketMode(self.workspace.changed)
        self.modals = Modals(self.workspace.changed)
        self.events = Events(self.workspace, self.sockets, bot_events, self.scopes)

    def require(self, scope: str) -> None:
        if scope not in self.scopes:
            raise SlackError("missing_scope", needed=scope, provided=",".join(self.scopes))
