"""Links, e-mail addresses, phone numbers and promo codes, which must match to the letter."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from copydesk.checks.claims.text import fold

# Not lengths.links(): building its linkifier takes longer than a whole check may.
_ENDINGS = (
    "com|org|net|edu|gov|io|co|ai|app|dev|shop|store|example|test|me|ly|gg|tv|xyz|info|biz|link"
    "|site|online|tech|cloud|studio|cafe|coffee|events|page|club|eu|uk|us|ca|au|nz|de|fr|nl|es|ie"
    "|cn|hk|tw|sg|jp|in"
)
_PATH = r"[\w/?#&=%+.~:@!*-]"
_ADDRESS = re.compile(
    r"(?P<email>(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5})"
    rf"|(?P<link>(?:https?://|\bwww\.){_PATH}+"
    rf"|(?<![\w.@-])(?:[\w-]{{1,63}}\.){{1,4}}"
    rf"(?:(?:{_ENDINGS})\b|(?<=[a-z]{{3}}\.)[a-z]{{3,12}}(?=/[a-z\d]))(?:/{_PATH}*)?)"
    r"|(?P<phone>(?<![\w$.,-])(?:\+\d{1,3}[ -]?\(?\d{1,4}\)?(?:[ -]?\d{2,4}){2,4}"
    r"|(?:1-)?\(?\d{3,5}\)?[ .-]\d{3,4}[ .-]\d{3,4}|0\d{2,4}[ -]?\d{6,8}|1[3-9]\d{9}"
    r"|555-\d{4})(?!\d))",
    re.ASCII,
)
_CODE = re.compile(
    r"(?:\b(?i:code|coupon|promo|voucher|enter|use)|优惠码|折扣码|兑换码|邀请码|口令|暗号)"
    r"(?: is|是|为)?[:： ]{0,2}[\"“「'*]?(?P<code>[A-Z][A-Z\d-]{3,24}|[A-Za-z]{2,20}\d{1,6})\b"
    r"|\b(?P<checkout>[A-Z][A-Z\d]{3,24})(?= at checkout)",
    re.ASCII,
)
_TRACKING = re.compile(r"[?&](?:utm_\w{1,20}|ref)=[^&#]*")


class Address(NamedTuple):
    start: int
    end: int
    sort: str
    key: str


def addresses(text: str) -> Iterator[Address]:
    for match in _ADDRESS.finditer(fold(text)):
        written = match[0].rstrip(".:!?*~")
        start, end = match.start(), match.start() + len(written)
        if match["phone"]:
            # The last digits are the same with or without a country code.
            yield Address(start, end, "phone number", re.sub(r"\D", "", written)[-9:])
        elif match["email"]:
            yield Address(start, end, "e-mail address", written)
        else:
            bare = re.sub(r"^(?:https?://)?(?:www\.)?", "", _TRACKING.sub("", written))
            yield Address(start, end, "link", bare.partition("#")[0].rstrip("/"))
    for match in _CODE.finditer(text):
        group = match.lastgroup or 0
        if not match[0].lower().startswith(("use", "enter")) or not match[group].isalpha():
            yield Address(*match.span(group), "code", match[group].lower())
