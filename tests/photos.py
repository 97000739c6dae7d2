"""Pictures as cameras and editors write them."""

from io import BytesIO

from PIL import ExifTags, Image

SECRET = b"12 Secret Street"


def saved(image, kind, **options):
    image.save(file := BytesIO(), kind, **options)
    return file.getvalue()


def scene():
    """No turn or flip leaves it the same."""
    image = Image.new("RGB", (32, 16), "white")
    image.paste("black", (0, 0, 16, 8))
    return image


def tags(orientation=1):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    exif[ExifTags.Base.Artist] = SECRET.decode()
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (51.0, 30.0, 2.0)
    return exif


def photo(kind="JPEG", orientation=1, **options):
    return saved(scene(), kind, exif=tags(orientation), **options)


def animation(kind, **options):
    first, *rest = (Image.new("RGB", (8, 6), colour) for colour in ("red", "lime", "blue"))
    timing = {"duration": [100, 200, 300], "loop": 0}
    return saved(first, kind, save_all=True, append_images=rest, lossless=True, **timing, **options)
