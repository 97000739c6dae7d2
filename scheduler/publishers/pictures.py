"""Pictures, made small enough for a network."""

import asyncio
from dataclasses import replace
from io import BytesIO
from typing import NamedTuple

from PIL import Image

from copydesk.errors import Refused
from copydesk.networks import NETWORKS
from copydesk.pictures import cleaned, measured, picture_kind
from scheduler.publishers.contract import Failed, Media, Outgoing

MAX_SIDE = 4000
MIN_SIDE = 200


class Picture(NamedTuple):
    media: Media
    width: int
    height: int


async def fitted(post: Outgoing, max_bytes: int) -> list[Picture]:
    if len(post.media) > (most := NETWORKS[post.network].max_pictures):
        raise Failed(f"A post on this network can have at most {most} pictures.")
    return [await _fitted(media, max_bytes) for media in post.media]


async def thumbnail(picture: bytes, max_bytes: int) -> Media:
    """Of a picture from the web, whose stated type cannot be trusted."""
    media = (await _fitted(Media(picture, "", "", ""), max_bytes)).media
    kind = str(picture_kind(media.data)).replace("jpg", "jpeg")
    return replace(media, content_type=f"image/{kind}")


async def _fitted(media: Media, max_bytes: int) -> Picture:
    try:
        return await asyncio.to_thread(_fit, media, max_bytes)
    except Refused as refusal:
        raise Failed(str(refusal)) from None
    except (OSError, ValueError, SyntaxError):
        raise Failed("The picture could not be read. Save it again as a PNG or JPEG.") from None


def _fit(media: Media, max_bytes: int) -> Picture:
    media = replace(media, data=cleaned(media.data))
    parts = measured(media.data)
    is_light = len(media.data) <= max_bytes
    if is_light and max(parts.width, parts.height) <= MAX_SIDE:
        return Picture(media, parts.width, parts.height)
    if parts.frames > 1:
        raise Failed(
            f"The animation is over this network's {max_bytes // 10**6} MB or {MAX_SIDE:,} pixels, "
            "and would go as a still picture."
        )
    with Image.open(BytesIO(media.data)) as image:
        # A grey or CMYK picture's profile does not describe its RGB copy.
        profile = image.info.get("icc_profile") if image.mode in ("RGB", "RGBA", "P") else None
        small = image if image.mode == "RGB" else image.convert("RGBA")
        small.thumbnail((MAX_SIDE, MAX_SIDE))
        flat = Image.new("RGB", small.size, "white")
        flat.paste(small, mask=small if small.mode == "RGBA" else None)
    while True:
        flat.save(saved := BytesIO(), "JPEG", quality=88, icc_profile=profile)
        if saved.tell() <= max_bytes:
            jpeg = replace(media, data=saved.getvalue(), content_type="image/jpeg")
            return Picture(jpeg, *flat.size)
        if (side := max(flat.size) * 3 // 4) < MIN_SIDE:
            raise Failed("The picture's colour profile is too large. Save it again as sRGB.")
        flat.thumbnail((side, side))
