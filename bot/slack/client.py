"""Slack's Web API client, with metrics and a check of the bot token."""

import asyncio
from contextlib import suppress
from time import monotonic
from typing import Any

import aiohttp
import structlog
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from bot.sending.slack_api import error_name
from copydesk.telemetry.metrics import SLACK_CALLS, measured

_BAD_TOKEN = ("account_inactive", "invalid_auth", "not_authed", "token_expired", "token_revoked")
_ASK_EVERY_SECONDS = 2
_ANSWER_SECONDS = 0.8

log = structlog.get_logger()


class MeasuredClient(AsyncWebClient):
    """Measures each call, and keeps what Slack last said of the bot token."""

    _token_trouble: str | None = None
    # Until then the bot is starting, and a refusal ends it with a message of its own.
    _has_worked = False
    _asked_at: float | None = None

    async def api_call(self, api_method: str, **arguments: Any) -> AsyncSlackResponse:
        with measured(SLACK_CALLS, api_method, error_name):
            # It is the one call that carries the app token.
            if api_method == "apps.connections.open":
                return await super().api_call(api_method, **arguments)
            try:
                response = await super().api_call(api_method, **arguments)
            except SlackApiError as error:
                if (name := error_name(error)) in _BAD_TOKEN:
                    self._note_refusal(name)
                raise
            self._token_trouble, self._has_worked = None, True
            return response

    async def token_trouble(self) -> str | None:
        """An idle bot makes no calls, so this asks. If Slack is down, its last word holds."""
        if self._asked_at is None or monotonic() - self._asked_at > _ASK_EVERY_SECONDS:
            self._asked_at = monotonic()
            with suppress(SlackApiError, aiohttp.ClientError, TimeoutError):
                async with asyncio.timeout(_ANSWER_SECONDS):
                    await self.auth_test()
        return self._token_trouble

    def _note_refusal(self, name: str | None) -> None:
        words = f"Slack refuses SLACK_BOT_TOKEN ({name}). Reinstall the app, and set its new token."
        if self._has_worked and not self._token_trouble:
            log.error(words)
        self._token_trouble = words
