"""From bytes to text, for every file, page and pipe that Copydesk reads."""

import re
import unicodedata

from charset_normalizer import CharsetMatch, from_bytes
from charset_normalizer.utils import iana_name

from copydesk.documents.refusals import Unreadable

UNICODE = ["utf_8", "utf_16", "utf_32"]
# How much worse than Windows' Western each starts, in the library's measure of chaos. Mac Roman
# starts far behind, because Windows' punctuation passes for its letters.
OTHERS = {
    "cp1252": 0, "gb18030": 0.01, "cp932": 0.02, "big5": 0.03, "cp949": 0.04, "cp1251": 0.05,
    "cp1253": 0.06, "cp1250": 0.08, "utf_16_le": 0.09, "utf_16_be": 0.1, "mac_roman": 0.2,
}  # fmt: skip
# No text ranks as badly as this.
BINARY = 2
CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f]")
# Joiners stay, because emoji and some scripts are spelled with them.
INVISIBLE = re.compile(
    r"[\xad\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff\ud800-\udfff\U000e0000-\U000e007f]"
)
_PIECE = 100_000
_SAFE_TO_CUT = re.compile(r"\n|[A-Za-z](?=[A-Za-z])")


def decode(content: bytes, declared: str | None = None) -> str:
    return str(best_match(content, declared))


def best_match(content: bytes, declared: str | None = None) -> CharsetMatch:
    stated = {iana_name(declared, strict=False): -0.1} if declared else {}
    handicaps = OTHERS | stated | dict.fromkeys(UNICODE, -2.5)

    def rank(match: CharsetMatch) -> float:
        # The library's own `best` reads UTF-8's “❤️” as a code page, and Windows' “è” as “č”.
        return match.chaos + min(handicaps[name] for name in match.could_be_from_charset)

    best = min(
        from_bytes(content, cp_isolation=list(handicaps), threshold=99), key=rank, default=None
    )
    if best is None or rank(best) >= BINARY:
        raise Unreadable("is not text in a known encoding", "Please save it as UTF-8.")
    return best


def cleaned(text: str) -> str:
    """A piece at a time, because no other thread runs during one search."""
    pieces, start = [], 0
    while cut := _SAFE_TO_CUT.search(text, start + _PIECE):
        pieces.append(text[start : cut.end()])
        start = cut.end()
    return "".join(map(_cleaned, [*pieces, text[start:]]))


def _cleaned(text: str) -> str:
    text = re.sub(r"\r{1,2}\n|[\r\v\f\x85\u2028\u2029]", "\n", text)
    text = re.sub("[ﬀ-ﬆ]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    return unicodedata.normalize("NFC", INVISIBLE.sub("", CONTROLS.sub("", text)))
