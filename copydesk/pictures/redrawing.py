"""Encodes a picture again: to turn it upright, or because Slack and networks refuse WebP."""

from io import BytesIO
from typing import Any

from PIL import Image, ImageCms, ImageSequence, JpegImagePlugin, PngImagePlugin

from copydesk.pictures.containers import PNG_COLOURS, png_chunks

_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
# Below this a lossless copy is small enough for any network. Above it, it is likely a photo.
_LOSSLESS_PIXELS = 1_500_000


def is_turned(orientation: int) -> bool:
    return orientation in _TURNS


def redrawn(content: bytes, orientation: int) -> bytes:
    def upright(frame: Image.Image) -> Image.Image:
        return frame.transpose(_TURNS[orientation]) if is_turned(orientation) else frame

    with Image.open(BytesIO(content)) as image:
        is_animated = getattr(image, "is_animated", False)
        kind = _kind_for(image, is_animated)
        options: dict[str, Any] = {"icc_profile": image.info.get("icc_profile")}
        if isinstance(image, JpegImagePlugin.JpegImageFile):
            options |= _same_quality(image, is_on_its_side=orientation >= 5)
        elif kind == "JPEG":
            options |= {"quality": 92, "subsampling": 0}
        elif image.format == "PNG":
            options["pnginfo"] = _colours_of(content)
        if is_animated:
            frames, durations = [], []
            for frame in ImageSequence.Iterator(image):
                drawn = upright(frame.convert("RGBA"))
                frames.append(_for_a_gif(drawn) if kind == "GIF" else drawn)
                durations.append(frame.info.get("duration", 0))
            first, *rest = frames
            options |= {"save_all": True, "append_images": rest, "duration": durations}
            options |= _playing(kind, image.info.get("loop", 0))
        else:
            first = upright(image)
        first.save(saved := BytesIO(), kind, **options)
    return saved.getvalue()


def _same_quality(image: JpegImagePlugin.JpegImageFile, *, is_on_its_side: bool) -> dict[str, Any]:
    """A higher one would only make the file larger. Each 8 × 8 table turns with the picture."""
    order = [at % 8 * 8 + at // 8 if is_on_its_side else at for at in range(64)]
    tables = [[table[at] for at in order] for _, table in sorted(image.quantization.items())]
    return {"qtables": tables, "subsampling": JpegImagePlugin.get_sampling(image)}


def _kind_for(image: Image.Image, is_animated: bool) -> str:
    if image.format != "WEBP":
        return image.format or ""
    if is_animated:
        return "GIF"
    is_small = image.width * image.height <= _LOSSLESS_PIXELS
    return "PNG" if is_small or image.has_transparency_data else "JPEG"


def _playing(kind: str, plays: int) -> dict[str, int]:
    if kind != "GIF":
        return {"loop": plays}
    # A GIF counts repeats, where the others count plays. For all of them, 0 is for ever.
    return {"disposal": 2} | ({} if plays == 1 else {"loop": max(plays - 1, 0)})


def _for_a_gif(frame: Image.Image) -> Image.Image:
    """A GIF is shown as sRGB, whatever profile it carries."""
    if profile := frame.info.get("icc_profile"):
        source = ImageCms.ImageCmsProfile(BytesIO(profile))
        ImageCms.profileToProfile(frame, source, ImageCms.createProfile("sRGB"), inPlace=True)
    return frame


def _colours_of(png: bytes) -> PngImagePlugin.PngInfo:
    colours = PngImagePlugin.PngInfo()
    for name, chunk in png_chunks(png):
        if name in PNG_COLOURS - {b"iCCP"}:
            colours.add(name, chunk[8:-4])
    return colours
