"""Cleans and stores pictures: turned upright, of a safe size, and without their metadata."""

import re
import struct
from contextlib import suppress
from io import BytesIO

from copydesk.errors import Refused
from copydesk.pictures.containers import READERS, Parts

__all__ = ["cleaned", "measured", "picture_kind"]

# A 50-megapixel phone photo fits. The other kinds cost more to decode, and no camera makes them.
MAX_JPEG_PIXELS = 52_000_000
MAX_PIXELS = 25_000_000
MAX_FRAMES = 1000
MAX_PIXELS_IN_ALL_FRAMES = 300_000_000
# Frames that must be encoded again are all held at once.
MAX_REDRAWN_PIXELS = 52_000_000

_SIGNATURES = {
    "png": rb"\x89PNG\r\n\x1a\n",
    "jpg": rb"\xff\xd8\xff",
    "gif": rb"GIF8[79]a",
    "webp": rb"(?s)RIFF....WEBP",
}
_ORIENTATION = 0x0112
_LONG = 4
_UNREADABLE = (OSError, ValueError, OverflowError, SyntaxError, EOFError, struct.error)


def picture_kind(content: bytes) -> str | None:
    return next((kind for kind, start in _SIGNATURES.items() if re.match(start, content)), None)


def cleaned(content: bytes, name: str = "The picture") -> bytes:
    """Of the same kind, unless it was a WebP. One that is already clean comes back unchanged.

    It blocks, and raises `Refused` for a picture that is too large or damaged.
    """
    # Pillow is slow to load, and most commands never see a picture.
    from PIL import Image, ImageCms

    from copydesk.pictures.redrawing import is_turned, redrawn

    parts = measured(content, name)
    orientation, bare = _orientation(parts.exif), bytes(parts.bare)
    try:
        if not bare or is_turned(orientation):
            _require_frames_fit(parts, MAX_REDRAWN_PIXELS, name)
            return bytes(measured(redrawn(bare or content, orientation), name).bare)
        with Image.open(BytesIO(bare)) as image:
            # Only to learn that it can be decoded, which a JPEG can at an eighth of its size.
            image.draft(None, (1, 1))
            image.load()
    except (*_UNREADABLE, ImageCms.PyCMSError):
        raise _damaged(name) from None
    return bare


def measured(content: bytes, name: str = "The picture") -> Parts:
    """From its headers alone: a small file can unpack to gigabytes."""
    if not (kind := picture_kind(content)):
        raise Refused(f"{name} is not a PNG, JPEG, GIF or WebP. Save it as one of those.")
    try:
        parts = READERS[kind](content)
    except (ValueError, IndexError, struct.error):
        raise _damaged(name) from None
    limit = MAX_JPEG_PIXELS if kind == "jpg" else MAX_PIXELS
    if not parts.width * parts.height:
        raise _damaged(name)
    if parts.width * parts.height > limit:
        raise Refused(
            f"{name} is {parts.width:,} × {parts.height:,} pixels, over my limit of "
            f"{limit // 10**6} megapixels. Save a smaller copy."
        )
    _require_frames_fit(parts, MAX_PIXELS_IN_ALL_FRAMES, name)
    return parts


def _require_frames_fit(parts: Parts, limit: int, name: str) -> None:
    if parts.frames > MAX_FRAMES or parts.frames * parts.width * parts.height > limit:
        raise Refused(
            f"{name} has {parts.frames:,} frames of {parts.width:,} × {parts.height:,} pixels, "
            f"over my limit of {MAX_FRAMES:,} frames and {limit // 10**6} megapixels in all. "
            "Save a shorter or smaller copy."
        )


def _orientation(exif: bytes) -> int:
    """Read here because Pillow warns of each damaged tag, and the rest are thrown away anyway."""
    tiff = exif.removeprefix(b"Exif\0\0")
    order = "<" if tiff.startswith(b"II") else ">"
    with suppress(struct.error):
        (first,) = struct.unpack_from(f"{order}I", tiff, 4)
        for entry in range(*struct.unpack_from(f"{order}H", tiff, first)):
            tag, kind = struct.unpack_from(f"{order}HH", tiff, at := first + 2 + 12 * entry)
            if tag == _ORIENTATION:
                return int(struct.unpack_from(order + "HI"[kind == _LONG], tiff, at + 8)[0])
    return 1


def _damaged(name: str) -> Refused:
    return Refused(f"{name} is damaged, so I cannot read it. Save or export it again.")
