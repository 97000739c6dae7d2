"""What kind of file Slack takes an upload for."""

from pathlib import PurePosixPath

_OFFICE = "application/vnd.openxmlformats-officedocument"
# A picture is known by its first bytes, so a name alone cannot make one.
_PICTURES = {
    b"\x89PNG\r\n\x1a\n": ("png", "image/png"),
    b"\xff\xd8\xff": ("jpg", "image/jpeg"),
    b"GIF87a": ("gif", "image/gif"),
    b"GIF89a": ("gif", "image/gif"),
}
_BY_EXTENSION = {
    "csv": ("csv", "text/csv"),
    "docx": ("docx", f"{_OFFICE}.wordprocessingml.document"),
    "heic": ("heic", "image/heic"),
    "html": ("html", "text/html"),
    "ics": ("ics", "text/calendar"),
    "json": ("json", "text/plain"),
    "md": ("markdown", "text/plain"),
    "mp4": ("mp4", "video/mp4"),
    "pdf": ("pdf", "application/pdf"),
    "pptx": ("pptx", f"{_OFFICE}.presentationml.presentation"),
    "svg": ("svg", "image/svg+xml"),
    "tsv": ("tsv", "text/tab-separated-values"),
    "txt": ("text", "text/plain"),
    "webp": ("webp", "image/webp"),
    "xlsx": ("xlsx", f"{_OFFICE}.spreadsheetml.sheet"),
    "zip": ("zip", "application/zip"),
}
PICTURE_TYPES = {filetype for filetype, _ in _PICTURES.values()}


def extension_of(name: str) -> str:
    return PurePosixPath(name).suffix.removeprefix(".").lower()


def type_of(name: str, content: bytes) -> tuple[str, str]:
    """The `filetype` and the `mimetype`."""
    for signature, kind in _PICTURES.items():
        if content.startswith(signature):
            return kind
    return _BY_EXTENSION.get(extension_of(name), ("binary", "application/octet-stream"))
