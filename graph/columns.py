"""A model says what the columns of a calendar file hold. Code checks that against the cells."""

from collections.abc import Callable, Sequence
from functools import partial

from pydantic import Field

from copydesk.calendar.layout import ROLES, UNUSED, Layout, letter
from copydesk.documents.delimited import Line
from copydesk.text.wording import shortened
from graph.model.client import Call, Model
from graph.model.contracts import Contract, at_most, one_of
from graph.model.failures import UnusableReply
from graph.prompts import as_data, prompt

_MAX_TOKENS = 800
_ROWS_ABOVE, _ROWS_BELOW = 4, 6
_CELL = 100
_ROW = 1500


class Column(Contract):
    letter: str
    holds: str = one_of(*ROLES, default=UNUSED)


class Columns(Contract):
    header_row: int = Field(description="Its number, or 0 if the file has no header.")
    columns: list[Column] = at_most(40, at_least=1)


async def propose_layout(
    model: Model,
    thread: str,
    lines: Sequence[Line],
    guess: Layout,
    message: str,
    *,
    contradiction: Callable[[Layout], str],
    on_spent: Callable[[int], None],
) -> Layout:
    """`contradiction` says why the cells rule a layout out. The model then tries again."""
    header = next((n for n, line in enumerate(lines) if line.number == guess.header_row), 0)
    shown = lines[max(header - _ROWS_ABOVE, 0) : header + 1 + _ROWS_BELOW]
    guessed = [f"{letter(n)}={role}" for n, role in enumerate(guess.roles) if role != UNUSED]
    asked = prompt(
        "columns",
        message=message and as_data(shortened(message, 500)),
        guess=", ".join([f"header row {guess.header_row}", *guessed]),
        rows="".join(
            f"\nRow {line.number}: {_cells(line, line is lines[header])}" for line in shown
        ),
    )
    as_layout = partial(_layout, len(guess.roles))

    def check(reply: Columns) -> None:
        if fault := contradiction(as_layout(reply)):
            raise UnusableReply(f"cannot be right, because {fault}")

    call = Call(thread, asked, _MAX_TOKENS, temperature=0, on_spent=on_spent)
    return as_layout(await model.ask(call, Columns, check))


def _cells(line: Line, is_header: bool) -> str:
    cells = enumerate(line.cells[:200])
    text = " ".join(f"{letter(n)}{as_data(cell[:_CELL])}" for n, cell in cells if cell.strip())
    limit = 3 * _ROW if is_header else _ROW
    return text if len(text) <= limit else text[: text.rindex("»", 0, limit) + 1]


def _layout(width: int, reply: Columns) -> Layout:
    roles = dict.fromkeys(map(letter, range(width)), UNUSED)
    for column in reply.columns:
        if column.letter.upper() not in roles or column.holds not in ROLES:
            raise UnusableReply("named a column or a role that does not exist")
        roles[column.letter.upper()] = column.holds
    return Layout(header_row=reply.header_row, roles=list(roles.values()))
