"""Puts a reply on the wire, whole or as server-sent events.

Headers wait for the first piece, so that an early failure still gets its HTTP status.
"""

import json
import time
import uuid
from typing import Any

from aiohttp import web

from sandbox.model.chat import ApiError, CallPiece, ChatRequest, Finished, Piece


def error_response(error: ApiError) -> web.Response:
    response = web.json_response(error.body(), status=error.status)
    if error.retry_after is not None:
        response.headers["retry-after"] = f"{error.retry_after:g}"
    return response


class _Writer:
    content_type: str

    def __init__(self, http: web.Request, request: ChatRequest) -> None:
        self.response = web.StreamResponse(headers={"content-type": self.content_type})
        self._http = http
        self._request = request
        self._calls: dict[int, dict[str, Any]] = {}
        self._envelope = {
            "id": f"chatcmpl-{uuid.uuid4().hex}",
            "created": int(time.time()),
            "model": request.model,
        }

    async def _write(self, text: str) -> None:
        if not self.response.prepared:
            await self.response.prepare(self._http)
        await self.response.write(text.encode())


class WholeWriter(_Writer):
    content_type = "application/json"
    _text = ""
    _refusal = False

    async def piece(self, piece: Piece) -> None:
        self._text += piece.text
        self._refusal |= piece.refusal
        await self._write("\n")  # JSON allows it, and it resets the client's read timeout

    async def call(self, piece: CallPiece) -> None:
        if piece.index in self._calls:
            self._calls[piece.index]["function"]["arguments"] += piece.arguments
        else:
            self._calls[piece.index] = _new_call(piece)
        await self._write("\n")

    async def finish(self, finished: Finished) -> None:
        message: dict[str, Any] = {"role": "assistant", "content": None, "refusal": None}
        message["refusal" if self._refusal else "content"] = self._text
        if self._calls:
            message |= {"content": self._text or None, "tool_calls": list(self._calls.values())}
        choice = {"index": 0, "message": message, "finish_reason": finished.reason}
        body = {"object": "chat.completion", "choices": [choice], "usage": _usage(finished)}
        await self._write(json.dumps(self._envelope | body))

    async def fail(self, error: ApiError) -> None:
        # After a 200, clients would take an error body for a completion.
        raise ConnectionAbortedError from error


class StreamWriter(_Writer):
    content_type = "text/event-stream"

    async def piece(self, piece: Piece) -> None:
        # Waiting is an empty chunk, not a comment: LangChain's own timeout counts only chunks.
        await self._delta({"refusal" if piece.refusal else "content": piece.text})

    async def call(self, piece: CallPiece) -> None:
        # Clients join what repeats, so only a call's first chunk has its id and name.
        if piece.index in self._calls:
            part = {"function": {"arguments": piece.arguments}}
        else:
            part = self._calls[piece.index] = _new_call(piece)
        await self._delta({"tool_calls": [{"index": piece.index, **part}]})

    async def finish(self, finished: Finished) -> None:
        await self._delta({}, finished.reason)
        if (self._request.body.get("stream_options") or {}).get("include_usage"):
            await self._chunk(choices=[], usage=_usage(finished))
        await self._write("data: [DONE]\n\n")

    async def fail(self, error: ApiError) -> None:
        await self._write(f"data: {json.dumps(error.body())}\n\n")

    async def _delta(self, delta: dict[str, Any], reason: str | None = None) -> None:
        if not self.response.prepared:
            delta = {"role": "assistant", **delta}
        await self._chunk(choices=[{"index": 0, "delta": delta, "finish_reason": reason}])

    async def _chunk(self, **fields: Any) -> None:
        chunk = {**self._envelope, "object": "chat.completion.chunk", **fields}
        await self._write(f"data: {json.dumps(chunk)}\n\n")


def _new_call(piece: CallPiece) -> dict[str, Any]:
    function = {"name": piece.name, "arguments": piece.arguments}
    return {"id": f"call_{uuid.uuid4().hex[:24]}", "type": "function", "function": function}


def _usage(finished: Finished) -> dict[str, int]:
    return {
        "prompt_tokens": finished.prompt_tokens,
        "completion_tokens": finished.completion_tokens,
        "total_tokens": finished.prompt_tokens + finished.completion_tokens,
    }
