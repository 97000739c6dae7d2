"""One log-in to Bluesky, kept and renewed, because it allows only 300 a day."""

import asyncio
from contextlib import suppress
from typing import Any, TypeVar

from pydantic import BaseModel, Field

from scheduler.publishers.api import Api, Declined, before_posting
from scheduler.publishers.contract import Failed

T = TypeVar("T")


class Login(BaseModel):
    did: str
    handle: str
    access: str = Field(alias="accessJwt", repr=False)
    refresh: str = Field(alias="refreshJwt", repr=False)


class Session:
    def __init__(self, api: Api, handle: str, password: str) -> None:
        self._api = api
        self._credentials = {"identifier": handle, "password": password}
        self._login: Login | None = None
        self._lock = asyncio.Lock()

    async def login(self, stale: Login | None = None) -> Login:
        # A refresh token is for one use, so posts that are due together share one renewal.
        async with self._lock:
            if self._login is None or self._login is stale:
                with before_posting():
                    self._login = await self._renewed()
            return self._login

    async def ask(
        self, shape: type[T], method: str, name: str, mime: str | None = None, **options: Any
    ) -> T:
        async def using(login: Login) -> T:
            headers = _bearer(login.access) | ({"Content-Type": mime} if mime else {})
            return await self._api.ask(shape, method, name, headers=headers, **options)

        login = await self.login()
        try:
            return await using(login)
        except Declined as error:
            if error.status != 401 and error.code not in ("ExpiredToken", "InvalidToken"):
                raise
        return await using(await self.login(stale=login))

    async def _renewed(self) -> Login:
        if self._login:
            with suppress(Declined):
                headers = _bearer(self._login.refresh)
                return await self._api.ask(
                    Login, "POST", "com.atproto.server.refreshSession", headers=headers
                )
        try:
            return await self._api.ask(
                Login, "POST", "com.atproto.server.createSession", json=self._credentials
            )
        except Declined as error:
            if error.status not in (400, 401):
                raise
        raise Failed("Bluesky refused the log-in. Check BLUESKY_HANDLE and BLUESKY_APP_PASSWORD.")


def _bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}
