"""The files of one message or form, once they are read."""

from dataclasses import dataclass, field

from copydesk.posts.post import Picture


@dataclass
class Attached:
    # Names with their text.
    documents: list[tuple[str, str]] = field(default_factory=list)
    # Until it is described, each has its name for alt text.
    pictures: list[Picture] = field(default_factory=list)
    # By name: all that are not pictures, and those of them that look like calendars of posts.
    files: dict[str, bytes] = field(default_factory=dict)
    tables: dict[str, bytes] = field(default_factory=dict)
    # Why a file could not be read as a document, which does not matter if it is imported.
    unread: dict[str, str] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)
