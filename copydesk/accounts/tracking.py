"""Adds a brand's tracking parameters to the links to its own sites."""

import hashlib
import re
from collections.abc import Mapping
from typing import Self
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

import regex

from copydesk.errors import Refused
from copydesk.store import Record, StoreReader, Transaction
from copydesk.text.lengths import links
from copydesk.text.wording import listed, shortened

PLACEHOLDERS = ("network", "account", "campaign", "post")
USUAL_PARAMETERS = "utm_source={network}\nutm_medium=social\nutm_campaign={campaign}"
# Their captions have no links to click, so people read the address and type it.
UNTRACKED_NETWORKS = ("instagram", "tiktok", "xiaohongshu")
_MOST = 20
_SLUG = 40


class Tracking(Record):
    """Its id is its brand's."""

    table = "tracking"
    # Each with its subdomains.
    domains: tuple[str, ...] = ()
    parameters: tuple[tuple[str, str], ...] = ()

    @classmethod
    def typed(cls, brand: str, domains: str, parameters: str) -> Self:
        sites = dict.fromkeys(map(_domain, re.findall(r"[^\s,;]+", domains)))
        lines = (line.strip() for line in re.split(r"[\n&]", parameters.strip().lstrip("?")))
        pairs = dict(map(_parameter, filter(None, lines)))
        if sites and not pairs:
            raise Refused("Give at least one parameter, such as utm_source={network}")
        if max(len(sites), len(pairs)) > _MOST:
            raise Refused(f"Give up to {_MOST} sites and {_MOST} parameters.")
        return cls(id=brand, domains=list(sites), parameters=list(pairs.items()))

    def added_to(self, link: str, values: Mapping[str, str]) -> str:
        """A parameter that the link already has keeps its value."""
        parts = urlsplit(link if re.match(r"(?i)https?://", link) else f"//{link}")
        is_ours = f".{_ascii(parts.hostname or '')}".endswith(
            tuple(f".{_ascii(domain)}" for domain in self.domains)
        )
        # As in "Booking.com is hiring".
        is_a_name = link == parts.netloc and link != link.lower()
        has = {name.lower() for name, _ in parse_qsl(parts.query, keep_blank_values=True)}
        slugs = {name: _slug(value) for name, value in values.items()}
        filled = ((name, value.format_map(slugs)) for name, value in self.parameters)
        missing = [(name, value) for name, value in filled if value and name.lower() not in has]
        if is_a_name or not (is_ours and missing):
            return link
        address, mark, fragment = link.partition("#")
        joint = "&" if parts.query else "?" if parts.path else "/?"
        return f"{address.rstrip('?&')}{joint}{urlencode(missing, quote_via=quote)}{mark}{fragment}"


class TrackedLink(Record):
    """A link that Copydesk made. Wherever it is copied to, it is tracked afresh for that post."""

    table = "tracked_link"
    as_written: str


async def tracked(tx: Transaction, tracking: Tracking, text: str, values: Mapping[str, str]) -> str:
    """With no values, it only takes off what was added earlier."""
    for start, end in reversed(links(text)):
        written = await _as_written(tx, tracking.id, text[start:end])
        final = tracking.added_to(written, values) if values else written
        after = text[:start] + final + text[end:]
        # A query would swallow what follows the link, as with "acme.com&more".
        if final != written and (start, start + len(final)) not in links(after):
            final = written
        if final != written and not await tx.find(TrackedLink, id := _id(tracking.id, final)):
            tx.put(TrackedLink(id=id, as_written=written))
        text = text[:start] + final + text[end:]
    return text


async def tracked_links(reader: StoreReader, brand: str, text: str) -> dict[str, str]:
    """Each link in the text that Copydesk added to, with what it was."""
    found = [text[start:end] for start, end in links(text)] if "=" in text else []
    written = {link: await _as_written(reader, brand, link) for link in found}
    return {link: before for link, before in written.items() if before != link}


async def as_written(reader: StoreReader, brand: str, text: str) -> str:
    for link, before in (await tracked_links(reader, brand, text)).items():
        text = text.replace(link, before)
    return text


async def _as_written(reader: StoreReader, brand: str, link: str) -> str:
    made = await reader.find(TrackedLink, _id(brand, link)) if "=" in link else None
    return made.as_written if made else link


def _id(brand: str, link: str) -> str:
    return f"{brand}:{hashlib.sha256(link.encode()).hexdigest()[:32]}"


def _slug(words: str) -> str:
    return "-".join(regex.findall(r"[\p{L}\p{M}\p{N}]+", words.lower()))[:_SLUG].strip("-")


def _ascii(host: str) -> str:
    return host.encode("idna").decode()


def _domain(typed: str) -> str:
    host = re.sub(r"^(?:https?://)?(?:www\.|\*\.)?|[/:?#].*", "", typed.lower())
    if links(f"https://{host}/") != [(0, len(host) + 9)]:
        raise Refused(f"“{shortened(typed, 60)}” is not a site. Write it like acme.com")
    return host


def _parameter(line: str) -> tuple[str, str]:
    name, _, value = (part.strip() for part in line.partition("="))
    fixed = re.sub(rf"\{{(?:{'|'.join(PLACEHOLDERS)})\}}", "", value)
    if not (re.fullmatch(r"[\w.-]{1,40}", name, re.ASCII) and 0 < len(value) <= 100):
        raise Refused(f"“{shortened(line, 60)}” is not written like utm_medium=social")
    if re.search(r"[{}]", fixed):
        known = listed(f"{{{each}}}" for each in PLACEHOLDERS)
        raise Refused(f"I cannot fill in “{shortened(value, 60)}”. I know {known}.")
    # A link that ended in a full stop would be cut short of it.
    return name, value.rstrip(".~_-") or value
