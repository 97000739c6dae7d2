"""One HTTP call, and whether its failure leaves any doubt."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any, TypeVar

import aiohttp
from pydantic import SecretStr, TypeAdapter, ValidationError

from scheduler.publishers.contract import Failed, Media, Unknown

T = TypeVar("T")

# Besides 5xx, a server may give these after it has acted.
DOUBTFUL = (302, 303, 408, 409, 499)


class Declined(Failed):
    def __init__(self, message: str, status: int, body: bytes) -> None:
        super().__init__(message)
        self.status = status
        # Never to be shown or logged: it may hold a secret.
        self.body = body
        named = re.search(rb'"error"\s*:\s*"(\w+)"', body)
        self.code = named[1].decode() if named else ""


@dataclass(frozen=True)
class Api:
    session: aiohttp.ClientSession
    seconds: float
    name: str
    base: str = field(repr=False)
    url_setting: str
    key_setting: str
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    on_headers: Callable[[Mapping[str, str]], None] = lambda _: None

    async def ask(self, shape: type[T], method: str, path: str, **options: Any) -> T:
        body = await self.call(method, path, **options)
        try:
            return TypeAdapter(shape).validate_json(body)
        except ValidationError:
            raise Unknown(
                f"{self.name} gave an answer that could not be read. Check {self.url_setting}."
            ) from None

    async def call(
        self, method: str, path: str, headers: Mapping[str, str] | None = None, **options: Any
    ) -> bytes:
        if isinstance(options.get("data"), bytes):
            options["data"] = BytesIO(options["data"])  # aiohttp sends a file in chunks
        # The server's words and aiohttp's errors are left out, because either may hold a secret.
        try:
            async with self.session.request(
                method,
                self.base + path,
                headers={**self.headers, **(headers or {})},
                allow_redirects=False,
                # Connecting has a shorter limit, so that its failure can be told apart.
                timeout=aiohttp.ClientTimeout(self.seconds, connect=self.seconds / 2),
                **options,
            ) as response:
                status, body = response.status, await response.read()
                self.on_headers(response.headers)
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, aiohttp.InvalidURL):
            raise Failed(f"{self.name} could not be reached. Check {self.url_setting}.") from None
        except TimeoutError:
            raise Unknown(f"{self.name} took too long to answer.") from None
        except (aiohttp.ClientError, OSError):
            raise Unknown(f"{self.name} dropped the connection.") from None
        if 200 <= status < 300:
            return body
        if status >= 500 or status in DOUBTFUL:
            raise Unknown(f"{self.name} {self.cause(status)}.")
        raise Declined(f"{self.name} {self.cause(status)}.", status, body)

    def cause(self, status: int) -> str:
        if status < 400:
            return f"answered with a redirect, which is not followed. Check {self.url_setting}"
        if status in (404, 405, 410):
            return f"is not at that address (HTTP {status}). Check {self.url_setting}"
        return {
            400: "refused the content",
            401: f"refused the credentials, which may have expired. Check {self.key_setting}",
            402: "says that the plan's limit is reached",
            403: f"does not allow this. Check the permissions of {self.key_setting}",
            413: "refused the post or its picture as too large",
            422: "refused the content",
            429: "has reached its rate limit. Try again later",
        }.get(status, f"answered with HTTP {status}")


@contextmanager
def before_posting() -> Iterator[None]:
    """Turns `Unknown` into `Failed`: whatever goes wrong in here, nothing was posted."""
    try:
        yield
    except Unknown as error:
        raise Failed(str(error)) from None


@contextmanager
def while_looking() -> Iterator[None]:
    """Turns `Failed` into `Unknown`: a look-up that fails says nothing about the post."""
    try:
        yield
    except Failed as error:
        raise Unknown(str(error)) from None


def revealed(secret: SecretStr | None) -> str:
    return secret.get_secret_value() if secret else ""


def upload_form(media: Media, field: str = "file", **fields: str) -> aiohttp.FormData:
    form = aiohttp.FormData(fields)
    # Servers check the extension against the content, and a name from Slack may not match.
    name = f"picture.{media.content_type.partition('/')[2]}"
    form.add_field(field, BytesIO(media.data), filename=name, content_type=media.content_type)
    return form
