"""Stores a long calendar file in parts.

As one record it can have 20 MB, which blocks the event loop whenever its card is drawn or clicked.
"""

import asyncio
from collections.abc import Sequence
from typing import TypeVar

from copydesk.documents.delimited import Line
from copydesk.store import Record, StoreReader, Transaction
from scheduler.files.dropped import Import
from scheduler.files.parsing.sheet import DateOrder, Sheet

T = TypeVar("T")

PART_CHARACTERS = 200_000
# About what a row takes in JSON, beside its cells.
_ROW_CHARACTERS = 200


class ImportPart(Record):
    """The next stretch of each of an `Import`'s long lists."""

    table = "import_part"
    lines: tuple[Line, ...]
    sheet: Sheet | None
    readings: dict[DateOrder, Sheet]


async def put_in_parts(tx: Transaction, file: Import) -> None:
    head, rest = await asyncio.to_thread(_split, file)
    for part in await _more_parts(tx, file):
        tx.delete(part)
    for record in (head, *rest):
        tx.put(record)


async def get_whole(reader: StoreReader, id: str) -> Import:
    file = await reader.get(Import, id)
    lines = file.source.table.lines if file.source else ()
    first = ImportPart(id=id, lines=lines, sheet=file.sheet, readings=file.readings)
    return await asyncio.to_thread(_with_rows_of, file, [first, *await _more_parts(reader, file)])


def _split(file: Import) -> tuple[Import, list[ImportPart]]:
    lines = file.source.table.lines if file.source else ()
    size = sum(sum(map(len, line.cells)) + _ROW_CHARACTERS for line in lines)
    count = size // PART_CHARACTERS + 1
    first, *rest = (
        ImportPart(
            id=_part_id(file, n),
            lines=_stretch(lines, n, count),
            sheet=file.sheet and _stretch_of_sheet(file.sheet, n, count),
            readings={order: _stretch_of_sheet(s, n, count) for order, s in file.readings.items()},
        )
        for n in range(count)
    )
    return _with_rows_of(file, [first]).but(more_parts=len(rest)), rest


async def _more_parts(reader: StoreReader, file: Import) -> list[ImportPart]:
    return [await reader.get(ImportPart, _part_id(file, n + 1)) for n in range(file.more_parts)]


def _part_id(file: Import, number: int) -> str:
    return f"{file.id}:{number}"


def _with_rows_of(file: Import, parts: Sequence[ImportPart]) -> Import:
    source, lines = file.source, [line for part in parts for line in part.lines]
    return file.but(
        source=source and source.but(table=source.table.but(lines=lines)),
        sheet=file.sheet and _joined([part.sheet for part in parts if part.sheet]),
        readings={order: _joined([p.readings[order] for p in parts]) for order in file.readings},
    )


def _stretch(items: Sequence[T], number: int, count: int) -> Sequence[T]:
    return items[len(items) * number // count : len(items) * (number + 1) // count]


def _stretch_of_sheet(sheet: Sheet, number: int, count: int) -> Sheet:
    return sheet.but(**{name: _stretch(items, number, count) for name, items in sheet})


def _joined(sheets: Sequence[Sheet]) -> Sheet:
    lists = {name: [i for s in sheets for i in getattr(s, name)] for name in Sheet.model_fields}
    return Sheet.model_validate(lists)
