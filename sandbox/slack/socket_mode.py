"""Socket Mode: the app's connections, and envelopes that wait for their acknowledgement."""

import asyncio
import contextlib
import secrets
import uuid
from collections.abc import Callable

from aiohttp import WSMsgType, web

from sandbox.slack.directory import APP
from sandbox.slack.protocol import AppDidNotRespond, Json

ACK_SECONDS = 3.0
MAX_CONNECTIONS = 10


class SocketMode:
    def __init__(self, on_change: Callable[[], None]) -> None:
        # Each socket's envelopes in flight. The answer is None if the socket closes first.
        self.connections: dict[web.WebSocketResponse, dict[str, asyncio.Future[Json | None]]] = {}
        self.times_connected = 0
        self.origin = ""
        self._ticket = secrets.token_urlsafe()
        self._sent = 0
        self._on_change = on_change

    @property
    def url(self) -> str:
        return f"ws://{self.origin}/link?ticket={self._ticket}"

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        if request.query.get("ticket") != self._ticket:
            raise web.HTTPUnauthorized
        socket = web.WebSocketResponse(timeout=0.2)
        await socket.prepare(request)
        if len(self.connections) >= MAX_CONNECTIONS:
            await socket.send_json({"type": "disconnect", "reason": "too_many_websockets"})
            return socket
        count = len(self.connections) + 1
        await socket.send_json(
            {"type": "hello", "num_connections": count, "connection_info": {"app_id": APP}}
        )
        waiting = self.connections[socket] = {}
        self.times_connected += 1
        self._on_change()
        try:
            async for frame in socket:
                # Slack ignores whatever is not the acknowledgement of an envelope in flight.
                with contextlib.suppress(ValueError, LookupError, TypeError):
                    if frame.type is WSMsgType.TEXT:
                        ack = frame.json()
                        _settle(waiting[ack["envelope_id"]], ack.get("payload") or {})
        finally:
            del self.connections[socket]
            for answer in waiting.values():
                _settle(answer, None)
            self._on_change()
        return socket

    async def send(self, kind: str, payload: Json, **fields: object) -> Json:
        """Send one envelope to any one connection, and return its acknowledgement's payload."""
        if not self.connections:
            raise AppDidNotRespond("The app is not connected.")
        self._sent += 1
        socket, waiting = list(self.connections.items())[self._sent % len(self.connections)]
        envelope_id = str(uuid.uuid4())
        takes_answer = kind == "slash_commands" or payload["type"] == "view_submission"
        envelope = {
            "envelope_id": envelope_id,
            "type": kind,
            "payload": payload,
            "accepts_response_payload": takes_answer,
            **fields,
        }
        answer = waiting[envelope_id] = asyncio.Future[Json | None]()
        try:
            async with asyncio.timeout(ACK_SECONDS):
                await socket.send_json(envelope)
                ack = await answer
        except (TimeoutError, ConnectionError):
            ack = None
        finally:
            del waiting[envelope_id]
        if ack is None:
            raise AppDidNotRespond("The app did not respond in time.")
        return ack

    async def close(self) -> None:
        await asyncio.gather(*(socket.close() for socket in list(self.connections)))


def _settle(answer: asyncio.Future[Json | None], ack: Json | None) -> None:
    if not answer.done():
        answer.set_result(ack)
