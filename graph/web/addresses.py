"""Which links may be fetched. They come from models and web pages, so none is trusted."""

import re
import socket
from collections.abc import Callable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from graph.web.contracts import WebFailure

Address = IPv4Address | IPv6Address

GLOBAL_UNICAST = ip_network("2000::/3")
NAT64 = ip_network("64:ff9b::/96")
# Reserved, though some releases of Python call them global.
RESERVED = [ip_network(block) for block in ("192.0.0.0/24", "192.88.99.0/24", "3fff::/20")]
SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)  # but not host:port
MALFORMED = "That is not a valid web address."


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        if address in NAT64:
            return is_public(IPv4Address(address.packed[-4:]))
        if carried := address.ipv4_mapped or address.sixtofour:
            return is_public(carried)
        if address not in GLOBAL_UNICAST:
            return False
    reserved = any(address in block for block in RESERVED)
    return address.is_global and not address.is_multicast and not reserved


class Guard(AbstractResolver):
    """Checks links, and resolves their names for the connector.

    The connector dials the very addresses that were checked, so a name cannot change its
    answer in between.
    """

    def __init__(self, resolver: AbstractResolver, is_allowed: Callable[[Address], bool]) -> None:
        self._resolver = resolver
        self._is_allowed = is_allowed

    def checked(self, link: str, base: URL | None = None) -> URL:
        """Parse a link, or a redirect from `base`, and refuse it if it may not be fetched."""
        link = link.strip()
        if base is None and not SCHEME.match(link):
            link = f"https://{link.removeprefix('//')}"
        try:
            url = base.join(URL(link)) if base else URL(link)
        except ValueError:
            raise WebFailure(MALFORMED) from None
        if url.scheme not in ("http", "https"):
            raise WebFailure("Only http and https links can be read.")
        if url.raw_user is not None or url.raw_password is not None:
            raise WebFailure("Links that hold a user name or password are not read.")
        if not url.raw_host or not re.fullmatch(r"[\w.:%-]{1,254}", url.raw_host):
            raise WebFailure(MALFORMED)
        # The connector asks no resolver about a host that is already an address.
        if address := _literal(url.raw_host):
            self._check(address, url.raw_host)
            url = url.with_host(str(address))
        return url.with_fragment(None)

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        answers = await self._resolver.resolve(host, port, family)
        if not answers:
            raise socket.gaierror(socket.EAI_NONAME, "no addresses")
        for answer in answers:
            self._check(ip_address(answer["host"]), host)
        return answers

    async def close(self) -> None:
        """The resolver belongs to whoever made it."""

    def _check(self, address: Address, host: str) -> None:
        if not self._is_allowed(address):
            raise WebFailure(f"{host} is a private or reserved address, so it is not read.")


def _literal(host: str) -> Address | None:
    with suppress(ValueError):
        return ip_address(host)
    with suppress(OSError):
        return IPv4Address(socket.inet_aton(host.rstrip(".")))  # decimal, octal, hex and short
    if ":" in host or host.replace(".", "").isdigit():
        raise WebFailure(MALFORMED)
    return None
