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
    "show series": requests.ShowSeries(),
    "show accounts": requests.ShowAccounts(),
    "show results": requests.ListPosts(only="posted", only_this_campaign=True),
    "weekly report on": requests.WeeklyReport(on=True),
    "weekly report off": requests.WeeklyReport(on=False),
    **{f"export {format}": requests.Export(format=format) for format in get_args(Format)},
}


def exact_command(text: str) -> Command | None:
    """A message that begins with a pause is one, whatever follows."""
    words = _words(text)
    return requests.Pause() if _PAUSES.match(words) else _COMMANDS.get(words)


def says_more_than_a_pause(text: str) -> bool:
    pause = _PAUSES.match(words := _words(text))
    return bool(pause and any(map(str.isalnum, words[pause.end() :])))


def _words(text: str) -> str:
    return " ".join(re.sub(r"<@[^<>]*>", " ", text).casefold().split()).strip(" .,:!*_")


def could_stop_a_post(text: str) -> bool:
    """Only its reading tells what other words ask for. An undo can bring back a hold."""
    command = exact_command(text)
    return command is None or isinstance(command, requests.Undo)


def is_a_brake(text: str) -> bool:
    return isinstance(exact_command(text), requests.Pause | requests.StopWriting)
