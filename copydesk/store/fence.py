"""Work done under a lease commits only while the lease's record is as its holder left it."""

from contextvars import ContextVar
from typing import NamedTuple

from copydesk.store.backend import Key


class Fence(NamedTuple):
    key: Key
    revision: int


class LeaseLost(Exception):
    """Another process has taken over, because this one seemed dead."""


FENCE: ContextVar[Fence | None] = ContextVar("fence", default=None)
