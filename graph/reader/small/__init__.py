"""Reads a message on a small model, in short steps: what it asks for, then a form for each.

A small model cannot hold the whole schema. Every step has a fixed opening of worked examples, which
its engine caches, and the steps end in the same typed requests as a strong model's one reply.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from copydesk.requests import Request
from graph.model.client import Call, Model
from graph.model.contracts import Contract
from graph.prompts import Prompt
from graph.reader.situation import Situation
from graph.reader.small import steps
from graph.reader.small.forms import Form
from graph.reader.small.timing import Fields, TimeWords

C = TypeVar("C", bound=Contract)

_MAX_TOKENS = 160
_MOST_PARTS = 4


@dataclass(frozen=True)
class SmallReader:
    model: Model
    call_for: Callable[[Prompt, int], Call]
    situation: Situation
    lines: dict[str, str]
    # Raises if a request quotes what its author did not say.
    check: Callable[[Request], None]

    async def read(self) -> list[Request]:
        label = await self._label(is_a_part=False)
        if label != steps.SEVERAL:
            return [await self._request(steps.labels()[label])]
        split = await self._ask(steps.form_prompt("parts", self.lines), *steps.form("parts"))
        requests = []
        for part in list(dict.fromkeys(split.parts))[:_MOST_PARTS] or [self.lines["message"]]:
            alone = replace(self, lines=self.lines | {"message": part, "earlier": ""})
            label = await alone._label(is_a_part=True)
            requests.append(await alone._request(steps.labels()[label]))
        return requests

    async def _label(self, *, is_a_part: bool) -> str:
        label = await self._sorted(self.situation.stage, is_a_part)
        return await self._sorted(label, is_a_part) if steps.has_a_second_look(label) else label

    async def _sorted(self, stage: str, is_a_part: bool) -> str:
        reply = steps.labelling(stage, is_a_part=is_a_part)
        return (await self._ask(steps.sorting_prompt(stage, self.lines), reply)).label

    async def _request(self, label: steps.Label) -> Request:
        fields: Fields = {}
        for name in label.forms:
            prompt = steps.form_prompt(name, self.lines | {"verb": label.verb})
            form: Form = await self._ask(prompt, *steps.form(name))
            times = defaultdict[str, TimeWords](TimeWords)
            for words in dict.fromkeys(filter(None, form.phrases)):
                prompt = steps.form_prompt("time", {"message": words})
                times[words] = await self._ask(prompt, *steps.form("time"))
                times[words].words = words
            fields |= form.fields(self.situation, times)
        self.check(request := label.request(fields))
        return request

    async def _ask(self, prompt: Prompt, reply: type[C], schema: dict[str, Any] | None = None) -> C:
        call = self.call_for(prompt, _MAX_TOKENS)
        call = replace(call, schema=schema, is_strict=False, temperature=0)
        return await self.model.ask(call, reply)
