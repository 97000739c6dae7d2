"""One JSON document on disk that is always either the old one or the new one."""

import json
import logging
import os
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


def write(path: Path, state: Json) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".new")
    with draft.open("w", encoding="utf-8") as file:
        file.write(json.dumps(state, default=vars))
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
