"""The `copydesk` command. Each command imports what it needs, so that `--help` is quick."""

import gc
import json
import os
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from copydesk.errors import Refused, SetupError

if TYPE_CHECKING:
    from scheduler.files.export import Format
    from scheduler.files.parsing import DateOrder

_PATH = click.Path(path_type=Path, readable=False)
_one_network = click.option("--network", help="Such as x or linkedin.")
_in_sandbox = click.option("--sandbox", is_flag=True, help="Use the sandbox's data.")
_as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.group(context_settings={"show_default": True, "max_content_width": 100})
@click.version_option(package_name="copydesk")
def app() -> None:
    """A content team in a Slack thread."""


@app.command()
@click.option("--port", type=click.IntRange(0, 65535), help="Default: 8765 if free.")
@click.option("--open/--no-open", "open_page", default=True, help="Open a browser.")
def demo(port: int | None, open_page: bool) -> None:
    """Run the bot in a sandbox with a local Slack, with no accounts."""
    from bot.cli.processes import run_demo, until_signalled
    from bot.settings import load_settings

    until_signalled(partial(run_demo, load_settings(), port, open_page), quiet=True)


@app.command()
def serve() -> None:
    """Run the bot in your Slack workspace, on Socket Mode or over HTTP."""
    from bot.cli.processes import run_serve, until_signalled
    from bot.settings import load_settings

    until_signalled(partial(run_serve, load_settings()))


@app.command()
def worker() -> None:
    """Run one more process that only takes jobs. It needs REDIS_URL."""
    from bot.cli.processes import run_only_jobs, until_signalled
    from bot.settings import load_settings

    until_signalled(partial(run_only_jobs, load_settings()))


@app.command(hidden=True)
@click.pass_context
def run(context: click.Context) -> None:
    """For `make run`: serve if a Slack token is set, else demo."""
    from bot.settings import load_settings

    settings = load_settings()
    context.invoke(serve if settings.slack_bot_token or settings.slack_app_token else demo)


@app.command()
@click.option("--url", help="Your public address, for HTTP mode.")
def manifest(url: str | None) -> None:
    """Print the Slack app's manifest, and a link that creates the app from it."""
    from bot.slack.manifest import app_manifest, create_link

    made = app_manifest(url)
    print(json.dumps(made, indent=2), flush=True)
    print(f"\nCreate the app here:\n{create_link(made)}", file=sys.stderr)


@app.command()
@click.option("--format", type=click.Choice(["json", "ics", "csv", "buffer"]), default="json")
@_one_network
@click.option("--brand", help="A brand's name, or all. Needed once there are several.")
@_in_sandbox
def export(format: "Format", network: str | None, brand: str | None, sandbox: bool) -> None:
    """Print every post with its time and state."""
    import asyncio

    from bot.cli.data import exported
    from bot.settings import load_settings

    content = asyncio.run(exported(load_settings(), format, network, sandbox, brand))
    sys.stdout.buffer.write(content)


@app.command("import")
@click.argument("file", type=_PATH)
@click.option("--timezone", help="For times that name no zone. By default, the brand's.")
@click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="For dates such as 3/4.")
@_one_network
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="NAME=ROLE",
    help="What a column holds, by its name or letter: Words=text, C=date, D=text:linkedin.",
)
@click.option("--header-row", type=click.IntRange(0), help="Its number, or 0 if there is none.")
@click.option("--as-new", is_flag=True, help="Never treat a row as a correction of an earlier one.")
@click.option("--dry-run", is_flag=True, help="Only preview.")
@_as_json
@_in_sandbox
def import_(
    file: Path,
    timezone: str | None,
    date_order: "DateOrder | None",
    network: str | None,
    columns: tuple[str, ...],
    header_row: int | None,
    as_new: bool,
    dry_run: bool,
    as_json: bool,
    sandbox: bool,
) -> None:
    """Turn a calendar in CSV or a workbook into drafts. Exits 1 if a row was bad."""
    import asyncio

    from bot.cli.importing import brands_zones, imported, open_table, read_in_any_of
    from bot.settings import load_settings
    from copydesk.clock import system_clock
    from scheduler.files.export import export

    def go_on() -> bool:
        is_watched = sys.stdin.isatty() and sys.stderr.isatty()
        return not dry_run and (not is_watched or click.confirm("Import them?", err=True))

    settings = load_settings()
    table = open_table(file, header_row, columns)
    settings = settings.in_the_sandbox() if sandbox else settings
    zones = [timezone] if timezone else asyncio.run(brands_zones(settings))
    sheet = read_in_any_of(zones, table, date_order, network)
    posts = asyncio.run(imported(settings, sheet, file.name, as_new=as_new, go_on=go_on))
    if as_json:
        sys.stdout.buffer.write(export(posts, "json", system_clock()) + b"\n")
    sys.exit(1 if sheet.bad else 0)


@app.command()
@click.argument("file", type=_PATH)
def backup(file: Path) -> None:
    """Save all data to a zip file. It works beside a running bot."""
    import asyncio

    from bot.cli.backups import save
    from bot.settings import load_settings

    print(asyncio.run(save(load_settings(), file)), file=sys.stderr)


@app.command()
@click.argument("file", type=_PATH)
def restore(file: Path) -> None:
    """Load a backup into an empty store, on SQLite or Redis."""
    import asyncio

    from bot.cli.backups import load
    from bot.settings import load_settings

    print(asyncio.run(load(load_settings(), file)), file=sys.stderr)


@app.command()
@click.option("--network", required=True, help="Such as x, linkedin or xiaohongshu.")
@click.option("--facts", type=_PATH, help="A file that claims must trace to.")
@click.option("--verify", is_flag=True, help="Also have the model check claims against --facts.")
@click.option("--title", default="", help="The post's title.")
@click.option("--thread", is_flag=True, help="A line of --- ends each part.")
@click.option("--media/--no-media", default=True, help="Whether it has a picture or video.")
@_as_json
def check(
    network: str,
    facts: Path | None,
    verify: bool,
    title: str,
    thread: bool,
    media: bool,
    as_json: bool,
) -> None:
    """Check the post on standard input. Exits 0 if it is clean, and 1 if not."""
    if verify and facts is None:
        raise click.UsageError("--verify needs --facts FILE.")
    # It runs once for each post in a script, and leaves no garbage worth the time.
    gc.disable()
    from bot.cli.checking import MAX_POST_BYTES, decoded, report, rules_from
    from copydesk.checks import Copy

    rules = rules_from(network, facts)
    text = decoded(sys.stdin.buffer.read(MAX_POST_BYTES + 1))
    outcome, is_clean = report(
        Copy(text, title, thread, media), rules, as_json=as_json, verify=verify
    )
    sys.stdout.buffer.write(outcome.encode(errors="replace") + b"\n")
    gc.freeze()  # Python collects once more as it exits, even when told not to.
    sys.exit(0 if is_clean else 1)


@app.command()
@click.argument("id", required=False)
@click.option("--limit", type=click.IntRange(1, 10_000), default=20, help="How many to list.")
@_as_json
@_in_sandbox
def runs(id: str | None, limit: int, as_json: bool, sandbox: bool) -> None:
    """List the newest runs, or show the timeline of the run with this ID."""
    import asyncio

    from bot.cli.runs import report
    from bot.settings import load_settings

    text = asyncio.run(report(load_settings(), id, limit=limit, as_json=as_json, sandbox=sandbox))
    sys.stdout.buffer.write(text.encode() + b"\n")


@app.command()
def doctor() -> None:
    """Check Slack, the cards, the model, the store and publishers. Exits 1 if any fails."""
    import asyncio

    import structlog

    from bot.cli.doctor import examine

    # The report says all that the log would.
    structlog.configure(logger_factory=structlog.ReturnLoggerFactory())
    text, is_well = asyncio.run(examine())
    sys.stdout.buffer.write(text.encode() + b"\n")
    sys.exit(0 if is_well else 1)


@app.command()
def graph() -> None:
    """Print the manager, the coordinator and the workers as a Mermaid picture."""
    from graph.drawing import as_mermaid

    print(as_mermaid())


def main() -> None:
    # anyio starts the checks' process without -P, so it would import from the current folder.
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        app()
    except (SetupError, Refused) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
