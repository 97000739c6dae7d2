"""Worked examples, which a small model gets in place of the schema's descriptions."""

import json
import math
import re
import tomllib
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cache
from importlib.resources import files
from typing import Any, get_args

from copydesk.requests import Reading
from copydesk.store import Value
from graph.prompts import prompt
from graph.reader.situation import Stage

Example = dict[str, Any]

# Each costs the embedded model about a second and a half.
_NEAREST = 4
_NO_LINES = dict.fromkeys(("situation", "exchanges", "question", "files"), "")


def kinds_in_short(stage: Stage) -> str:
    return str(load()[stage]["kinds"])


def examples_for(stage: Stage, message: str, kinds: Collection[str]) -> tuple[tuple[str, str], ...]:
    """The stage's opening, then the examples that look most like the message, the closest last."""
    weights, pool = _pool(stage)
    wanted = _pieces(message)

    def likeness(known: tuple[Example, set[str]]) -> float:
        own = known[1]
        return sum(weights[p] for p in sorted(own & wanted)) / math.sqrt(len(own))

    fitting = [known for known in pool if all(r["kind"] in kinds for r in known[0]["requests"])]
    nearest = [example for example, _ in sorted(fitting, key=likeness)[-_NEAREST:]]
    return tuple(map(_as_turns, [*load()[stage]["opening"], *nearest]))


@cache
def fields_shown() -> frozenset[tuple[str, str]]:
    """Each model's name with a field of it that some example fills in."""
    return frozenset(
        pair
        for example in all_examples()
        for pair in _filled(Reading(requests=example["requests"]))
    )


def all_examples() -> list[Example]:
    openings = [load()[stage]["opening"] for stage in get_args(Stage)]
    return [example for part in (*openings, *load()["examples"].values()) for example in part]


def _filled(value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, tuple):
        for item in value:
            yield from _filled(item)
    elif isinstance(value, Value):
        for name in value.model_fields_set:
            yield type(value).__name__, name
            yield from _filled(getattr(value, name))


def _as_turns(example: Example) -> tuple[str, str]:
    reply = json.dumps({"requests": example["requests"]}, ensure_ascii=False)
    return prompt("reader_small", **(_NO_LINES | example)).user, reply


@cache
def _pool(stage: Stage) -> tuple[dict[str, float], list[tuple[Example, set[str]]]]:
    """A piece of text that few examples share says more."""
    examples = [each for name in load()[stage]["draws_on"] for each in load()["examples"][name]]
    pool = [(example, _pieces(example["message"])) for example in examples]
    counts = Counter(piece for _, pieces in pool for piece in pieces)
    return {piece: math.log(len(pool) / count) for piece, count in counts.items()}, pool


def _pieces(text: str) -> set[str]:
    """Runs of four characters, and single ones for scripts without spaces."""
    text = " " + re.sub(r"\d+", "0", text.casefold()) + " "
    return {text[i : i + 4] for i in range(len(text) - 3)} | {c for c in text if ord(c) > 0x2FFF}


@cache
def load() -> dict[str, Any]:
    return tomllib.loads(files("graph.prompts").joinpath("reader_small.toml").read_text("utf-8"))
