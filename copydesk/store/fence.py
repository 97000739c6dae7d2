"""Fencing tokens: work under a lease commits only while nobody else has taken that lease."""

from contextvars import ContextVar
from typing import NamedTuple

from copydesk.store.backend import Key


class Fence(NamedTuple):
    key: Key
    revision: int


class LeaseLost(Exception):
    """Another process has taken over, because this one seemed dead."""


FENCE: ContextVar[Fence | None] = ContextVar("fence", default=None)
