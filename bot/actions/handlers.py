"""How a function is made the handler of a kind of request."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar, get_args, get_type_hints

from bot.actions.asked import Asked
from copydesk.requests import BaseRequest

R = TypeVar("R", bound=BaseRequest)
Handler = Callable[[Asked, R], Awaitable[None]]

HANDLERS: dict[type[BaseRequest], Handler[Any]] = {}


def handler(function: Handler[R]) -> Handler[R]:
    """It carries out the kind, or the union of kinds, that its second parameter is typed as."""
    _, kinds, *_ = get_type_hints(function).values()
    for kind in get_args(kinds) or [kinds]:
        if HANDLERS.setdefault(kind, function) is not function:
            raise TypeError(f"{kind.__name__} has two handlers.")
    return function
