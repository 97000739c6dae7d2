"""Each person's Home tab, which stays as the app last published it."""

from collections.abc import Callable
from typing import Any

from sandbox.slack.directory import MEMBERS
from sandbox.slack.modals import as_stored
from sandbox.slack.protocol import Json, SlackError, new_id
from sandbox.slack.workspace import Workspace


class Homes:
    def __init__(self, workspace: Workspace, accept: Callable[[Any], Json], enabled: bool) -> None:
        self.enabled = enabled
        self._workspace = workspace
        self._accept = accept

    def of(self, user: str) -> Json | None:
        return self._workspace.homes.get(user)

    def owner(self, key: str, value: str) -> str | None:
        homes = self._workspace.homes
        return next((user for user in homes if homes[user][key] == value), None)

    def publish(self, user: str, view: Any, seen_hash: str | None) -> Json:
        if not self.enabled:
            raise SlackError("not_enabled")
        if user not in MEMBERS:
            raise SlackError("invalid_arguments", "user_id must name a member")
        accepted, current = self._accept(view), self.of(user)
        if seen_hash and current and seen_hash != current["hash"]:
            raise SlackError("hash_conflict")
        name = accepted.get("external_id")
        if name and self.owner("external_id", name) not in (None, user):
            raise SlackError("duplicate_external_id")
        stored = as_stored(accepted, current["id"] if current else new_id("V"))
        self._workspace.homes[user] = stored
        self._workspace.changed()
        return stored
