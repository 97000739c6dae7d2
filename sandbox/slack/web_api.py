"""The Web API's front door: wire forms, tokens, scopes, arguments, limits and faults."""

import contextlib
import json
from typing import NamedTuple

from aiohttp import web

from sandbox.slack.directory import APP_TOKEN, BOT_TOKEN
from sandbox.slack.faults import Failure, Hold, spring
from sandbox.slack.methods import METHODS
from sandbox.slack.methods.method import Method
from sandbox.slack.protocol import Json, SlackError
from sandbox.slack.rate_limits import RateLimits
from sandbox.slack.site import Site

# The SDK adds team_id to every call of a client that knows its workspace.
_ALWAYS_ALLOWED = {"token", "team_id"}
_STRUCTURED = {"attachments", "blocks", "files", "metadata", "view"}
_STRINGS = {
    *("alt_txt", "channel", "channel_id", "channels", "cursor", "file", "filename"),
    *("initial_comment", "message_ts", "text", "thread_ts", "trigger_id", "ts"),
    *("user", "user_id", "users"),
}


class Call(NamedTuple):
    method: str
    args: Json
    # Slack's error name or the injected failure; None if the call succeeded.
    error: str | None


class RateLimited(SlackError):
    def __init__(self, seconds: int) -> None:
        super().__init__("ratelimited")
        self.seconds = seconds


class WebApi:
    def __init__(self, site: Site, *, rate_limits: bool, calls_kept: int | None) -> None:
        self.calls: list[Call] = []
        self.failures: list[Failure] = []
        self.holds: list[Hold] = []
        self.delays: list[Hold] = []
        self._site = site
        self._limits = RateLimits() if rate_limits else None
        self._calls_kept = calls_kept

    async def serve(self, request: web.Request) -> web.Response:
        name = request.match_info["method"]
        args: Json = {}
        how = error = None
        try:
            args = await _arguments(request)
            token = args.pop("token", "") or request.headers.get("Authorization", "")
            if delay := spring(self.delays, name, args):
                await delay.withhold()
            if failure := spring(self.failures, name, args):
                how = failure.how
            if how not in (None, "drop_response"):
                raise RateLimited(1) if how == "ratelimited" else SlackError(str(how))
            method = self._admit(name, str(token).removeprefix("Bearer "), args)
            response = web.json_response({"ok": True, **method.answer(self._site, args)})
        except SlackError as refusal:
            error, response = refusal.name, _refuse(refusal)
        response.headers["X-OAuth-Scopes"] = ",".join(self._site.scopes)
        self._record(Call(name, args, error or how))
        await self._site.workspace.save()
        if hold := spring(self.holds, name, args):
            await hold.withhold()
        if how in ("drop_request", "drop_response") and request.transport:
            request.transport.close()
        return response

    def _admit(self, name: str, token: str, args: Json) -> Method:
        if (method := METHODS.get(name)) is None:
            raise SlackError("unknown_method", req_method=name)
        if not token:
            raise SlackError("not_authed")
        if token != method.token:
            known = token in (BOT_TOKEN, APP_TOKEN)
            raise SlackError("not_allowed_token_type" if known else "invalid_auth")
        if method.scope:
            self._site.require(method.scope)
        if self._limits and (
            seconds := self._limits.retry_after(name, method.limit, str(args.get("channel")))
        ):
            raise RateLimited(seconds)
        required = method.required.split()
        allowed = {*required, *method.optional.split(), *_ALWAYS_ALLOWED}
        complaints = [
            *(f"missing required field: {key}" for key in required if key not in args),
            *(f"unknown argument: {key}" for key in args if key not in allowed),
            *(f"{k} must be a string" for k in _STRINGS if not isinstance(args.get(k, ""), str)),
        ]
        if complaints:
            raise SlackError("invalid_arguments", *complaints)
        return method

    def _record(self, call: Call) -> None:
        self.calls.append(call)
        if self._calls_kept:
            del self.calls[: -self._calls_kept]
        self._site.workspace.changed()


async def _arguments(request: web.Request) -> Json:
    """Merge the query string with a JSON or form body; the SDK uses all three."""
    body: object
    if request.content_type == "application/json" and request.can_read_body:
        try:
            body = await request.json()
        except ValueError:
            raise SlackError("invalid_json") from None
    else:
        body = dict(await request.post())
    if not isinstance(body, dict):
        raise SlackError("json_not_object")
    args = {key: value for key, value in {**request.query, **body}.items() if value is not None}
    for key in _STRUCTURED & args.keys():
        # What does not parse stays a string, for its method to refuse by the right name.
        with contextlib.suppress(ValueError, TypeError):
            args[key] = json.loads(args[key])
    return args


def _refuse(refusal: SlackError) -> web.Response:
    if isinstance(refusal, RateLimited):
        retry = {"Retry-After": str(refusal.seconds)}
        return web.json_response(refusal.body, status=429, headers=retry)
    if refusal.name == "http_500":
        return web.Response(status=500, text="Server Error")
    return web.json_response(refusal.body)
