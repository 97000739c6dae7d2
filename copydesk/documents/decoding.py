"""From bytes to text, for every file, page and pipe that Copydesk reads."""

import re
import unicodedata

from charset_normalizer import CharsetMatch, from_bytes
from charset_normalizer.utils import iana_name

from copydesk.documents.refusals import Unreadable

UNICODE = ["utf_8", "utf_16", "utf_32"]
# Commonest first. Mac Roman is left out, because Windows' curly quotes pass for its letters.
CODE_PAGES = ["cp1252", "gb18030", "cp932", "big5", "cp949", "cp1251", "cp1250"]
CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f]")
# Joiners stay, because emoji and some scripts are spelled with them.
INVISIBLE = re.compile(
    r"[\xad\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff\ud800-\udfff\U000e0000-\U000e007f]"
)
SAMPLE = 200_000


def decode(content: bytes, declared: str | None = None) -> str:
    encodings = [*UNICODE, *([iana_name(declared, strict=False)] if declared else []), *CODE_PAGES]

    def rank(match: CharsetMatch) -> tuple[bool, float, int]:
        # The library's own `best` takes UTF-8 that is rich in emoji for a code page.
        place = min(map(encodings.index, match.could_be_from_charset))
        return place >= len(UNICODE), round(match.chaos, 1), place

    best = min(from_bytes(content, cp_isolation=encodings, threshold=99), key=rank, default=None)
    if best is None or _is_binary(str(best)[:SAMPLE].rstrip("\0")):
        raise Unreadable("is not text in a known encoding", "Please save it as UTF-8.")
    return str(best)


def _is_binary(text: str) -> bool:
    return sum(len(found) == 1 for found in CONTROLS.findall(text)) > 1 + len(text) // 20


def cleaned(text: str) -> str:
    text = re.sub(r"\r{1,2}\n|[\r\v\f\x85\u2028\u2029]", "\n", text)
    text = re.sub("[ﬀ-ﬆ]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    return unicodedata.normalize("NFC", INVISIBLE.sub("", CONTROLS.sub("", text)))
