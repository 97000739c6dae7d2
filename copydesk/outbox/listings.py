"""A long list, one page at a time. A page is found from a record beside it, not by counting."""

import math
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from copydesk.store import Record, StoreReader
from copydesk.store.paging import scan_in_pages

R = TypeVar("R", bound=Record)


class Section(NamedTuple, Generic[R]):
    """Part of an index. A list is some of these, end to end."""

    kind: type[R]
    index_name: str
    keeps: Callable[[R], Awaitable[bool]]
    since: float = -math.inf
    up_to: float = math.inf
    latest_first: bool = False


class Cursor(NamedTuple):
    """Asks for what follows this place in a list, or precedes it. The record may be gone."""

    section: int
    score: float
    id: str
    backwards: bool = False


class Page(NamedTuple, Generic[R]):
    records: list[R]
    previous: Cursor | None
    next: Cursor | None


class PagedList(Generic[R]):
    def __init__(self, reader: StoreReader, sections: Sequence[Section[Any]]) -> None:
        self._reader = reader
        self._sections = sections
        self.start = Cursor(-1, 0, "")
        self.end = Cursor(len(sections), 0, "", backwards=True)

    async def page(self, cursor: Cursor, size: int) -> Page[R]:
        found = await self._take(cursor, size + 1)
        # The list has shrunk since the cursor was made, or the page before is not a full one.
        if cursor.backwards and len(found) <= size:
            return await self.page(self.start, size)
        if not found:
            return Page([], None, None) if cursor == self.start else await self.page(self.end, size)
        shown = found[:size]
        onwards = shown[-1][0] if found[size:] else None
        turned = shown[0][0]._replace(backwards=not cursor.backwards)
        is_at_an_end = cursor in (self.start, self.end)
        back = None if is_at_an_end or not await self._take(turned, 1) else turned
        records = [record for _, record in shown]
        return (
            Page(records[::-1], onwards, back) if cursor.backwards else Page(records, back, onwards)
        )

    async def count(self, at_most: int) -> int:
        return len(await self._take(self.start, at_most))

    async def _take(self, cursor: Cursor, count: int) -> list[tuple[Cursor, R]]:
        found = []
        async for entry in self._walk(cursor, count):
            found.append(entry)
            if len(found) == count:
                break
        return found

    async def _walk(self, cursor: Cursor, wanted: int) -> AsyncIterator[tuple[Cursor, R]]:
        numbered = list(enumerate(self._sections))
        ahead = (
            numbered[: cursor.section + 1][::-1]
            if cursor.backwards
            else numbered[max(cursor.section, 0) :]
        )
        for number, (kind, index, keeps, since, up_to, latest_first) in ahead:
            descends = latest_first != cursor.backwards
            passed = (cursor.score, cursor.id) if number == cursor.section else None
            if passed and descends:
                up_to = min(up_to, cursor.score)
            elif passed:
                since = max(since, cursor.score)
            async for record in scan_in_pages(
                self._reader,
                kind,
                index,
                since=since,
                up_to=up_to,
                backwards=descends,
                first=wanted + 1,
            ):
                place = record.indexes()[index], record.id
                is_passed = passed and (place >= passed if descends else place <= passed)
                if not is_passed and await keeps(record):
                    yield Cursor(number, *place, cursor.backwards), record
