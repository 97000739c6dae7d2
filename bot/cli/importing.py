"""`copydesk import`. It works beside a running bot, and previews on standard error."""

from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from bot.cli.data import say
from bot.settings import Settings
from copydesk.brands.brand import all_brands
from copydesk.calendar.layout import UNUSED
from copydesk.clock import system_clock
from copydesk.documents import MAX_FILE_BYTES
from copydesk.errors import Refused
from copydesk.networks import NETWORKS
from copydesk.posts.post import Post
from copydesk.store.opening import has_a_store, open_store
from copydesk.text.wording import counted, listed, printable, shortened
from scheduler.files.comparing import Comparison, compare
from scheduler.files.imports import by_the_host, import_unasked
from scheduler.files.parsing import (
    AmbiguousDates,
    DateOrder,
    MissingColumn,
    Sheet,
    Table,
    open_calendar,
    read_calendar,
)

_ROWS_PREVIEWED = 20
_FLAGS = {
    "text": "Name its columns, as in --column B=text --column A=date.",
    "network": "Use --network, or name the column, as in --column C=network.",
}


def open_table(file: Path, header_row: int | None, columns: Sequence[str]) -> Table:
    try:
        with file.open("rb") as opened:
            content = opened.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Refused(f"Cannot read {file}: {error.strerror}.") from None
    if wrong := [column for column in columns if "=" not in column]:
        raise Refused(f"--column: write “{wrong[0]}” as NAME=ROLE, such as Words=text.")
    chosen = {name: role for name, _, role in (column.rpartition("=") for column in columns)}
    table = open_calendar(content, file.name, header_row).with_columns(chosen)
    pairs = zip(table.names(), table.layout.roles, strict=True)
    used = ", ".join(f"{name}={role}" for name, role in pairs if role != UNUSED)
    say(printable(f"Columns: {used or 'none that I know'}"))
    return table


async def brands_zones(settings: Settings) -> list[str]:
    """Any brand's channel may review the drafts. The workspace's zone comes first."""
    chosen = [""]
    if has_a_store(settings):
        async with open_store(settings) as store:
            chosen = [brand.zone for brand in await all_brands(store)]
    return list(dict.fromkeys(zone or settings.copydesk_timezone or "UTC" for zone in chosen))


def read_in_any_of(
    zones: Sequence[str], table: Table, order: DateOrder | None, network: str | None
) -> Sheet:
    """Refuses if the choice of zone would change a time."""
    sheets = [_read_sheet(table, zone, order, network) for zone in zones]
    if len({tuple(row.at for row in sheet.rows) for sheet in sheets}) > 1:
        raise Refused(
            f"Some times name no zone, and your brands use {listed(zones)}. "
            "Choose one with --timezone."
        )
    return sheets[0]


def _read_sheet(table: Table, zone: str, order: DateOrder | None, network: str | None) -> Sheet:
    try:
        today = datetime.now(ZoneInfo(zone)).date()
    except (LookupError, ValueError, OSError):
        raise Refused(f"--timezone: “{zone}” is not a zone such as Europe/London.") from None
    try:
        return read_calendar(table, zone=zone, date_order=order, today=today, network=network)
    except AmbiguousDates as doubt:
        raise Refused(f"{doubt} Use --date-order dmy or --date-order mdy.") from None
    except MissingColumn as missing:
        raise Refused(f"{missing} {_FLAGS[missing.role]}") from None


async def imported(
    settings: Settings, sheet: Sheet, name: str, *, as_new: bool, go_on: Callable[[], bool]
) -> list[Post]:
    """Returns the new posts and the updated ones, whether or not they were then stored."""
    now = system_clock()
    if has_a_store(settings):
        async with open_store(settings) as store:
            found = await compare(store, sheet, name, now, as_new=as_new)
    else:
        found = await compare(None, sheet, name, now)
    _preview(found, sheet, now)
    if not ((found.new or found.updates) and go_on()):
        say("Nothing was imported.")
    else:
        async with open_store(settings) as store:
            found = await store.run(import_unasked, sheet, name, as_new)
        if found.updates:
            say(f"Updated {counted(len(found.updates), 'post')}.")
        if found.new:
            say(
                f"Imported {counted(len(found.new), 'post')}. Each draft needs approval: "
                "mention the bot in a channel with “review the import”."
            )
    return [*found.new, *(by_the_host(update, now) for update in found.updates)]


def _preview(found: Comparison, sheet: Sheet, now: datetime) -> None:
    for post in found.new[:_ROWS_PREVIEWED]:
        words = "".join(filter(str.isprintable, shortened(post.text, 50)))
        when = post.when if post.at else "no date"
        say(f"Row {post.number}: {NETWORKS[post.network].name}, {when}: {words}")
    if more := len(found.new[_ROWS_PREVIEWED:]):
        say(f"And {more:,} more.")
    for update in found.updates:
        change = update.described(by_the_host(update, now))
        say(printable(f"Row {update.row.number} changes {change}"))
    for remark in (*sheet.bad, *found.notes, *sheet.notes):
        say(printable(str(remark)))
    if found.has_guesses:
        say("If these rows are new posts and not corrections, use --as-new.")
    if passed := sum(not post.is_closed and post.has_passed(now) for post in found.new):
        say(f"The time of {counted(passed, 'draft')} has passed.")
    changed = f"{len(found.updates):,} changed, " * bool(found.updates)
    bad = counted(len(sheet.bad), "bad row")
    say(f"{len(found.new):,} new, {changed}{found.known:,} already here, {bad}.")
