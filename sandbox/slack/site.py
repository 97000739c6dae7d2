"""The parts of one Slack, put together for the API methods, the people and the page."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

from sandbox.slack.block_kit import HOME, MODAL, accept_view, has_file_input
from sandbox.slack.directory import channel_members, first_kind
from sandbox.slack.events import Events
from sandbox.slack.files import Files
from sandbox.slack.homes import Homes
from sandbox.slack.modals import Modals
from sandbox.slack.protocol import Json, SlackError
from sandbox.slack.shapes import Shape
from sandbox.slack.socket_mode import SocketMode
from sandbox.slack.workspace import Workspace

ALL_SCOPES = (
    "app_mentions:read",
    "channels:history",
    "channels:read",
    "chat:write",
    "commands",
    "files:read",
    "files:write",
    "groups:history",
    "groups:read",
    "im:history",
    "im:write",
    "mpim:history",
    "mpim:read",
    "users:read",
)


class Site:
    def __init__(
        self,
        state_file: Path | None,
        scopes: Collection[str],
        bot_events: Collection[str],
        features: Json,
        more_channels: Collection[str],
    ) -> None:
        self.channel_members = channel_members(more_channels)
        self.kinds = {channel: first_kind(channel) for channel in self.channel_members}
        self.scopes = sorted(scopes)
        self.scopes_needed: set[str] = set()
        self.model_label = ""
        self.model_note = ""
        self.workspace = Workspace(state_file)
        self.sockets = SocketMode(self.workspace.changed)
        self.files = Files(self.workspace, lambda: self.sockets.origin)
        self.modals = Modals(self.workspace.changed, partial(self._accept_view, MODAL))
        has_home = features.get("app_home", {}).get("home_tab_enabled", False)
        self.homes = Homes(self.workspace, partial(self._accept_view, HOME), has_home)
        declared = features.get("slash_commands", ()) if "commands" in scopes else ()
        self.commands: dict[str, Json] = {command["command"]: command for command in declared}
        shortcuts = features.get("shortcuts", ()) if "commands" in scopes else ()
        self.shortcuts: dict[str, str] = {
            each["name"]: each["callback_id"] for each in shortcuts if each["type"] == "message"
        }
        self.events = Events(
            self.workspace, self.sockets, bot_events, self.scopes, self.channel_members, self.kinds
        )

    def require(self, scope: str) -> None:
        self.scopes_needed.add(scope)
        if scope not in self.scopes:
            raise SlackError("missing_scope", needed=scope, provided=",".join(self.scopes))

    def _accept_view(self, shape: Shape, view: object) -> Json:
        accepted = accept_view(shape, view)
        self.files.check_images(accepted["blocks"], "/view/blocks", "invalid_arguments")
        if any(map(has_file_input, accepted["blocks"])):
            self.require("files:read")
        return accepted
