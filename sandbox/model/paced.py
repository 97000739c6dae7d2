"""A back end that plays out a ready-made reply as a model would."""

import asyncio
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sandbox.model.chat import CallPiece, ChatRequest, Finished, Generation, Piece, ToolCall

# About four characters a token in English and one in Chinese, as with real tokenizers.
_TOKEN = re.compile(r" ?[A-Za-z0-9]{1,6}| ?[!-/:-@\[-`{-~]{1,3}|.", re.DOTALL)


def split_tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)


def split_reply(reply: str | Sequence[ToolCall]) -> list[Piece | CallPiece]:
    if isinstance(reply, str):
        return [Piece(token) for token in split_tokens(reply)]
    return [
        CallPiece(index, call.name, token)
        for index, call in enumerate(reply)
        for token in ("", *split_tokens(call.arguments))  # OpenAI sends the name alone first
    ]


def prompt_tokens(request: ChatRequest) -> int:
    return sum(len(split_tokens(message["content"])) for message in request.messages)


@dataclass(frozen=True)
class PacedBackend:
    write: Callable[[ChatRequest], str | list[ToolCall]]
    first_token_seconds: float = 0.0
    tokens_per_second: float | None = None

    async def generate(self, request: ChatRequest) -> Generation:
        clock = asyncio.get_running_loop().time
        first_due = clock() + self.first_token_seconds
        gap = 1 / self.tokens_per_second if self.tokens_per_second else 0
        reply = self.write(request)
        tokens = split_reply(reply)
        sent = tokens[: request.max_tokens]
        for position, token in enumerate(sent):
            # Each token has its own due time, so that late wake-ups do not add up.
            await asyncio.sleep(first_due + position * gap - clock())
            yield token
        ending = "tool_calls" if isinstance(reply, list) and reply else "stop"
        reason = "length" if len(sent) < len(tokens) else ending
        yield Finished(reason, prompt_tokens(request), len(sent))
