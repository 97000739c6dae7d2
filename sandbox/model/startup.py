"""What the server's process tells its parent while it starts: one line of JSON per event."""

import re
from pathlib import PurePath
from typing import Any, Literal, Protocol

Event = Literal["needs_download", "downloading", "loading", "ready", "unavailable"]


class Report(Protocol):
    def __call__(self, event: Event, **details: Any) -> None: ...


class ModelUnavailable(Exception):
    """The model cannot run here. The reason is a clause that can follow a colon."""

    @property
    def reason(self) -> str:
        return str(self)


class NeedsDownload(Exception):
    def __init__(self, size: int, folder: str) -> None:
        self.size = size
        self.folder = folder


def label_for(source: str) -> str:
    name = PurePath(source).name or source
    return re.sub(r"-instruct$", "", name, flags=re.IGNORECASE).replace("-", " ")


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")[:200] or type(error).__name__
