"""The few commands that need no model. Each is matched against the whole message."""

import re
from typing import Literal, get_args

from copydesk import requests
from scheduler.files.export import Format

Command = requests.Request | Literal["resume", "help"]

_PAUSES = re.compile(r"(?:pause everything|stop everything|stop all posts)\b")
_COMMANDS: dict[str, Command] = {
    "stop": requests.StopWriting(),
    "resume": "resume",
    "undo": requests.Undo(),
    "help": "help",
    "show the brand kit": requests.ShowKit(),
    "show accounts": requests.ShowAccounts(),
    "show results": requests.ListPosts(only="posted", only_this_campaign=True),
    **{f"export {format}": requests.Export(format=format) for format in get_args(Format)},
}


def exact_command(text: str) -> Command | None:
    """A message that begins with a pause is one, whatever follows."""
    words = " ".join(re.sub(r"<@[^<>]*>", " ", text).casefold().split()).strip(" .,:!*_")
    return requests.Pause() if _PAUSES.match(words) else _COMMANDS.get(words)


def is_a_brake(text: str) -> bool:
    return isinstance(exact_command(text), requests.Pause | requests.StopWriting)
