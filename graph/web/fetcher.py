"""Downloads a web page."""

import asyncio
from collections.abc import Callable
from typing import NamedTuple, Self

import aiohttp
from aiohttp.abc import AbstractResolver
from yarl import URL

from graph.web.addresses import MALFORMED, Address, Guard, is_public
from graph.web.contracts import Page, WebFailure
from graph.web.readable import check_type, read_page

MAX_REDIRECTS = 5
REDIRECTS = (301, 302, 303, 307, 308)
HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; Copydesk)",
    "Accept": "text/html,application/xhtml+xml,text/plain,application/pdf,*/*;q=0.1",
    "Accept-Encoding": "gzip, deflate",
}
STATUSES = {
    401: "asks for a login",
    403: "refused to show the page",
    404: "has no such page",
    410: "has removed the page",
    429: "is getting too many requests",
}


class Download(NamedTuple):
    url: str  # after redirects
    body: bytes
    content_type: str
    charset: str | None


class Fetcher:
    """Reads public pages, within limits of size and time. Use it with `async with`."""

    def __init__(
        self,
        resolver: AbstractResolver | None = None,
        is_allowed: Callable[[Address], bool] = is_public,
        max_bytes: int = 2_000_000,
        seconds: float = 15,
    ) -> None:
        self._resolver = resolver
        self._is_allowed = is_allowed
        self._max_bytes = max_bytes
        self._seconds = seconds

    async def __aenter__(self) -> Self:
        self._guard = Guard(self._resolver or aiohttp.ThreadedResolver(), self._is_allowed)
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(resolver=self._guard, use_dns_cache=False),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers=HEADERS,
            trust_env=False,  # a proxy would resolve names itself, out of the guard's sight
            max_field_size=65_536,  # some sites send very long security policies
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    async def fetch(self, url: str) -> Page:
        return await asyncio.to_thread(read_page, *await self.download(url, check_type))

    async def download(self, url: str, check: Callable[[str], None]) -> Download:
        """`check` is given the content type before the body is read, and may refuse it."""
        target = self._guard.checked(url)
        try:
            async with asyncio.timeout(self._seconds):
                for _ in range(MAX_REDIRECTS + 1):
                    async with self._session.get(target, allow_redirects=False) as response:
                        if response.status not in REDIRECTS or "Location" not in response.headers:
                            return await self._read(target, response, check)
                        target = self._guard.checked(response.headers["Location"], target)
            cause = f"redirected more than {MAX_REDIRECTS} times"
        except TimeoutError:
            cause = f"took more than {self._seconds:g} seconds"
        except (aiohttp.InvalidURL, UnicodeError):
            raise WebFailure(MALFORMED) from None
        except aiohttp.ClientConnectorDNSError:
            cause = "could not be found"
        except aiohttp.ClientSSLError:
            cause = "has no secure connection that can be trusted"
        except aiohttp.ClientConnectorError:
            cause = "could not be reached"
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError):
            cause = "sent a broken or unfinished answer"
        raise WebFailure(f"{target.raw_host} {cause}.")

    async def _read(
        self, url: URL, response: aiohttp.ClientResponse, check: Callable[[str], None]
    ) -> Download:
        if response.status >= 300:
            cause = STATUSES.get(response.status, "answered with an error")
            raise WebFailure(f"{url.raw_host} {cause} (HTTP {response.status}).")
        check(response.content_type)
        body = bytearray()
        async for chunk in response.content.iter_chunked(65_536):  # already decompressed
            body += chunk
            if len(body) > self._max_bytes:
                raise WebFailure(f"The page is larger than {self._max_bytes:,} bytes.")
        return Download(str(url), bytes(body), response.content_type, response.charset)
