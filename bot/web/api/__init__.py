"""The HTTP API: its routes, who may call them, and how they fail."""

import asyncio
import hmac
from functools import partial

import aiohttp
import structlog
from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, ValidationError
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from bot.sending.slack_api import error_name
from bot.slack.channels import Channels
from bot.slack.people import People
from bot.web.api import events, previews, reading, shapes, writing
from bot.web.api.calls import MEMBER, Call, Failure, Route, header
from bot.web.api.openapi import describe
from copydesk.errors import Refused
from copydesk.store import Store

PREFIX = "/api/v1"
# The longest brief fits even if every character is an escaped emoji.
MAX_BODY_BYTES = 256 * 1024
ROUTES = (
    Route("POST", "/campaigns", writing.start_campaign, 202),
    Route("GET", "/campaigns/{id}", reading.read_campaign),
    Route("POST", "/campaigns/{id}/messages", writing.continue_campaign, 202),
    Route("POST", "/campaigns/{id}/decision", writing.decide_plan),
    Route("GET", "/campaigns/{id}/posts", reading.read_posts),
    Route("GET", "/campaigns/{id}/previews", previews.read_previews),
    Route("POST", "/campaigns/{id}/previews/decision", previews.decide_preview),
    Route("GET", "/campaigns/{id}/events", events.follow_campaign),
    Route("GET", "/feed", reading.read_feed),
)

log = structlog.get_logger()


def build(
    store: Store, people: People, channels: Channels, client: AsyncWebClient, token: str
) -> web.Application:
    closing = asyncio.Event()

    async def serve(route: Route, request: web.Request) -> web.StreamResponse:
        scheme, _, given = request.headers.get("Authorization", "").partition(" ")
        is_right = hmac.compare_digest(given.encode(errors="replace"), token.encode())
        if not (is_right and scheme.lower() == "bearer"):
            raise Failure(401, "unauthorized", "Send the API token as Authorization: Bearer TOKEN.")
        by = await people.get(header(request, MEMBER))
        if by.standing == "outsider":
            raise Failure(403, "forbidden", f"{by.id} is not a member of this workspace.")
        body = [await _read(request, shape)] if (shape := route.shape("body")) else []
        answer = await route.handler(
            Call(request, by, store, channels, client, token, closing), *body
        )
        return _json(answer, route.status) if isinstance(answer, BaseModel) else answer

    async def openapi(_: web.Request) -> web.Response:
        return web.json_response(describe(ROUTES, PREFIX))

    async def end_streams(_: web.Application) -> None:
        closing.set()

    app = web.Application(middlewares=[_errors_as_json])
    app.add_routes([web.route(r.method, r.path, partial(serve, r)) for r in ROUTES])
    app.router.add_get("/openapi.json", openapi)
    app.on_shutdown.append(end_streams)
    return app


async def _read(request: web.Request, shape: type[BaseModel]) -> BaseModel:
    try:
        return shape.model_validate_json(await request.clone(client_max_size=MAX_BODY_BYTES).read())
    except web.HTTPRequestEntityTooLarge:
        raise Failure(413, "too_large", f"A body holds up to {MAX_BODY_BYTES:,} bytes.") from None
    except ValidationError as error:
        faults = [
            f"{'.'.join(map(str, fault['loc'])) or 'body'}: {fault['msg']}"
            for fault in error.errors()[:10]
        ]
        raise Failure(422, "invalid_body", "; ".join(faults)) from None


@web.middleware
async def _errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except Failure as error:
        failure = error
    except Refused as refusal:
        failure = Failure(409, "refused", str(refusal))
    except web.HTTPClientError as error:
        name = error.reason.lower().replace(" ", "_")
        failure = Failure(error.status, name, f"{PREFIX}/openapi.json lists the routes.")
    except (SlackApiError, aiohttp.ClientError, TimeoutError) as error:
        cause = error_name(error) or "no answer"
        failure = Failure(503, "unavailable", f"Could not ask Slack ({cause}). Try again.")
    except Exception:
        log.exception("an API request failed")
        failure = Failure(500, "internal", "Something went wrong. The cause is in the log.")
    response = _json(shapes.Error(error=failure.error, message=str(failure)), failure.status)
    if failure.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _json(shape: BaseModel, status: int) -> web.Response:
    return web.json_response(text=shape.model_dump_json(), status=status)
