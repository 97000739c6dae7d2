"""An OpenAI-compatible server on loopback, whose replies tests can script."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from sandbox.model.chat import (
    ApiError,
    Backend,
    CallPiece,
    ChatRequest,
    Finished,
    Generation,
    Piece,
)
from sandbox.model.faults import Fault, HttpError, Reply
from sandbox.model.images import ImageRequest, draw, parse_image_request
from sandbox.model.parsing import parse_request
from sandbox.model.responses import StreamWriter, WholeWriter, error_response

REQUESTS_KEPT = 1000

log = logging.getLogger(__name__)


@dataclass
class _Cue:
    fault: Fault
    times: int | None
    when: Callable[[ChatRequest], bool] | None


class ModelServer:
    """Setting `json_schema`, `json_object` or `tools` to False refuses it, as some servers do."""

    def __init__(
        self,
        backend: Backend,
        api_key: str | None = None,
        json_schema: bool = True,
        json_object: bool = True,
        *,
        tools: bool = True,
        name: str = "stand-in",
        joins_tokens: bool = False,
    ) -> None:
        self.backend = backend
        self.api_key = api_key
        self.json_schema = json_schema
        self.json_object = json_object
        self.tools = tools
        self.name = name  # what /v1/models lists; a request may name any model
        # Each chunk costs both sides time. A hold or a disconnection still goes token by token.
        self.joins_tokens = joins_tokens
        self.url = ""
        self.requests: list[ChatRequest] = []
        self.image_requests: list[ImageRequest] = []
        self.in_flight = 0
        self.peak_in_flight = 0
        self._cues: list[_Cue] = []
        self._image_failures: list[HttpError] = []
        self._runner: web.AppRunner | None = None

    async def start(self, port: int = 0) -> None:
        app = web.Application(middlewares=[self._guard], client_max_size=16 * 2**20)
        app.router.add_post("/v1/chat/completions", self._complete)
        app.router.add_post("/v1/images/generations", self._generate_images)
        app.router.add_get("/v1/models", self._list_models)
        self._runner = web.AppRunner(
            app, handler_cancellation=True, shutdown_timeout=0.05, access_log=None
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", port).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"

    async def stop(self) -> None:
        runner, self._runner = self._runner, None
        if runner:
            await runner.cleanup()

    def script(
        self,
        fault: Fault,
        times: int | None = 1,
        when: Callable[[ChatRequest], bool] | None = None,
    ) -> None:
        """Answer the next matching requests with a fault. The earliest match is used first."""
        self._cues.append(_Cue(fault, times, when))

    def fail_images(self, error: HttpError, times: int = 1) -> None:
        self._image_failures += [error] * times

    def clear_script(self) -> None:
        self._image_failures.clear()
        self._cues.clear()

    async def until(self, predicate: Callable[[], object], timeout: float = 10) -> None:  # noqa: ASYNC109
        async with asyncio.timeout(timeout):
            while not predicate():  # noqa: ASYNC110 (it may read state that is not the server's)
                await asyncio.sleep(0.005)

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            if self.api_key and request.headers.get("authorization") != f"Bearer {self.api_key}":
                raise ApiError("Incorrect API key provided.", status=401, code="invalid_api_key")
            return await handler(request)
        except web.HTTPClientError as error:
            message = f"{error.reason}: {request.method} {request.path}"
            return error_response(ApiError(message, status=error.status))
        except ApiError as error:
            return error_response(error)

    async def _list_models(self, http: web.Request) -> web.Response:
        model = {"id": self.name, "object": "model", "created": 0, "owned_by": "sandbox"}
        return web.json_response({"object": "list", "data": [model]})

    async def _generate_images(self, http: web.Request) -> web.Response:
        request = parse_image_request(await _json_body(http))
        self.image_requests.append(request)
        del self.image_requests[:-REQUESTS_KEPT]
        if self._image_failures:
            raise self._image_failures.pop(0).as_error()
        return web.json_response(await asyncio.to_thread(draw, request))

    async def _complete(self, http: web.Request) -> web.StreamResponse:
        body = await _json_body(http)
        request = parse_request(body)
        self.requests.append(request)
        del self.requests[:-REQUESTS_KEPT]
        if body.get("tools") and not self.tools:
            raise ApiError(f"{request.model} does not support tools.", param="tools")
        if (request.schema and not self.json_schema) or (
            request.json_object and not self.json_object
        ):
            kind = body["response_format"]["type"]
            message = f"'response_format' of type '{kind}' is not supported with this model."
            raise ApiError(message, param="response_format")

        writer = StreamWriter(http, request) if body.get("stream") else WholeWriter(http, request)
        self.in_flight += 1
        self.peak_in_flight = max(self.peak_in_flight, self.in_flight)
        try:
            await self._answer(request, writer)
        except ConnectionError:
            if http.transport:
                http.transport.close()
        finally:
            self.in_flight -= 1
        return writer.response

    async def _answer(self, request: ChatRequest, writer: StreamWriter | WholeWriter) -> None:
        try:
            async with aclosing(self._generate(request)) as events:
                async for event in events:
                    if isinstance(event, Finished):
                        await writer.finish(event)
                    elif isinstance(event, CallPiece):
                        await writer.call(event)
                    else:
                        await writer.piece(event)
        except ConnectionError:
            raise
        except Exception as error:
            if isinstance(error, ApiError):
                failure = error
            else:
                log.exception("The back end failed")
                failure = ApiError(f"The back end failed: {error!r}", status=500)
            if not writer.response.prepared:
                raise failure from None
            await writer.fail(failure)

    def _generate(self, request: ChatRequest) -> Generation:
        for cue in self._cues:
            if cue.times != 0 and (cue.when is None or cue.when(request)):
                if cue.times is not None:
                    cue.times -= 1
                played = cue.fault.play(request, self.backend)
                return self._chunked(played) if isinstance(cue.fault, Reply) else played
        return self._chunked(self.backend.generate(request))

    def _chunked(self, events: Generation) -> Generation:
        return _joined(events) if self.joins_tokens else events


async def _joined(events: Generation) -> Generation:
    """A reply's text in two chunks, so that a client must still put it together."""
    texts: list[str] = []
    async with aclosing(events):
        async for event in events:
            if isinstance(event, Piece) and not event.refusal:
                texts.append(event.text)
                continue
            middle = len(texts) // 2
            for half in filter(None, (texts[:middle], texts[middle:])):
                yield Piece("".join(half))
            texts = []
            yield event


async def _json_body(http: web.Request) -> Any:
    try:
        return await http.json()
    except (ValueError, RecursionError):
        raise ApiError("The body of the request is not valid JSON.") from None
