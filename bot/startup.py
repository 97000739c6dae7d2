"""Finds at start what would otherwise fail later, and names the setting."""

from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from pathlib import Path

import aiohttp
from filelock import FileLock, Timeout
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from bot.manifest import SCOPES
from bot.sending.wire import error_name
from copydesk.errors import SetupError


@contextmanager
def sole_use_of(folder: Path) -> Iterator[None]:
    """Two senders on one store would post everything twice."""
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        lock = FileLock(folder / "copydesk.lock").acquire(timeout=0)
    except Timeout:
        raise SetupError(f"COPYDESK_DATA_DIR: another Copydesk is using {folder}.") from None
    except OSError as error:
        raise SetupError(
            f"COPYDESK_DATA_DIR: cannot write to {folder}: {error.strerror}."
        ) from error
    with lock:
        yield


async def identify(client: AsyncWebClient) -> AuthorizeResult:
    auth = await _accepted("SLACK_BOT_TOKEN", client.auth_test())
    granted = next((v for k, v in auth.headers.items() if k.lower() == "x-oauth-scopes"), None)
    if granted and (missing := set(SCOPES) - {scope.strip() for scope in granted.split(",")}):
        raise SetupError(
            f"SLACK_BOT_TOKEN: it lacks {', '.join(sorted(missing))}. "
            "Update the app from `copydesk manifest`, then reinstall it."
        )
    return AuthorizeResult.from_auth_test_response(auth_test_response=auth, bot_token=client.token)


async def socket_address(client: AsyncWebClient, app_token: str) -> str:
    """The SDK would retry a bad app token for ever, without a word of which setting it is."""
    opened = await _accepted("SLACK_APP_TOKEN", client.apps_connections_open(app_token=app_token))
    return str(opened["url"])


async def _accepted(setting: str, call: Awaitable[AsyncSlackResponse]) -> AsyncSlackResponse:
    try:
        return await call
    except (SlackApiError, aiohttp.ClientError, TimeoutError) as error:
        if name := error_name(error):
            raise SetupError(f"{setting}: Slack refused it ({name}).") from None
        raise SetupError("Slack did not answer. Check the network and SLACK_API_URL.") from None
