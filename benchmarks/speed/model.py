"""A model back end with a fixed pace and fixed lengths, which keeps a record of its calls."""

import asyncio
import json
import re
import time
from dataclasses import dataclass, field
from itertools import pairwise
from random import Random

from benchmarks.speed import work
from sandbox.model import standin
from sandbox.model.chat import Finished, Piece
from sandbox.model.paced import prompt_tokens, split_tokens

# Replies that Copydesk accepts at the first try. Each $ is filled with words, to the right length.
_SHAPES = {
    "analyzer": json.dumps({"findings": [{"text": "$", "source": 1}] * 3}),
    "planner": '{"reason": "$", "weekdays": ["Mon", "Wed", "Fri"], "hour": 10}',
    "creator": "$ $ $\n\n$ $ $\n\n$ $",
    "drafter": "\n\n".join(["$ $ $\n\n$ $ $\n\n$ $"] * 5),
    "chooser": "$ $ $\n\n$ $ $",
    "reviewer": '{"verdict": "approve", "objections": [{"kind": "prose", "reason": "$"}]}',
    "set reviewer": '{"summary": "$", "notes": []}',
}


@dataclass
class Call:
    role: str
    prompt_tokens: int
    # All that a provider would read, in its order: the tools, the schema and the messages.
    prompt: str
    pieces: list[str]
    asked: float
    began: float = field(default_factory=time.time)
    sent: list[float] = field(default_factory=list)

    @property
    def seconds(self):
        """With any wait for one of the model's places."""
        return self.sent[-1] - self.asked

    def time_of(self, words):
        """When these words had been written, if they are in the reply."""
        text = ""
        for piece, at in zip(self.pieces, self.sent, strict=False):
            if words in (text := text + piece):
                return at
        return None


def _whole_prompt(request):
    shapes = [json.dumps(shape) for shape in (request.body.get("tools"), request.schema) if shape]
    return "\n".join([*shapes, *(message["content"] for message in request.messages)])


class FixedModel:
    def __init__(self, haste=1):
        self.calls = []
        self.gate = asyncio.Lock()
        self._haste = haste
        self._slots = asyncio.Semaphore(work.AT_ONCE)
        self._random = Random(0)

    def reading_of(self, message, since):
        readings = (call for call in self.calls if call.role == "reader" and call.asked >= since)
        return next(call for call in readings if call.prompt.endswith(message))

    async def generate(self, request):
        asked = time.time()
        async with self.gate:
            pass
        async with self._slots:
            # CrewAI puts words of its own before the system prompt.
            role = re.search(r"You are the ([a-z ]+?) of ", request.messages[0]["content"])[1]
            pieces = self._pieces(role, request)
            call = Call(role, prompt_tokens(request), _whole_prompt(request), pieces, asked)
            self.calls.append(call)
            for position, piece in enumerate(call.pieces):
                due = work.FIRST_TOKEN_SECONDS + position / work.TOKENS_PER_SECOND
                await asyncio.sleep(call.began + due / self._haste - time.time())
                call.sent.append(time.time())
                yield Piece(piece)
        yield Finished("stop", call.prompt_tokens, len(call.pieces))

    def _pieces(self, role, request):
        """A plan cannot be said in its 50 tokens, so it is cut into 50 longer ones."""
        count = work.tokens_of(role)
        text = self._filled(_SHAPES[role], count) if role in _SHAPES else standin.reply(request)
        if role == "manager":
            plan = json.loads(text)
            plan["tasks"][0]["searches"] = work.WORDS[: work.RESEARCH_PARTS]
            text = json.dumps(plan)
        tokens = split_tokens(text)
        tokens += [" "] * (count - len(tokens))
        cuts = [len(tokens) * n // count for n in range(count + 1)]
        return ["".join(tokens[start:end]) for start, end in pairwise(cuts)]

    def _filled(self, shape, count):
        gaps = shape.count("$")
        spare = count - len(split_tokens(shape.replace("$", "Word.")))
        for gap in range(gaps):
            words = self._random.choices(work.WORDS, k=1 + (spare + gap) // gaps)
            shape = shape.replace("$", " ".join(words).capitalize() + ".", 1)
        return shape
