"""A request's parameters, and how each is dropped or changed when a server refuses it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from copydesk.settings import CoreSettings
from graph.model.calls import Call, Format
from graph.model.providers import Provider
from graph.model.schemas import without_bounds

# A model's thought counts against its cap on output. Only what it uses is paid for.
ROOM_TO_THINK = 16_000
# Until a model is seen to think. One that loops goes on until it is cut off.
SOME_ROOM = 4000

_ABOUT_THE_CAP = r"max_(?:output_|completion_|new_)?tokens|output ?tokens|maximum context length"
_ABOUT_EFFORT = r"reasoning[_.]effort|support thinking|thinking[_ ](?:level|budget)"


@dataclass(frozen=True)
class Terms:
    """The parameters that one model has not refused so far."""

    most_room: int = ROOM_TO_THINK
    cap_name: str = "max_tokens"
    takes_temperature: bool = True
    takes_effort: bool = True
    thinks_with_tools: bool = True
    takes_encrypted_thought: bool = True

    @property
    def given_up(self) -> Iterator[str]:
        if not self.takes_temperature:
            yield "takes no temperature"
        if not self.takes_effort:
            yield "does not take that reasoning effort, so it uses its own"
        elif not self.thinks_with_tools:
            yield "takes tools here only with its reasoning off"


@dataclass(frozen=True)
class Request:
    call: Call
    form: Format
    settings: CoreSettings
    provider: Provider
    terms: Terms
    has_thought_before: bool

    @property
    def room(self) -> int:
        if self.provider.thinks or self.has_thought_before:
            return self.terms.most_room
        return 0 if self.settings.has_a_small_model else min(SOME_ROOM, self.terms.most_room)

    @property
    def effort(self) -> str | None:
        if not self.terms.takes_effort:
            return None
        if self.call.tools and not self.terms.thinks_with_tools:
            return "none"
        return self.settings.effort_for(self.call.prompt.role)

    @property
    def temperature(self) -> float | None:
        chosen = self.settings.copydesk_role_temperatures
        heat = chosen.get(self.call.prompt.role, self.call.temperature)
        return heat if self.terms.takes_temperature else None

    @property
    def spells_out_the_schema(self) -> bool:
        # A small model has no room for it, and its prompts name the fields.
        is_seen = self.provider.shows_the_schema or self.settings.has_a_small_model
        return bool(self.call.schema) and not (self.form == "json_schema" and is_seen)

    def body(self) -> dict[str, Any]:
        """Sent as extra_body: the SDK's own parser raises on the replies that we mean to repair."""
        body = self._for_responses() if self.provider.uses_responses else self._for_completions()
        return body if self.temperature is None else body | {"temperature": self.temperature}

    def after(self, complaint: str) -> "Request | None":
        """The same request without what the server complains of, if it can do without."""
        terms, complaint = self.terms, complaint.lower()
        if re.search(_ABOUT_EFFORT, complaint):
            if self.call.tools and terms.thinks_with_tools and not self.provider.uses_responses:
                terms = replace(terms, thinks_with_tools=False)
            elif self.effort:
                terms = replace(terms, takes_effort=False)
        elif "temperature" in complaint and self.temperature is not None:
            terms = replace(terms, takes_temperature=False)
        elif "encrypted content is not supported" in complaint:
            terms = replace(terms, takes_encrypted_thought=False)
        elif "use 'max_completion_tokens'" in complaint:
            terms = replace(terms, cap_name="max_completion_tokens")
        elif re.search(_ABOUT_THE_CAP, complaint) and self.room:
            terms = replace(terms, most_room=SOME_ROOM if self.room > SOME_ROOM else 0)
        return None if terms == self.terms else replace(self, terms=terms)

    def _for_responses(self) -> dict[str, Any]:
        body: dict[str, Any] = {"max_output_tokens": self.call.max_tokens + self.room}
        # Nothing is stored there, so the thought must come back with the tools' results.
        if self.call.tools and self.terms.takes_encrypted_thought:
            body["include"] = ["reasoning.encrypted_content"]
        if self.call.schema and self.form != "prompt only":
            body["text"] = {"format": {"type": self.form, **self._schema()}}
        if self.effort:
            body["reasoning"] = {"effort": self.effort}
        return body

    def _for_completions(self) -> dict[str, Any]:
        body: dict[str, Any] = {self.terms.cap_name: self.call.max_tokens + self.room}
        if self.call.schema and self.form != "prompt only":
            described = {"json_schema": self._schema()} if self.form == "json_schema" else {}
            body["response_format"] = {"type": self.form, **described}
        if self.provider.name == "openrouter":
            # Otherwise it may choose a route that ignores the schema or the tools.
            if self.call.tools or "response_format" in body:
                body["provider"] = {"require_parameters": True}
            if self.effort:
                body["reasoning"] = {"effort": self.effort}
        elif self.provider.name == "deepseek" and self.effort == "none":
            body["thinking"] = {"type": "disabled"}
        elif self.effort:
            body["reasoning_effort"] = self.effort
        return body

    def _schema(self) -> dict[str, Any]:
        if not (schema := self.call.schema) or self.form != "json_schema":
            return {}
        shown = schema if self.provider.takes_bounds else without_bounds(schema)
        return {"name": schema["title"], "strict": self.call.is_strict, "schema": shown}
