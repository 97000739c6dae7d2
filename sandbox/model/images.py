"""Image generation in OpenAI's shape. Each picture is stripes whose colours the prompt picks."""

import base64
import hashlib
import re
import struct
import time
import zlib
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import ConfigDict, Field

from sandbox.model.chat import ApiError
from sandbox.model.shapes import Shape

STRIPES = 6


@dataclass(frozen=True)
class ImageRequest:
    model: str
    prompt: str
    size: str  # WIDTHxHEIGHT, also when the request left it open
    n: int
    body: dict[str, Any]  # the request as it came


class _Body(Shape):
    # GPT image models know neither `response_format` nor `style`.
    model_config = ConfigDict(extra="forbid")

    model: str = Field(min_length=1)
    prompt: str = Field(min_length=1, max_length=32_000)
    size: str | None = None
    n: int | None = Field(None, ge=1, le=10)
    quality: str | None = None
    background: Literal["transparent", "opaque", "auto"] | None = None
    moderation: Literal["low", "auto"] | None = None
    output_format: Literal["png"] | None = None
    stream: Literal[False] | None = None
    user: str | None = None


def parse_image_request(raw: Any) -> ImageRequest:
    body = _Body.read(raw)
    size = body.size if body.size and body.size != "auto" else "1024x1024"
    if not _is_offered(size):
        raise ApiError(
            f"Invalid size '{size}'. Edges must be multiples of 16 up to 3840, within a ratio of "
            "3:1, with 655,360 to 8,294,400 pixels in total.",
            code="invalid_value",
            param="size",
        )
    return ImageRequest(body.model, body.prompt, size, body.n or 1, raw)


def draw(request: ImageRequest) -> dict[str, Any]:
    width, height = map(int, request.size.split("x"))
    pictures = (stripes(f"{n} {request.prompt}", width, height) for n in range(request.n))
    return {
        "created": int(time.time()),
        "data": [{"b64_json": base64.b64encode(picture).decode()} for picture in pictures],
        "output_format": "png",
        "size": request.size,
    }


def stripes(seed: str, width: int, height: int) -> bytes:
    """A PNG in which each pixel is a byte that indexes a palette."""
    palette = hashlib.sha256(seed.encode(errors="replace")).digest()[: 3 * STRIPES]
    rows = (b"\0" + bytes([y * STRIPES // height]) * width for y in range(height))
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 3, 0, 0, 0),
        b"PLTE" + palette,
        b"IDAT" + zlib.compress(b"".join(rows)),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


def _is_offered(size: str) -> bool:
    if not re.fullmatch(r"[0-9]{1,4}x[0-9]{1,4}", size):
        return False
    short, long = sorted(map(int, size.split("x")))
    return (
        short % 16 == long % 16 == 0
        and long <= min(3840, 3 * short)
        and 655_360 <= short * long <= 8_294_400
    )
