"""One call about the kit. A small model gets a short prompt and worked examples."""

import json
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Any, TypeVar

from copydesk.errors import Refused
from copydesk.kit.proposals import Proposal, still_open
from copydesk.settings import CoreSettings
from copydesk.store import Store
from graph.model.client import Call, Model
from graph.model.contracts import Contract
from graph.model.failures import UnusableReply
from graph.model.schemas import schema_of
from graph.prompts import Prompt, prompt

C = TypeVar("C", bound=Contract)

_MAX_TOKENS = 6000
_SMALL_MAX_TOKENS = 400
# Small models repeat themselves until they are cut off.
_SMALL_MOST_ITEMS = 12


@dataclass(frozen=True)
class Asker:
    model: Model
    settings: CoreSettings
    store: Store
    proposal: Proposal

    @property
    def is_small(self) -> bool:
        return self.settings.has_a_small_model

    async def ask(
        self, name: str, contract: type[C], has_faults: Callable[[C], bool], **lines: str
    ) -> C:
        """A reply with false quotations is asked for once more. The caller drops what remains."""
        if not await still_open(self.store, self.proposal.id):
            raise Refused("That was cancelled.")
        tries = 0

        def check(reply: C) -> None:
            nonlocal tries
            if (tries := tries + 1) == 1 and has_faults(reply):
                raise UnusableReply(
                    "had a number or a quotation that is not in what you were given"
                )

        call = Call(self.proposal.thread, prompt(name, **lines), _MAX_TOKENS)
        if self.is_small:
            call = Call(
                self.proposal.thread,
                small_prompt(name, lines),
                _SMALL_MAX_TOKENS,
                schema=_small_schema(contract),
                is_strict=False,
                temperature=0,
            )
        return await self.model.ask(call, contract, check)


def as_lines(text: str) -> str:
    """Like `as_data`, but a document's lines and gaps are part of its meaning."""
    return text and "«" + text.replace("»", '"').replace("«", '"') + "»"


def small_prompt(name: str, lines: dict[str, str]) -> Prompt:
    shown = [
        (
            prompt(f"{name}_small", **(dict.fromkeys(lines, "") | example["given"])).user,
            json.dumps(example["reply"], ensure_ascii=False),
        )
        for example in worked_examples()[name]
    ]
    return replace(prompt(f"{name}_small", **lines), examples=tuple(shown))


@cache
def worked_examples() -> dict[str, Any]:
    return tomllib.loads(files("graph.prompts").joinpath("kit_small.toml").read_text("utf-8"))


def _small_schema(contract: type[Contract]) -> dict[str, Any]:
    schema = schema_of(contract, strict=False)
    for shape in schema["properties"].values():
        shape["maxItems"] = _SMALL_MOST_ITEMS
    # Asked for facts first, it runs on and lists “never say cheap” among them.
    schema["properties"] = dict(
        sorted(schema["properties"].items(), key=lambda p: p[0] != "banned")
    )
    return schema
