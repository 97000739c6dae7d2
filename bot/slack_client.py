from typing import Any

from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from bot.sending.wire import error_name
from copydesk.metrics import SLACK_CALLS, measured


class MeasuredClient(AsyncWebClient):
    async def api_call(self, api_method: str, **arguments: Any) -> AsyncSlackResponse:
        with measured(SLACK_CALLS, api_method, error_name):
            return await super().api_call(api_method, **arguments)
