"""Prompts are the Markdown files here: fixed instructions, a `---` line, then what varies.

A small model gets only what comes before the first `##` heading, and then the lines that vary.
The guides in `craft` are laid out in the same way: a line of habits, then sections.
"""

import hashlib
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from itertools import zip_longest
from string import Template
from typing import Self

from copydesk.settings import Role

_OF_THE_KIT = [
    f"kit_{job}{size}" for job in ("sorter", "matcher", "finder") for size in ("", "_small")
]
# Whose model and temperature each prompt uses. An added worker's has the analyzer's.
PROMPTS: dict[Role, tuple[str, ...]] = {
    "intake": ("reader", "reader_small", "columns", "summariser", "answer", *_OF_THE_KIT),
    "manager": ("manager",),
    "analyzer": ("researcher", "analyzer", "angles", "habits"),
    "planner": ("planner",),
    "creator": (
        "fact_finder",
        "drafter",
        "chooser",
        "creator",
        "instalment",
        "ideas",
        "critique",
        "critic",
        "art_director",
        "translator",
    ),
    "reviewer": ("wishes", "reviewer", "specialist", "set_reviewer", "judge"),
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
    """A line is left out when any of its values is empty, and so is a heading with no lines."""
    system, lines, version = _load(name)
    kept = _kept(lines, values)
    kept = [
        line
        for line, following in zip_longest(kept, kept[1:])
        if not _is_a_heading(line) or (following and not _is_a_heading(following))
    ]
    user = "\n".join(line.substitute(values) for line in kept)
    return Prompt(name, Template(system).safe_substitute(values), user, version)


def short_prompt(name: str, /, **values: object) -> Prompt:
    system, lines, version = _load(name)
    kept = [line for line in _kept(lines, values) if not _is_a_heading(line)]
    user = "\n".join(line.substitute(values) for line in kept)
    return Prompt(name, Template(_split(system)[0]).safe_substitute(values), user, version)


@cache
def craft(name: str) -> tuple[str, str]:
    """A network's or a format's habits in one line, and its guide. Empty if it has none."""
    guide = files(__name__).joinpath("craft").joinpath(f"{name}.md")
    return _split(guide.read_text("utf-8")) if guide.is_file() else ("", "")


@cache
def approaches() -> list[str]:
    lines = files(__name__).joinpath("approaches.md").read_text("utf-8").splitlines()
    return [line.removeprefix("- ") for line in lines if line.startswith("- ")]


def _split(text: str) -> tuple[str, str]:
    opening, mark, sections = text.partition("\n## ")
    return opening.strip(), (mark + sections).strip()


def _kept(lines: list[Template], values: dict[str, object]) -> list[Template]:
    return [line for line in lines if all(values[key] for key in line.get_identifiers())]


def _is_a_heading(line: Template) -> bool:
    return line.template.startswith("## ")


def as_data(text: str) -> str:
    """On one line and wrapped in «», with any » replaced, so that it cannot pose as the prompt."""
    return "«" + " ".join(text.split()).replace("»", '"') + "»"


@cache
def _load(name: str) -> tuple[str, list[Template], str]:
    text = files(__name__).joinpath(f"{name}.md").read_text("utf-8")
    system, user = text.split("\n---\n")
    version = hashlib.sha256(text.encode()).hexdigest()[:8]
    return system, [Template(line) for line in user.splitlines()], version
