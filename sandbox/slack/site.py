"""The parts of one Slack, put together for the API methods, the people and the page."""

from collections.abc import Collection
from pathlib import Path

from sandbox.slack.block_kit import accept_view, has_file_input
from sandbox.slack.events import Events
from sandbox.slack.files import Files
from sandbox.slack.modals import Modals
from sandbox.slack.protocol import Json, SlackError
from sandbox.slack.socket_mode import SocketMode
from sandbox.slack.workspace import Workspace

ALL_SCOPES = (
    "app_mentions:read",
    "channels:history",
    "chat:write",
    "files:read",
    "files:write",
    "im:history",
    "users:read",
)


class Site:
    def __init__(
        self, state_file: Path | None, scopes: Collection[str], bot_events: Collection[str]
    ) -> None:
        self.scopes = sorted(scopes)
        self.model_label = ""
        self.model_note = ""
        self.workspace = Workspace(state_file)
        self.sockets = SocketMode(self.workspace.changed)
        self.files = Files(self.workspace, lambda: self.sockets.origin)
        self.modals = Modals(self.workspace.changed, self._accept_view)
        self.events = Events(self.workspace, self.sockets, bot_events, self.scopes)

    def require(self, scope: str) -> None:
        if scope not in self.scopes:
            raise SlackError("missing_scope", needed=scope, provided=",".join(self.scopes))

    def _accept_view(self, view: object) -> Json:
        accepted = accept_view(view)
        self.files.check_images(accepted["blocks"], "/view/blocks", "invalid_arguments")
        if any(map(has_file_input, accepted["blocks"])):
            self.require("files:read")
        return accepted
