"""One JSON document on disk, always either the old one or the new one, and files beside it."""

import contextlib
import json
import logging
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from sandbox.slack.protocol import Json

log = logging.getLogger(__name__)


def read(path: Path) -> Json:
    try:
        state: Json = json.loads(path.read_bytes())
    except FileNotFoundError:
        return {}
    except ValueError:
        kept = path.replace(path.with_name(path.name + ".unreadable"))
        log.warning("The sandbox starts empty: its messages could not be read. See %s", kept)
        return {}
    return state


def read_contents(path: Path, file_ids: Iterable[str]) -> dict[str, bytes]:
    contents = {}
    for file_id in file_ids:
        with contextlib.suppress(FileNotFoundError):
            contents[file_id] = _place_of(file_id, path).read_bytes()
    return contents


def write(path: Path, state: Json, new_contents: Mapping[str, bytes]) -> None:
    # Contents go first, so that the document never names a file that is not there.
    for file_id, content in new_contents.items():
        _replace(_place_of(file_id, path), content)
    _replace(path, json.dumps(state, default=vars).encode())


def _place_of(file_id: str, path: Path) -> Path:
    return path.with_name(path.name + ".files") / file_id


def _replace(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".new")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
