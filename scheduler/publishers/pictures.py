"""Pictures, made small enough for a network."""

import asyncio
from dataclasses import replace
from io import BytesIO
from typing import NamedTuple

from PIL import Image, ImageOps

from scheduler.publishers.contract import Failed, Media, Outgoing

MAX_PICTURES = 4
MAX_SIDE = 4000


class Picture(NamedTuple):
    media: Media
    width: int
    height: int


async def fitted(post: Outgoing, max_bytes: int) -> list[Picture]:
    if len(post.media) > MAX_PICTURES:
        raise Failed(f"A post on this network can have at most {MAX_PICTURES} pictures.")
    try:
        return [await asyncio.to_thread(_fit, media, max_bytes) for media in post.media]
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise Failed("The picture could not be read. Save it again as a PNG or JPEG.") from None


def _fit(media: Media, max_bytes: int) -> Picture:
    with Image.open(BytesIO(media.data)) as image:
        # A camera's tags can say where it stood, and Bluesky serves the bytes that it is given.
        if len(media.data) <= max_bytes and max(image.size) <= MAX_SIDE and not image.getexif():
            return Picture(media, *image.size)
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    flat = Image.new("RGB", upright.size, "white")
    flat.paste(upright, mask=upright)
    side = MAX_SIDE
    while True:
        flat.thumbnail((side, side))
        flat.save(saved := BytesIO(), "JPEG", quality=88)
        if saved.tell() <= max_bytes:
            jpeg = replace(media, data=saved.getvalue(), content_type="image/jpeg")
            return Picture(jpeg, *flat.size)
        side = max(flat.size) * 3 // 4
