"""Brands' names, as people type them."""

import unicodedata

from copydesk.brands.belonging import brand_of
from copydesk.brands.brand import WORKSPACE, Brand, all_brands, has_brands
from copydesk.errors import Refused
from copydesk.store import StoreReader
from copydesk.text.wording import shortened

MAX_NAME = 40
THIS_BRAND = ("brand", "this", "this brand")
# After "pause", these must never mean one brand alone.
EVERY_BRAND = ("everything", "all", "all posts", "all brands", "now")
_QUOTES = "\"'“”‘’«» "


def as_a_name(typed: str) -> str:
    name = _tidied(typed)
    if not any(letter.isalnum() for letter in name):
        raise Refused("A brand's name needs a letter or a digit.")
    if len(name) > MAX_NAME:
        raise Refused(
            f"“{shortened(name, 60)}” is too long. A name has {MAX_NAME} characters at most."
        )
    if name.casefold() in (*THIS_BRAND, *EVERY_BRAND):
        raise Refused(f"“{name}” already means something after “pause”. Choose another name.")
    return name


async def brand_named(reader: StoreReader, typed: str) -> Brand | None:
    """Whatever its case. "Workspace" finds the workspace's brand even after it is renamed."""
    brands, wanted = await all_brands(reader), _tidied(typed).casefold()
    if wanted in (WORKSPACE, f"the {WORKSPACE}"):
        return brands[0]
    return next((brand for brand in brands if _key(brand.name) == _key(wanted)), None)


async def brand_meant(reader: StoreReader, typed: str, place: str) -> Brand | None:
    """What follows "pause" or "resume". With only one brand, that brand is everything."""
    if not (typed and await has_brands(reader)):
        return None
    if _tidied(typed).casefold() in THIS_BRAND:
        return await brand_of(reader, place)
    first, _, rest = typed.partition(" ")
    found = await brand_named(reader, typed)
    return found or (await brand_named(reader, rest) if first.lower() == "brand" else None)


def _tidied(typed: str) -> str:
    name = " ".join(unicodedata.normalize("NFKC", typed).split())
    is_quoted = name[:1] in _QUOTES and name[-1:] in _QUOTES
    return name.strip(_QUOTES) if is_quoted else name


def _key(name: str) -> str:
    """A phone types a curly apostrophe where a keyboard types a straight one."""
    return name.casefold().replace("’", "'")
