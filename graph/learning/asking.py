"""A model call that no campaign pays for, and that nobody waits for."""

from typing import TypeVar

from graph.model.client import Call, Model
from graph.model.contracts import Contract
from graph.model.failures import ModelFailure, UnusableReply
from graph.prompts import Prompt

C = TypeVar("C", bound=Contract)


async def ask_once(model: Model, asked: Prompt, contract: type[C], max_tokens: int) -> C:
    """An empty reply if the fault lies with these words, which would fail again every day."""
    try:
        return await model.ask(Call("", asked, max_tokens, on_spent=lambda _: None), contract)
    except ModelFailure as failure:
        if isinstance(failure, UnusableReply) or failure.is_about_the_request:
            return contract()
        raise
