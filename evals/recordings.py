"""A model's replies, kept by a hash of their prompts, and a back end that plays them again."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from copydesk.errors import SetupError
from evals.lines import read_lines
from graph.model.server import Call, Reply
from sandbox.model import faults
from sandbox.model.chat import ApiError, ChatRequest, Generation, ToolCall


class Recording(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    key: str
    text: str
    finish: str = "stop"
    tool_calls: tuple[ToolCall, ...] = ()


def _key(texts: Iterable[str], schema: dict[str, Any] | None, tools: object) -> str:
    """Leaves out what differs from one server to the next: the model's name, limits and ids."""
    prompt = json.dumps([list(texts), schema, tools], sort_keys=True)
    return hashlib.sha256(prompt.encode()).hexdigest()[:16]


def _read(path: Path) -> dict[str, Recording]:
    return {recording.key: recording for recording in read_lines(path, Recording).values()}


class Recorder:
    """Adds to its file, so that a few outdated cases can be recorded again by themselves."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._earlier = _read(path) if path.exists() else {}
        self._replies: dict[str, Reply] = {}
        # A file that cannot be written should not come to light after a long run.
        self.save()

    def keep(self, call: Call, reply: Reply) -> Reply:
        """Returns the run's first reply to this prompt, which is all that a replay will have."""
        if not reply.finish:
            return reply
        texts = [call.prompt.system, call.prompt.user, *(said.text for said in call.history)]
        return self._replies.setdefault(_key(texts, call.schema, list(call.tools)), reply)

    def save(self) -> None:
        new = {key: _recording(key, reply) for key, reply in self._replies.items()}
        kept = sorted((self._earlier | new).items())
        lines = [recording.model_dump_json(exclude_defaults=True) + "\n" for _, recording in kept]
        try:
            self._path.write_text("".join(lines), "utf-8")
        except OSError as error:
            raise SetupError(f"Cannot write {self._path}: {error.strerror}.") from None


def _recording(key: str, reply: Reply) -> Recording:
    calls = tuple(ToolCall(call["name"] or "", call["args"] or "") for call in reply.tool_calls)
    return Recording(key=key, text=reply.text, finish=reply.finish, tool_calls=calls)


class Replay:
    def __init__(self, path: Path) -> None:
        self._recordings = _read(path)

    def generate(self, request: ChatRequest) -> Generation:
        texts = [message["content"] for message in request.messages]
        found = self._recordings.get(_key(texts, request.schema, request.body.get("tools", [])))
        if not found:
            # The client neither tries this status again nor steps down to another format.
            raise ApiError("No reply to this prompt was recorded.", status=410)
        if found.tool_calls:
            return faults.Calls(*found.tool_calls).play(request, self)
        return faults.Reply(found.text, found.finish).play(request, self)
