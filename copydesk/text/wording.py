"""Small pieces of English that messages share."""

from collections.abc import Iterable


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Iterable[str], last: str = "and") -> str:
    *others, final = list(items) or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def shortened(text: str, limit: int) -> str:
    """One line of at most `limit` characters, for labels. Never for a post's copy."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1].rsplit(" ", 1)[0] + "…"


def well_formed(text: str) -> str:
    """JSON can carry NULs and halves of surrogate pairs, which cannot be stored or sent on."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\0", "")


def lowered(text: str) -> str:
    """As a case-blind pattern saw it: that takes ı and İ for i, and ſ for s."""
    return text.replace("İ", "i").replace("ı", "i").casefold()


def printable(text: str) -> str:
    """One line that cannot steer a terminal: control codes are spelled out."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def quotes(quote: str, text: str) -> bool:
    words = " ".join(quote.strip("\"“”'.!").lower().split())
    return len(words) > 1 and words in " ".join(text.lower().split())
