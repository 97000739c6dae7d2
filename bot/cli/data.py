"""Calendars in and out. These commands work beside a running bot."""

import sys
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from bot.settings import Settings
from copydesk.brands.belonging import brand_id_of
from copydesk.brands.brand import all_brands
from copydesk.brands.naming import brand_named
from copydesk.clock import system_clock
from copydesk.documents import MAX_FILE_BYTES
from copydesk.errors import Refused
from copydesk.networks import NETWORK_BY_NAME, NETWORKS
from copydesk.posts.post import Post
from copydesk.store import Reader
from copydesk.store.opening import has_a_store, open_store
from copydesk.text.wording import counted, shortened
from scheduler.files.export import Format, export, export_notes
from scheduler.files.imports import import_rows, new_posts
from scheduler.files.parsing import AmbiguousDates, DateOrder, Sheet, read_calendar

_ROWS_PREVIEWED = 20


def say(words: object) -> None:
    print(words, file=sys.stderr)


async def exported(
    settings: Settings, format: Format, network: str | None, sandbox: bool, brand: str | None = None
) -> bytes:
    if network and network.lower() not in NETWORK_BY_NAME:
        raise Refused(f"--network: “{network}” is not one of {', '.join(NETWORKS)}.")
    posts: list[Post] = []
    if source := with_data(settings, sandbox):
        async with open_store(source) as store:
            posts = await _of_the_brand(store, brand)
    if network:
        posts = [post for post in posts if post.network == NETWORK_BY_NAME[network.lower()].id]
    content = export(posts, format, system_clock())
    for note in export_notes(posts, format, system_clock()):
        say(note)
    return content + b"\n" * (format == "json")


async def _of_the_brand(reader: Reader, name: str | None) -> list[Post]:
    """A file is often handed to a client, so it mixes brands only when that is asked for."""
    posts, brands = await reader.scan(Post, "all"), await all_brands(reader)
    if (name or "").lower() == "all" or (not name and len(brands) == 1):
        return posts
    if not (brand := await brand_named(reader, name) if name else None):
        raise Refused(f"--brand: name one of {', '.join(each.name for each in brands)}, or all.")
    return [post for post in posts if await brand_id_of(reader, post.thread) == brand.id]


def read_sheet(file: Path, zone: str, order: DateOrder | None, network: str | None) -> Sheet:
    try:
        with file.open("rb") as opened:
            content = opened.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Refused(f"Cannot read {file}: {error.strerror}.") from None
    try:
        today = datetime.now(ZoneInfo(zone)).date()
    except (LookupError, ValueError, OSError):
        raise Refused(f"--timezone: “{zone}” is not a zone such as Europe/London.") from None
    try:
        return read_calendar(
            content, file.name, zone=zone, date_order=order, today=today, network=network
        )
    except AmbiguousDates as doubt:
        raise Refused(f"{doubt} Use --date-order dmy or --date-order mdy.") from None


async def imported(settings: Settings, sheet: Sheet, *, go_on: Callable[[], bool]) -> list[Post]:
    """Previews on standard error. Returns the new posts, whether or not they were then stored."""
    found = await new_posts(None, sheet.rows)
    if has_a_store(settings):
        async with open_store(settings) as store:
            found = await new_posts(store, sheet.rows)
    _preview(found, sheet)
    if not (found and go_on()):
        say("Nothing was imported.")
        return found
    async with open_store(settings) as store:
        found = await store.run(import_rows, sheet.rows)
    say(
        f"Imported {counted(len(found), 'post')}. Each draft needs approval: "
        "mention the bot in a channel with “review the import”."
    )
    return found


def _preview(found: Sequence[Post], sheet: Sheet) -> None:
    for post in found[:_ROWS_PREVIEWED]:
        words = "".join(filter(str.isprintable, shortened(post.text, 50)))
        when = post.when if post.at else "no date"
        say(f"Row {post.number}: {NETWORKS[post.network].name}, {when}: {words}")
    if more := len(found[_ROWS_PREVIEWED:]):
        say(f"And {more:,} more.")
    for remark in (*sheet.bad, *sheet.notes):
        say(remark)
    if passed := sum(not post.is_closed and post.has_passed(system_clock()) for post in found):
        say(f"The time of {counted(passed, 'draft')} has passed.")
    known, bad = len(sheet.rows) - len(found), counted(len(sheet.bad), "bad row")
    say(f"{len(found):,} new, {known:,} already here, {bad}.")


def with_data(settings: Settings, sandbox: bool) -> Settings | None:
    if not sandbox and has_a_store(settings):
        return settings
    if has_a_store(settings.in_the_sandbox()):
        if not sandbox:
            say("Only the sandbox has run here, so this is its data.")
        return settings.in_the_sandbox()
    say(f"Nothing is stored in {settings.copydesk_data_dir} yet.")
    return None
