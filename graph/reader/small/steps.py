"""The prompts and schemas of a small model's steps, made from `reader_small.toml`."""

import json
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from pydantic import ValidationError, create_model

from copydesk.requests import KINDS, Request
from graph.model.contracts import Contract
from graph.model.failures import UnusableReply
from graph.model.schemas import schema_of
from graph.prompts import Prompt
from graph.reader.small import forms
from graph.reader.small.forms import Form
from graph.reader.small.timing import Fields

_KINDS = {kind.model_fields["kind"].default: kind for kind in KINDS}
_LINES = {
    "posts": "Posts:\n",
    "earlier": "Earlier message: ",
    "unanswered": "Earlier message: ",
    "question": "You asked: ",
    "files": "Attached: ",
    "message": "Message: ",
}
_SHOWN_AS_TURNS = 4
# The label of a message that must be split before it is read.
SEVERAL = "both"


@dataclass(frozen=True)
class Label:
    """One thing that a message can ask for."""

    means: str
    # The request's kind, and any fields that the label settles.
    gives: Fields
    forms: tuple[str, ...] = ()
    # What it does to posts, for a form that several labels share.
    verb: str = ""
    # Its kind if the form says that it never ends. As a label, that drew every repeating brief.
    if_endless: str = ""

    def request(self, fields: Fields) -> Request:
        is_endless = self.if_endless and fields.get("never_ends")
        gives = {"kind": self.if_endless} if is_endless else self.gives
        kind = _KINDS[gives["kind"]]
        its_own = {name: value for name, value in fields.items() if name in kind.model_fields}
        try:
            request: Request = kind.model_validate(its_own | gives)
        except ValidationError as error:
            raise UnusableReply(f"had no valid {error.errors()[0]['loc'][0]}") from error
        return request


@cache
def load() -> dict[str, Any]:
    return tomllib.loads(files("graph.prompts").joinpath("reader_small.toml").read_text("utf-8"))


@cache
def labels() -> dict[str, Label]:
    return {name: Label(**about) for name, about in load()["labels"].items()}


class Labelling(Contract):
    label: str


def has_a_second_look(label: str) -> bool:
    return label in load()["sorting"]


def _labels_at(stage: str) -> tuple[str, ...]:
    examples = load()["sorting"][stage]["examples"]
    shown = {answer for _, answer in examples}
    return tuple(name for name in labels() if name in shown)


@cache
def labelling(stage: str, *, is_a_part: bool) -> type[Labelling]:
    one: Any = Literal[tuple(n for n in _labels_at(stage) if not (is_a_part and n == SEVERAL))]
    return create_model("Labels", __base__=Labelling, label=(one, ...))


def sorting_prompt(stage: str, lines: dict[str, str]) -> Prompt:
    step = load()["sorting"][stage]
    examples = [(_given(_values(message)), answer) for message, answer in step["examples"]]
    system = [
        f"{load()['sorting']['task']} {step['task']}\n\nLabels:",
        *(f"{name}: {labels()[name].means}" for name in _labels_at(stage)),
        # In one turn, since each turn's own marks cost as much as an example.
        *(f"\n{given}\nLabel: {answer}" for given, answer in examples[:-_SHOWN_AS_TURNS]),
    ]
    shown = {name: lines[name] for name in ("earlier", "question", "files", "message")}
    turns = tuple(
        (given, json.dumps({"label": answer})) for given, answer in examples[-_SHOWN_AS_TURNS:]
    )
    return Prompt("reader_small", "\n".join(system), _given(shown), examples=turns)


def form_prompt(name: str, lines: dict[str, str]) -> Prompt:
    step = load()["forms"][name]

    def given(values: dict[str, str]) -> str:
        ask = step.get("ask", "").format(verb=values.get("verb", ""))
        return f"{_given(values)}\n{ask}".strip()

    examples = tuple(
        (given(_values(m)), json.dumps(a, ensure_ascii=False)) for m, a in step["examples"]
    )
    shown = {key: lines[key] for key in (*step.get("sees", ()), "message")}
    return Prompt("reader_small", step["task"], given(shown), examples=examples)


def _values(message: str | dict[str, str]) -> dict[str, str]:
    return {"message": message} if isinstance(message, str) else message


def _given(values: dict[str, str]) -> str:
    return "\n".join(label + values[name] for name, label in _LINES.items() if values.get(name))


@cache
def form(name: str) -> tuple[Any, dict[str, Any]]:
    """A small model never sees the schema. A field that no example shows, it fills with junk."""
    step = load()["forms"][name]
    replies = [reply for _, reply in step["examples"]]
    shown = {field for reply in replies for field in reply}
    if "form" in step:
        contract = getattr(forms, step["form"])
    else:
        own = _KINDS[step["kind"]].model_fields
        fields: dict[str, Any] = {n: (f.annotation, f) for n, f in own.items() if n in shown}
        contract = create_model(name, __base__=Form, **fields)
    schema = schema_of(contract, strict=False)
    schema["properties"] = {n: part for n, part in schema["properties"].items() if n in shown}
    schema["required"] = [n for n in schema["properties"] if all(n in reply for reply in replies)]
    for part in schema.get("$defs", {}).values() if "form" in step else ():
        part["required"] = list(part["properties"])
    return contract, schema
