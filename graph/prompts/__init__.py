"""Prompts are the text files here: fixed instructions, a `---` line, then what varies.

They are short and hold no example, because small models are slow to read and copy what they see.
"""

from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from string import Template
from typing import Self


@dataclass(frozen=True)
class Prompt:
    name: str
    system: str
    user: str

    def after(self, fault: str) -> Self:
        return replace(self, user=f"{self.user}\nYour last reply {fault}. Try again, briefly.")


def prompt(name: str, /, **values: object) -> Prompt:
    """A line is left out when any of its values is empty."""
    system, lines = _load(name)
    filled = [
        line.substitute(values)
        for line in lines
        if all(values[key] for key in line.get_identifiers())
    ]
    return Prompt(name, system, "\n".join(filled))


@cache
def _load(name: str) -> tuple[str, list[Template]]:
    system, user = files(__name__).joinpath(f"{name}.txt").read_text("utf-8").split("\n---\n")
    return system, [Template(line) for line in user.splitlines()]
