"""Reads a picture file's parts without decoding a pixel, and keeps only those that draw it.

Pillow can drop metadata only by encoding again, which costs a JPEG quality and a GIF its timing.
"""

import re
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

_PNG_DRAWS = {
    b"IHDR", b"PLTE", b"IDAT", b"IEND", b"tRNS", b"bKGD", b"pHYs", b"acTL", b"fcTL", b"fdAT",
}  # fmt: skip
PNG_COLOURS = {b"iCCP", b"sRGB", b"gAMA", b"cHRM", b"cICP", b"mDCV", b"cLLI", b"sBIT"}
_JPEG_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")
_JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_JPEG_COLOURS = {0xE2: b"ICC_PROFILE\0", 0xEE: b"Adobe"}
# How often it loops, and its colours.
_GIF_APPLICATIONS = (b"NETSCAPE2.0", b"ANIMEXTS1.0", b"ICCRGBG1012")


@dataclass
class Parts:
    width: int = 0
    height: int = 0
    frames: int = 0
    exif: bytes = b""
    # The file without its metadata, or anything after its end. Empty for a WebP.
    bare: bytearray = field(default_factory=bytearray)

    def reach(self, width: int, height: int) -> None:
        self.width, self.height = max(self.width, width), max(self.height, height)


def png_chunks(content: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each chunk's name, and the whole chunk."""
    at, name = 8, b""
    while name != b"IEND":
        size, name = struct.unpack_from(">I4s", content, at)
        yield name, content[at : at + size + 12]
        at += size + 12


def _png(content: bytes) -> Parts:
    parts = Parts(bare=bytearray(content[:8]))
    for name, chunk in png_chunks(content):
        if name == b"IHDR":
            parts.reach(*struct.unpack_from(">II", chunk, 8))
        elif name == b"fcTL":
            parts.frames += 1
        elif name == b"eXIf":
            parts.exif = chunk[8:-4]
        if name in _PNG_DRAWS or name in PNG_COLOURS:
            parts.bare += chunk
    return parts


def _jpeg(content: bytes) -> Parts:
    parts, at, is_in_a_scan = Parts(bare=bytearray(content[:2])), 2, False
    while found := _JPEG_MARKER.search(content, at):
        if is_in_a_scan:
            parts.bare += content[at : found.start()]
        # Phones put depth maps and videos after the end, each with tags of its own.
        if (marker := found[0][1]) == 0xD9:
            parts.bare += found[0]
            return parts
        at = found.end() + struct.unpack_from(">H", content, found.end())[0]
        body, is_in_a_scan = content[found.end() + 2 : at], marker == 0xDA
        if marker in _JPEG_FRAMES:
            parts.reach(*struct.unpack_from(">HH", body, 1)[::-1])
        if marker == 0xE1 and body.startswith(b"Exif\0"):
            parts.exif = parts.exif or body
        elif marker == 0xE0 and body.startswith(b"JFIF\0"):
            # Without its thumbnail, which may show what was cropped away.
            parts.bare += b"\xff\xe0\x00\x10" + body[:12].ljust(14, b"\0")
        elif marker < 0xE0 or (marker in _JPEG_COLOURS and body.startswith(_JPEG_COLOURS[marker])):
            parts.bare += content[found.start() : at]
    raise ValueError("it has no end")


def _gif(content: bytes) -> Parts:
    def palette_size(flags: int) -> int:
        return 3 << (flags & 7) + 1 if flags & 0x80 else 0

    at = 13 + palette_size(content[10])
    parts = Parts(bare=bytearray(content[:at]))
    parts.reach(*struct.unpack_from("<HH", content, 6))
    # Some programs write no closing semicolon.
    while content[at : at + 1] not in (b";", b""):
        start = at
        if content[at] == ord(","):
            left, top, width, height, flags = struct.unpack_from("<HHHHB", content, at + 1)
            parts.reach(left + width, top + height)
            parts.frames += 1
            at, draws = at + 11 + palette_size(flags), True
        elif content[at] == ord("!"):
            draws = content[at + 1] == 0xF9 or content[at + 3 : at + 14] in _GIF_APPLICATIONS
            at += 2
        else:
            at += 1  # Padding, which decoders pass over too.
            continue
        while content[at]:
            at += content[at] + 1
        at += 1
        if draws:
            parts.bare += content[start:at]
    parts.bare += b";"
    return parts


def _webp(content: bytes) -> Parts:
    parts, at = Parts(), 12
    while at + 8 <= len(content):
        name, size = struct.unpack_from("<4sI", content, at)
        body = content[at + 8 : at + 8 + size]
        if name == b"VP8X":
            parts.reach(*(int.from_bytes(body[i : i + 3], "little") + 1 for i in (4, 7)))
        elif name == b"VP8 ":
            parts.reach(*(side & 0x3FFF for side in struct.unpack_from("<HH", body, 6)))
        elif name == b"VP8L":
            bits = int.from_bytes(body[1:5], "little")
            parts.reach((bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1)
        elif name == b"ANMF":
            parts.frames += 1
        elif name == b"EXIF":
            parts.exif = body
        at += 8 + size + size % 2
    return parts


READERS: dict[str, Callable[[bytes], Parts]] = {
    "png": _png,
    "jpg": _jpeg,
    "gif": _gif,
    "webp": _webp,
}
