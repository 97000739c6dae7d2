"""From bytes in any usual encoding to text."""

import codecs
import re
import unicodedata
from contextlib import suppress

from copydesk.documents.refusals import Unreadable

BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
# Browsers read these labels as their supersets, and pages rely on it.
SUPERSETS = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}
LATIN = ["cp1252", "mac_roman", "cp1250", "cp850"]
OTHER_SCRIPTS = ["gb18030", "big5", "cp932", "euc_jp", "cp949", "cp1251", "cp1253", "cp1256"]
# What the wrong Latin code page leaves: a capital or a symbol in a word, or a rare character.
MISREAD = re.compile(r"[a-z][À-ÖØ-ÞŠŽŒŸ]|[a-z][¡-¬¯-³µ¶¸-¿‚„†‡‰‹›][a-z]|[\ufffdƒˆ˜¤¦¨¯¸─-▓]")
CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f]")
# Joiners stay, because emoji and some scripts are spelled with them.
INVISIBLE = re.compile(
    r"[\xad\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff\ud800-\udfff\U000e0000-\U000e007f]"
)
SAMPLE = 200_000


def decode(content: bytes, declared: str | None = None) -> str:
    text = content.decode(_encoding(content, declared), "replace")
    sample = text[:SAMPLE].rstrip("\0\x1a")
    if (
        sum(len(found) == 1 for found in CONTROLS.findall(sample)) + sample.count("\ufffd")
        > 1 + len(sample) // 25
    ):
        raise Unreadable("holds binary data, not text")
    return text


def cleaned(text: str) -> str:
    text = re.sub(r"\r{1,2}\n|[\r\v\f\x85\u2028\u2029]", "\n", text)
    text = re.sub("[ﬀ-ﬆ]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    return unicodedata.normalize("NFC", INVISIBLE.sub("", CONTROLS.sub("", text)))


def _encoding(content: bytes, declared: str | None) -> str:
    for bom, encoding in BOMS.items():
        if content.startswith(bom):
            return encoding
    sample = content[:SAMPLE]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if abs(even - odd) > 1 + len(sample) // 50:
        return "utf-16-be" if even > odd else "utf-16-le"
    # Other encodings are almost never valid UTF-8, whereas labels are often wrong.
    as_utf8 = content.decode("utf-8", "replace")
    faults = as_utf8.count("\ufffd")
    beyond_ascii = len(as_utf8) - len(as_utf8.encode("ascii", "ignore"))
    if beyond_ascii > 10 * faults:
        return "utf-8"
    with suppress(LookupError, ValueError):
        name = codecs.lookup(declared or "").name
        if not name.startswith("utf"):
            b"a".decode(name, "replace")  # some codecs are not for text
            return SUPERSETS.get(name, name)
    if not faults:
        return "utf-8"
    return _guess(b"\n".join(x for x in content.split(b"\n") if not x.isascii())[:SAMPLE])


def _guess(sample: bytes) -> str:
    """Detectors stumble on short files, so the two usual cases are told by their shape first."""
    if _is_simplified_chinese(sample):
        return "gb18030"
    high = len(re.findall(rb"[\x80-\xff]", sample))
    among_letters = len(re.findall(rb"[\x80-\xff](?=[a-z]{2})|(?<=[a-z]{2})[\x80-\xff]", sample))
    in_runs = len(b"".join(re.findall(rb"(?:[\x80-\xff][\x40-\xff]){3,}", sample)))
    if in_runs > high / 2 and among_letters < high / 4:
        from charset_normalizer import from_bytes

        if best := from_bytes(sample, cp_isolation=OTHER_SCRIPTS).best():
            return best.encoding
        raise Unreadable("is not text in a known encoding", "Please save it as UTF-8.")
    return min(LATIN, key=lambda name: len(MISREAD.findall(sample.decode(name, "replace"))))


def _is_simplified_chinese(sample: bytes) -> bool:
    pairs = re.findall(rb"(?s)[\x80-\xff].?", sample)
    common = [pair for pair in pairs if re.fullmatch(rb"[\xa1\xa3\xb0-\xd7][\xa1-\xfe]", pair)]
    # Korean fills the same rows, but only as far as C8.
    not_korean = len(common) < 8 or sum(pair[0] > 0xC8 for pair in common) > len(common) / 10
    return len(common) > 0.8 * len(pairs) and not_korean
