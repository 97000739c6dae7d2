"""Prompts are the Markdown files here: fixed instructions, a `---` line, then what varies."""

import hashlib
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from string import Template
from typing import Self

from copydesk.settings import Role

_OF_THE_KIT = [
    f"kit_{job}{size}" for job in ("sorter", "matcher", "finder") for size in ("", "_small")
]
# Whose model and temperature each prompt uses. An added worker's has the analyzer's.
PROMPTS: dict[Role, tuple[str, ...]] = {
    "intake": ("reader", "reader_small", "summariser", "answer", *_OF_THE_KIT),
    "manager": ("manager",),
    "analyzer": ("splitter", "researcher", "analyzer"),
    "planner": ("planner",),
    "creator": ("fact_finder", "creator", "critic", "art_director", "translator"),
    "reviewer": ("reviewer", "specialist", "set_reviewer", "judge"),
    "verifier": ("verifier",),
}


@dataclass(frozen=True)
class Prompt:
    name: str
    system: str
    user: str
    # A hash of its file.
    version: str = ""
    # Worked examples, each what is given and its reply.
    examples: tuple[tuple[str, str], ...] = ()

    @property
    def role(self) -> Role:
        return next((role for role, names in PROMPTS.items() if self.name in names), "analyzer")

    def after(self, fault: str) -> Self:
        return replace(self, user=f"{self.user}\nYour last reply {fault}. Try again, briefly.")


def prompt(name: str, /, **values: object) -> Prompt:
    """A line is left out when any of its values is empty."""
    system, lines, version = _load(name)
    filled = [
        line.substitute(values)
        for line in lines
        if all(values[key] for key in line.get_identifiers())
    ]
    return Prompt(name, Template(system).safe_substitute(values), "\n".join(filled), version)


def as_data(text: str) -> str:
    """On one line and between marks that it cannot hold, so that it cannot pose as the prompt."""
    return "«" + " ".join(text.split()).replace("»", '"') + "»"


@cache
def _load(name: str) -> tuple[str, list[Template], str]:
    text = files(__name__).joinpath(f"{name}.md").read_text("utf-8")
    system, user = text.split("\n---\n")
    version = hashlib.sha256(text.encode()).hexdigest()[:8]
    return system, [Template(line) for line in user.splitlines()], version
