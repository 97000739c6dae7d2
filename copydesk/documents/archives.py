"""The containers of Office files."""

import io
import zipfile

from copydesk.documents.refusals import SEND_LESS, Unreadable, damaged

ZIP = b"PK\x03\x04"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def is_locked(content: bytes) -> bool:
    return content.startswith(OLD_OFFICE) and "EncryptedPackage".encode("utf-16-le") in content


def unpacked(content: bytes, limit: int) -> bytes:
    """An uncompressed copy, read with limits, because an archive can lie about its sizes."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(copy, "w") as target:
        members = {member.filename: member for member in source.infolist()}
        if sum(member.file_size for member in members.values()) > limit:
            raise Unreadable(f"unpacks to more than {limit // 10**6} MB", SEND_LESS)
        for name, member in members.items():
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise damaged()
            with source.open(member) as part:
                target.writestr(name, part.read(member.file_size))
    return copy.getvalue()
