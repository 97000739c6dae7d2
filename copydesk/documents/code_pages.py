"""Tells apart the code pages of Latin alphabets, which differ in only a few letters of a text.

The same byte is “ř” in Czech and “ø” in Danish. So each reading is held against the alphabet of
the language that it is in.
"""

from contextlib import suppress

import regex

from copydesk.text.language_codes import language_code

# In a tie the earlier one wins.
LATIN = ("cp1252", "cp1250", "mac_roman", "cp1254", "cp1257")
_SAMPLE_BYTES = 4000
# Any other language may borrow words and names from these.
_WESTERN = "àáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿßœšžªº"
_ALPHABETS = {
    language: letters
    for languages, letters in {
        "cs sk": "áäčďéěíĺľňóôŕřšťúůýž",
        "bs hr sl sr": "čćđšž",
        "hu": "áéíóöőúüű",
        "pl": "ąćęłńóśźż",
        "ro": "ăâîşţ",
        "az tk tr": "âçğıİîöşûü",
        "lt": "ąčęėįšųūž",
        "lv": "āčēģīķļņšūž",
        "de": "äöüßé",
        "es": "áéíñóúüªº",
        "fr": "àâæçèéêëîïôœùûüÿ",
        "it": "àèéìíòóùªº",
        "pt": "àáâãçéêíóôõúüªº",
    }.items()
    for language in languages.split()
}
_LETTER = regex.compile(r"(?![\0-\x7f])\p{L}")
_MISSPELT = regex.compile(
    r"""(?![\0-\x7f])(?:
        (?<=\p{Ll})\p{Lu}  # WeÕre
      | (?<=\p{L})[^\p{L}\s’‘´·–—…](?=\p{L})  # m‡s
      | (?<=\p{L})[^\p{L}\s’‘”“»«–—…®™©°²³€£•]  # sprzeda¿
      | [^\p{L}\s’‘”“„‚»«–—…¿¡°•·©€£](?=\p{L})
      | [ƒˆˇµ](?=\p{L}{2})  # Signs that Unicode counts as letters
      | (?<!\p{L})[ÐÑÒÓÔÕÛ](?!\p{L})  # A Mac's dashes, quotation marks and euro
    )""",
    regex.VERBOSE,
)


def best_spelt(content: bytes) -> tuple[str, int]:
    """The Latin code page with the fewest misfits, and their number. Blocking."""
    lines = [line for line in content.splitlines() if not line.isascii()]
    sample = b"\n".join(lines)[:_SAMPLE_BYTES]
    misfits = {}
    for page in LATIN:
        with suppress(UnicodeDecodeError):
            content.decode(page)
            misfits[page] = _misfits(sample.decode(page))
    return min(misfits.items(), key=lambda each: each[1])


def _misfits(text: str) -> int:
    alphabet = _ALPHABETS.get(language_code(text), _WESTERN)
    foreign = [each for each in _LETTER.findall(text) if each not in alphabet + alphabet.upper()]
    return len(foreign) + len(_MISSPELT.findall(text))
