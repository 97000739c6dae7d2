"""Each person's stack of open views, and the trigger ids that let the app open one."""

import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from sandbox.slack.directory import APP, BOT, TEAM
from sandbox.slack.protocol import Json, SlackError, new_id

TRIGGER_SECONDS = 3.0
MAX_STACK = 3


class Modals:
    def __init__(self, on_change: Callable[[], None], accept: Callable[[Any], Json]) -> None:
        self._stacks: defaultdict[str, list[Json]] = defaultdict(list)
        self._triggers: dict[str, tuple[str, float]] = {}
        self._exchanged: set[str] = set()
        self._on_change = on_change
        self._accept = accept

    def new_trigger(self, user: str) -> str:
        trigger = new_id(f"{int(time.time())}.")
        self._triggers[trigger] = (user, time.monotonic())
        return trigger

    def top(self, user: str) -> Json | None:
        return self._stacks[user][-1] if self._stacks[user] else None

    def open(self, trigger: str, view: Any, *, on_top: bool = False) -> Json:
        if trigger not in self._triggers:
            raise SlackError("invalid_trigger_id")
        if trigger in self._exchanged:
            raise SlackError("exchanged_trigger_id")
        user, issued = self._triggers[trigger]
        if time.monotonic() - issued > TRIGGER_SECONDS:
            raise SlackError("expired_trigger_id")
        if not on_top:
            self._stacks[user] = [self._stored(view, new_id("V"))]
            self._on_change()
        elif self._stacks[user]:
            self.push(user, view)
        else:
            raise SlackError("not_found")
        self._exchanged.add(trigger)
        return self._stacks[user][-1]

    def push(self, user: str, view: Any) -> None:
        if len(self._stacks[user]) >= MAX_STACK:
            raise SlackError("push_limit_reached")
        self._stacks[user].append(self._stored(view, new_id("V")))
        self._on_change()

    def update(self, key: str, value: str, view: Any, seen_hash: str | None = None) -> Json:
        for stack in self._stacks.values():
            for index, current in enumerate(stack):
                if current[key] != value:
                    continue
                if seen_hash and seen_hash != current["hash"]:
                    raise SlackError("hash_conflict")
                stack[index] = self._stored(view, current["id"])
                self._on_change()
                return stack[index]
        raise SlackError("not_found")

    def close(self, user: str, view_id: str, *, whole_stack: bool = False) -> None:
        others = [view for view in self._stacks[user] if view["id"] != view_id]
        self._stacks[user] = [] if whole_stack else others
        self._on_change()

    def _stored(self, view: Any, view_id: str) -> Json:
        accepted = self._accept(view)
        others = (v for stack in self._stacks.values() for v in stack if v["id"] != view_id)
        if (name := accepted.get("external_id")) and any(v["external_id"] == name for v in others):
            raise SlackError("duplicate_external_id")
        return as_stored(accepted, view_id)


def as_stored(accepted: Json, view_id: str) -> Json:
    return {
        "id": view_id,
        "team_id": TEAM,
        "app_id": APP,
        "app_installed_team_id": TEAM,
        "bot_id": BOT,
        "hash": new_id(f"{int(time.time())}."),
        "state": {"values": {}},
        "private_metadata": "",
        "callback_id": "",
        "external_id": "",
        **accepted,
    }
