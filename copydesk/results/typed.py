"""Figures as a person types them, often copied from a network's page."""

import re
from collections.abc import Mapping
from decimal import Decimal
from unicodedata import normalize

from copydesk.errors import BadField
from copydesk.results.measurements import MOST, Figures

_WHOLE = re.compile(r"[0-9]+|[1-9][0-9]{0,2}([,. '’])[0-9]{3}(?:\1[0-9]{3})*")
_ROUNDED = re.compile(r"([0-9]+(?:[.,][0-9]{1,2})?) ?([km万])")
_TIMES = {"k": 1000, "万": 10_000, "m": 1_000_000}
# A post there holds no link to click.
_WITHOUT_LINKS = ("instagram", "tiktok", "xiaohongshu")


def asked_for(network: str) -> tuple[str, ...]:
    last = "saves" if network in _WITHOUT_LINKS else "clicks"
    return "impressions", "likes", "comments", "shares", last


def typed_figures(fields: Mapping[str, str]) -> Figures:
    """An empty field is unknown."""
    return Figures(**{name: _number(name, text) for name, text in fields.items() if text.strip()})


def _number(field: str, typed: str) -> int:
    text = normalize("NFKC", typed).strip().lower()
    if _WHOLE.fullmatch(text):
        number = Decimal(re.sub(r"\D", "", text))
    elif rounded := _ROUNDED.fullmatch(text):
        number = Decimal(rounded[1].replace(",", ".")) * _TIMES[rounded[2]]
    else:
        raise BadField(field, "Enter a count, such as 1,200 or 1.2k. Leave it empty if unknown.")
    if number >= MOST:
        raise BadField(field, "That is too large to be a count.")
    return int(number)
