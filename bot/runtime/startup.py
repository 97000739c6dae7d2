"""Checks at start for what would otherwise fail later, and names the setting to fix."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import aiohttp
from filelock import FileLock, Timeout
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from bot.sending.slack_api import error_name
from bot.slack.manifest import REQUIRED_SCOPES
from copydesk.errors import SetupError
from copydesk.text.wording import listed

_WHERE_FROM = {
    "SLACK_BOT_TOKEN": "Copy it from the app's OAuth & Permissions page; "
    "`copydesk manifest` creates the app.",
    "SLACK_APP_TOKEN": "Make one with connections:write, under the app's Basic Information.",
}


@contextmanager
def sole_use_of(folder: Path) -> Iterator[None]:
    """Locks the data folder. Two senders on one store would post everything twice."""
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
    auth = await authenticate(client)
    require_scopes(auth)
    return AuthorizeResult.from_auth_test_response(auth_test_response=auth, bot_token=client.token)


async def authenticate(client: AsyncWebClient) -> AsyncSlackResponse:
    return await _accepted("SLACK_BOT_TOKEN", client.token, client.auth_test)


def require_scopes(auth: AsyncSlackResponse) -> set[str]:
    """Returns those that are granted, or none if the server does not list them."""
    header = next((v for k, v in auth.headers.items() if k.lower() == "x-oauth-scopes"), "")
    granted = set(header.replace(",", " ").split())
    if granted and (missing := set(REQUIRED_SCOPES) - granted):
        raise SetupError(
            f"SLACK_BOT_TOKEN: it lacks {listed(sorted(missing))}. "
            "Update the app from `copydesk manifest`, then reinstall it."
        )
    return granted


async def socket_address(client: AsyncWebClient, app_token: str) -> str:
    """The SDK would retry a bad app token for ever, without a word of which setting it is."""
    call = partial(client.apps_connections_open, app_token=app_token)
    return str((await _accepted("SLACK_APP_TOKEN", app_token, call))["url"])


async def _accepted(
    setting: str, token: str | None, call: Callable[[], Awaitable[AsyncSlackResponse]]
) -> AsyncSlackResponse:
    if not token:
        raise SetupError(f"{setting} is not set. {_WHERE_FROM[setting]}")
    try:
        return await call()
    except (SlackApiError, aiohttp.ClientError, TimeoutError) as error:
        if name := error_name(error):
            raise SetupError(
                f"{setting}: Slack refused it ({name}). {_WHERE_FROM[setting]}"
            ) from None
        raise SetupError("Slack did not answer. Check the network and SLACK_API_URL.") from None
