"""Puts a streamed reply together, with the reasoning that ChatOpenAI would drop.

Gemini, DeepSeek and OpenRouter refuse a tool's result unless that reasoning comes back with it.
"""

from collections.abc import Callable
from typing import Any

from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk
from langchain_openai import ChatOpenAI
from pydantic import Field

Json = dict[str, Any]

_THOUGHT_FIELDS = ("reasoning_content", "reasoning")
_ENDINGS = ("length", "refusal", "content_filter")
# How OpenRouter and DeepSeek end a reply that they could not finish.
_BROKEN_ENDINGS = ("error", "insufficient_system_resource")


class Chat(ChatOpenAI):
    on_delta: Callable[[Json], None] = Field(lambda _: None, exclude=True, repr=False)

    def _convert_chunk_to_generation_chunk(
        self, chunk: Json, default_chunk_class: type, base_generation_info: Json | None
    ) -> ChatGenerationChunk | None:
        for choice in (chunk.get("choices") or [])[:1]:
            choice["delta"] = choice.get("delta") or {}
            self.on_delta(choice["delta"])
        return super()._convert_chunk_to_generation_chunk(
            chunk, default_chunk_class, base_generation_info
        )

    def _get_request_payload(
        self, input_: LanguageModelInput, *, stop: list[str] | None = None, **kwargs: Any
    ) -> Json:
        payload: Json = super()._get_request_payload(input_, stop=stop, **kwargs)
        messages = self._convert_input(input_).to_messages()
        for message, sent in zip(messages, payload.get("messages", ()), strict=False):
            sent |= message.additional_kwargs.get("thought", {})
            for position, signature in message.additional_kwargs.get("signatures", {}).items():
                sent["tool_calls"][position]["extra_content"] = signature
        return payload


class Arriving:
    """A reply so far."""

    def __init__(self, *, keeps_the_turn: bool) -> None:
        self.text = self.finish = ""
        self.tokens = self.prompt_tokens = 0
        self.has_thought = False
        self._keeps_the_turn = keeps_the_turn
        self._chunks: list[AIMessageChunk] = []
        self._thought: Json = {}
        self._signatures: dict[int, Json] = {}
        self._ids: list[str | None] = []
        self._positions: dict[int | None, int] = {}
        self._asides: set[int] = set()

    def add(self, chunk: AIMessageChunk) -> bool:
        """Whether the text grew."""
        self.text += (more := self._words_in(chunk))
        if self._keeps_the_turn:
            self._chunks.append(chunk)
        if given := chunk.response_metadata.get("finish_reason"):
            said = (chunk.response_metadata.get("normalized_finish_reason") or "", given)
            known = next((end for end in _ENDINGS if any(s.startswith(end) for s in said)), given)
            self.finish = "" if given in _BROKEN_ENDINGS else known
        if usage := chunk.usage_metadata:
            self.tokens, self.prompt_tokens = usage["total_tokens"], usage["input_tokens"]
            self.has_thought |= bool(usage.get("output_token_details", {}).get("reasoning"))
        return bool(more)

    def add_delta(self, delta: Json) -> None:
        """Sees each piece of a chat completion before ChatOpenAI does."""
        for name in _THOUGHT_FIELDS:
            if isinstance(more := delta.get(name), str):
                self._thought[name] = self._thought.get(name, "") + more
                self.has_thought |= bool(more.strip())
        for detail in delta.get("reasoning_details") or ():
            _add_detail(self._thought.setdefault("reasoning_details", []), detail)
        for piece in delta.get("tool_calls") or ():
            piece["function"] = piece.get("function") or {}
            piece["index"] = self._position_of(piece)
            if piece.get("extra_content"):
                self._signatures[piece["index"]] = piece["extra_content"]

    def whole(self) -> AIMessageChunk:
        return AIMessageChunk(content="") + self._chunks

    def turn(self, whole: AIMessageChunk) -> AIMessage:
        """Without its calls, which the tool loop repairs first."""
        kept = {"thought": self._thought, "signatures": self._signatures}
        return AIMessage(whole.content, additional_kwargs=kept)

    def _position_of(self, piece: Json) -> int:
        """Gemini leaves out a call's index, or gives every call the same one."""
        index, id = piece.get("index"), piece.get("id")
        if id:
            is_new = id not in self._ids
        else:
            is_new = (
                piece["function"].get("name") if index is None else index not in self._positions
            )
        if is_new or not self._ids:
            self._positions[index] = len(self._ids)
            self._ids.append(id)
        return self._ids.index(id) if id else self._positions.get(index, len(self._ids) - 1)

    def _words_in(self, chunk: AIMessageChunk) -> str:
        """The Responses API may say what it is about to do, in a message before the answer."""
        blocks = [block for block in chunk.content if isinstance(block, dict)]
        self._asides |= {block["index"] for block in blocks if block.get("phase") == "commentary"}
        return "" if any(block.get("index") in self._asides for block in blocks) else chunk.text


def _add_detail(details: list[Json], piece: Json) -> None:
    """OpenRouter streams a block of thought in pieces, and its signature covers the whole."""
    field = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(piece.get("type", ""))
    if field and details and all(details[-1].get(k) == piece.get(k) for k in ("type", "index")):
        words = (details[-1].get(field) or "") + (piece.get(field) or "")
        details[-1] |= {key: value for key, value in piece.items() if value} | {field: words}
    else:
        details.append(dict(piece))
