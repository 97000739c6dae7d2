"""Reads an index a page at a time, for a reader who may have to pass over most of it."""

import math
from collections.abc import AsyncIterator
from typing import TypeVar

from copydesk.store import Record, StoreReader

R = TypeVar("R", bound=Record)

PAGE = 200


async def scan_in_pages(
    reader: StoreReader,
    kind: type[R],
    index: str,
    *,
    since: float = -math.inf,
    up_to: float = math.inf,
    backwards: bool = False,
    first: int = PAGE,
) -> AsyncIterator[R]:
    """`first` is how many to read at first, for a reader who expects to need few."""
    limit = first
    seen: set[str] = set()
    while True:
        page = await reader.scan(
            kind, index, since=since, up_to=up_to, limit=limit, backwards=backwards
        )
        for record in page:
            if record.id not in seen:
                seen.add(record.id)
                yield record
        if len(page) < limit:
            return
        start, last = page[0].indexes()[index], page[-1].indexes()[index]
        # A page starts at a score, so records that share one must fit in a single page.
        limit = limit * 4 if start == last else PAGE
        since, up_to = (since, last) if backwards else (last, up_to)
