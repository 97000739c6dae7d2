"""A back end that plays out a ready-made reply as a model would."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass

from sandbox.model.chat import ChatRequest, Finished, Generation, Piece

# About four characters a token in English and one in Chinese, as with real tokenizers.
_TOKEN = re.compile(r" ?[A-Za-z0-9]{1,6}| ?[!-/:-@\[-`{-~]{1,3}|.", re.DOTALL)


def split_tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)


def prompt_tokens(request: ChatRequest) -> int:
    return sum(len(split_tokens(message["content"])) for message in request.messages)


@dataclass(frozen=True)
class PacedBackend:
    write: Callable[[ChatRequest], str]
    first_token_seconds: float = 0.0
    tokens_per_second: float | None = None

    async def generate(self, request: ChatRequest) -> Generation:
        clock = asyncio.get_running_loop().time
        first_due = clock() + self.first_token_seconds
        gap = 1 / self.tokens_per_second if self.tokens_per_second else 0
        tokens = split_tokens(self.write(request))
        sent = tokens[: request.max_tokens]
        for position, token in enumerate(sent):
            # Each token has its own due time, so that late wake-ups do not add up.
            await asyncio.sleep(first_due + position * gap - clock())
            yield Piece(token)
        reason = "length" if len(sent) < len(tokens) else "stop"
        yield Finished(reason, prompt_tokens(request), len(sent))
