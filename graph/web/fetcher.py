"""Downloads a web page."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import NamedTuple, Self, TypeVar

import aiohttp
from aiohttp.abc import AbstractResolver
from yarl import URL

from copydesk.series.polling import Polled, UnreadableFeed
from graph.web.addresses import MALFORMED, Address, Guard, is_public
from graph.web.contracts import Page, WebFailure
from graph.web.readable import check_type, read_page

T = TypeVar("T")

MAX_REDIRECTS = 5
MOVED_FOR_GOOD = (301, 308)
# A feed may hold every article that its site has, whole.
FEED_BYTES = 10_000_000
FEED_TYPES = "application/atom+xml,application/rss+xml,application/xml;q=0.9,*/*;q=0.1"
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
        return await self._get(url, {}, partial(self._read, check=check, most=self._max_bytes))

    async def poll(self, url: str, etag: str, modified: str) -> Polled:
        """Downloads a feed, unless it is as it was when the server gave these validators."""
        validators = {"If-None-Match": etag, "If-Modified-Since": modified}
        headers = {name: value for name, value in validators.items() if value}
        home: URL

        def on_redirect(source: URL, status: int, target: URL) -> None:
            nonlocal home
            home = target if source == home and status in MOVED_FOR_GOOD else home

        async def read(at: URL, response: aiohttp.ClientResponse) -> Polled:
            if response.status == 304 and headers:
                return Polled(str(home), str(at), None, None, etag, modified)
            got = await self._read(at, response, lambda _: None, FEED_BYTES)
            said = (response.headers.get(name, "") for name in ("ETag", "Last-Modified"))
            # They are stored and sent back, so only what a header can hold is kept.
            kept = [v if v.isascii() and v.isprintable() and len(v) < 500 else "" for v in said]
            return Polled(str(home), got.url, got.body, got.charset, *kept)

        try:
            home = self._guard.checked(url)
            return await self._get(url, headers | {"Accept": FEED_TYPES}, read, on_redirect)
        except WebFailure as failure:
            raise UnreadableFeed(str(failure)) from None

    async def _get(
        self,
        url: str,
        headers: Mapping[str, str],
        read: Callable[[URL, aiohttp.ClientResponse], Awaitable[T]],
        on_redirect: Callable[[URL, int, URL], None] = lambda *_: None,
    ) -> T:
        target = self._guard.checked(url)
        try:
            async with asyncio.timeout(self._seconds):
                for _ in range(MAX_REDIRECTS + 1):
                    async with self._session.get(
                        target, headers=headers, allow_redirects=False
                    ) as response:
                        if response.status not in REDIRECTS or "Location" not in response.headers:
                            return await read(target, response)
                        source = target
                        target = self._guard.checked(response.headers["Location"], source)
                        on_redirect(source, response.status, target)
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
        self, url: URL, response: aiohttp.ClientResponse, check: Callable[[str], None], most: int
    ) -> Download:
        if response.status >= 300:
            cause = STATUSES.get(response.status, "answered with an error")
            raise WebFailure(f"{url.raw_host} {cause} (HTTP {response.status}).")
        check(response.content_type)
        body = bytearray()
        async for chunk in response.content.iter_chunked(65_536):  # already decompressed
            body += chunk
            if len(body) > most:
                raise WebFailure(f"The page is larger than {most:,} bytes.")
        return Download(str(url), bytes(body), response.content_type, response.charset)
