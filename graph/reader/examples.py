"""What a small model gets in place of the schema's descriptions, for each stage of a thread."""

import json
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from graph.prompts import prompt
from graph.reader.situation import Stage


def kinds_in_short(stage: Stage) -> str:
    return str(_load()[stage]["kinds"]).strip()


@cache
def examples_for(stage: Stage) -> tuple[tuple[str, str], ...]:
    part = _load()[stage]
    usual = {"situation": part["situation"], "exchanges": "", "question": "", "files": ""}
    return tuple(
        (
            prompt("reader_small", **(usual | example)).user,
            json.dumps({"requests": example["requests"]}, ensure_ascii=False),
        )
        for example in part["examples"]
    )


@cache
def _load() -> dict[str, Any]:
    return tomllib.loads(files("graph.prompts").joinpath("reader_small.toml").read_text("utf-8"))
