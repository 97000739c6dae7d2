"""The limits on a file, and the reasons why one cannot be read."""

from collections.abc import Iterator
from contextlib import contextmanager

MAX_FILE_BYTES = 10_000_000
MAX_CHARACTERS = 200_000
MAX_CELLS = 1_000_000

SAVE_AS = "Please save it as text, Markdown, PDF, Word (.docx) or CSV."
SEND_LESS = "Please send only the part that matters, or split it."


class Unreadable(Exception):
    """Why a file cannot be read. The cause is worded to follow the file's name."""

    def __init__(self, cause: str, advice: str = SAVE_AS) -> None:
        super().__init__(cause)
        self.cause = cause
        self.advice = advice


def damaged() -> Unreadable:
    return Unreadable("is damaged", "Please save or export it again.")


@contextmanager
def or_damaged() -> Iterator[None]:
    try:
        yield
    except Unreadable:
        raise
    except Exception as error:  # a damaged file can fail anywhere, in any way
        raise damaged() from error


def locked() -> Unreadable:
    return Unreadable("is protected by a password", "Please save a copy without one.")


def too_many_cells() -> Unreadable:
    return Unreadable(f"has more than {MAX_CELLS:,} cells", SEND_LESS)


def too_much_text() -> Unreadable:
    return Unreadable(f"has more than {MAX_CHARACTERS:,} characters of text", SEND_LESS)
