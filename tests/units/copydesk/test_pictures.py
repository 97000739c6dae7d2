"""What is taken out of a picture, and what is kept."""

import random
import struct
import zlib
from contextlib import suppress
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageFilter, ImageOps, ImageSequence, PngImagePlugin

from copydesk.errors import Refused
from copydesk.pictures import cleaned, picture_kind
from copydesk.pictures.in_a_process import cleaned_in_a_process
from tests.photos import SECRET, animation, photo, saved, scene, tags

PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def opened(content):
    return Image.open(BytesIO(content))


def frames_of(content):
    return [
        (frame.convert("RGBA").getpixel((0, 0)), frame.info["duration"])
        for frame in ImageSequence.Iterator(opened(content))
    ]


def chunk(name, body):
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_loses_its_tags_and_keeps_its_look(kind, orientation):
    before = photo(kind, orientation, icc_profile=PROFILE, xmp=SECRET, comment=SECRET) + SECRET
    after = cleaned(before)
    image, upright = opened(after), ImageOps.exif_transpose(opened(before))
    assert SECRET not in after
    assert (dict(image.getexif()), image.info["icc_profile"]) == ({}, PROFILE)
    assert (image.format, image.size) == (kind.replace("WEBP", "PNG"), upright.size)
    assert max(abs(a - b) for a, b in zip(image.tobytes(), upright.tobytes(), strict=True)) < 40
    assert cleaned(after) == after


@pytest.mark.parametrize(
    ("kind", "mode", "options"),
    [
        ("JPEG", "RGB", {"progressive": True}),
        ("JPEG", "RGB", {"restart_marker_blocks": 1, "icc_profile": PROFILE}),
        ("JPEG", "CMYK", {}),
        ("PNG", "P", {"transparency": 0}),
        ("PNG", "RGBA", {}),
        ("GIF", "P", {}),
    ],
)
def test_only_metadata_is_touched(kind, mode, options):
    image = scene().convert(mode)
    clean = saved(image, kind, **options)
    assert cleaned(clean) == clean
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Author", SECRET.decode(), zip=True)
    tagged = saved(image, kind, **options, exif=tags(), comment=SECRET, pnginfo=notes)
    assert opened(cleaned(tagged)).tobytes() == opened(clean).tobytes()
    assert len(cleaned(tagged)) == len(clean) < len(tagged)


@pytest.mark.parametrize("quality", [60, 85])
@pytest.mark.parametrize("mode", ["RGB", "L", "CMYK"])
def test_a_photo_that_is_turned_upright_does_not_grow(mode, quality):
    grain = Image.frombytes("RGB", (403, 302), random.Random(0).randbytes(403 * 302 * 3))
    image = grain.filter(ImageFilter.GaussianBlur(0.8)).convert(mode)
    before = saved(image, "JPEG", quality=quality, exif=tags(6))
    assert len(cleaned(before)) < 1.1 * len(before)


def test_a_second_picture_inside_a_photo_is_dropped():
    both = saved(scene(), "MPO", save_all=True, append_images=[scene()], exif=tags())
    assert opened(both).format == "MPO"
    assert (opened(cleaned(both)).format, SECRET in cleaned(both)) == ("JPEG", False)


@pytest.mark.parametrize(
    ("kind", "becomes", "orientation"),
    [("GIF", "gif", 1), ("PNG", "png", 1), ("PNG", "png", 6), ("WEBP", "gif", 1)],
)
def test_an_animation_keeps_its_frames_and_timing(kind, becomes, orientation):
    before = animation(kind, comment=SECRET, exif=tags(orientation))
    after = cleaned(before)
    assert (picture_kind(after), SECRET in after) == (becomes, False)
    assert frames_of(after) == frames_of(before)
    assert opened(after).info["loop"] == 0


def test_a_webp_keeps_its_transparency_and_a_large_photo_stays_light():
    clear = saved(Image.new("RGBA", (1300, 1300), (9, 9, 9, 0)), "WEBP")
    assert opened(cleaned(clear)).getpixel((0, 0))[3] == 0
    assert picture_kind(cleaned(saved(Image.new("RGB", (1300, 1300)), "WEBP"))) == "jpg"


def claiming(kind, side):
    """A tiny file whose header alone says that it is large, so decoding it would fail."""
    small = bytearray(saved(scene(), kind, lossless=True))
    if kind == "PNG":
        small[8:33] = chunk(b"IHDR", struct.pack(">II", side, side) + small[24:29])
    elif kind == "JPEG":
        struct.pack_into(">HH", small, small.index(b"\xff\xc0") + 5, side, side)
    elif kind == "GIF":  # A frame can be larger than its canvas.
        struct.pack_into("<HH", small, small.index(b",\0\0\0\0 \0") + 5, side, side)
    else:
        struct.pack_into("<I", small, 21, side - 1 | side - 1 << 14)
    return bytes(small)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP"])
def test_too_many_pixels_are_refused_from_the_header(kind):
    with pytest.raises(Refused, match=r"a\.img is 13,000 × 13,000 pixels, over my limit"):
        cleaned(claiming(kind, 13_000), "a.img")


@pytest.mark.parametrize(("side", "frames"), [(1, 1001), (4000, 20)])
def test_too_many_frames_are_refused(side, frames):
    frame = b",\0\0\0\0\1\0\1\0\0\2\2D\1\0"
    gif = b"GIF89a" + struct.pack("<HH", side, side) + b"\x80\0\0" + bytes(6) + frame * frames
    with pytest.raises(Refused, match=f"has {frames:,} frames"):
        cleaned(gif + b";")


SAMPLES = [photo("JPEG", 6), photo("PNG", 3), photo("WEBP"), animation("GIF"), animation("WEBP")]


@pytest.mark.parametrize("content", SAMPLES, ids=picture_kind)
def test_a_picture_that_is_cut_short_is_refused(content):
    with pytest.raises(Refused, match="damaged"):
        cleaned(content[:-5] if content[:3] == b"GIF" else content[:-30])


@given(st.sampled_from(range(len(SAMPLES))), st.integers(0, 10**6))
def test_a_damaged_picture_is_refused_or_comes_out_clean(sample, seed):
    damaged, chance = bytearray(SAMPLES[sample]), random.Random(seed)
    for _ in range(3):
        damaged[chance.randrange(len(damaged))] = chance.randrange(256)
    after = None
    with suppress(Refused):
        after = cleaned(bytes(damaged))
    assert after is None or cleaned(after) == after


async def test_a_webp_is_cleaned_or_refused_in_its_own_process_as_it_would_be_here():
    webp = photo("WEBP", 6)
    assert await cleaned_in_a_process(webp, "a.webp") == cleaned(webp)
    with pytest.raises(Refused, match=r"^图\.webp is damaged, so I cannot read it\."):
        await cleaned_in_a_process(webp[:60], "图.webp")
