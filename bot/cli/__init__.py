"""The `copydesk` command. Each command imports what it needs, so that `--help` is quick."""

import gc
import json
import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from copydesk.errors import Refused, SetupError

app = typer.Typer(
    help="A content team in a Slack thread.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


Network = Annotated[str | None, typer.Option(help="Such as x or linkedin.")]
InSandbox = Annotated[bool, typer.Option("--sandbox", help="Use the sandbox's data.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@app.command()
def demo(
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Default: 8765 if free.")
    ] = None,
    open_page: Annotated[bool, typer.Option("--open/--no-open", help="Open a browser.")] = True,
) -> None:
    """Run the bot in a sandbox with a local Slack, with no accounts."""
    from bot.cli.processes import run_demo, until_signalled
    from copydesk.settings import load_settings

    until_signalled(partial(run_demo, load_settings(), port, open_page), quiet=True)


@app.command()
def serve() -> None:
    """Run the bot in your Slack workspace, on Socket Mode or over HTTP."""
    from bot.cli.processes import run_serve, until_signalled
    from copydesk.settings import load_settings

    until_signalled(partial(run_serve, load_settings()))


@app.command()
def worker() -> None:
    """Run one more process that only takes jobs. It needs REDIS_URL."""
    from bot.cli.processes import run_only_jobs, until_signalled
    from copydesk.settings import load_settings

    until_signalled(partial(run_only_jobs, load_settings()))


@app.command(hidden=True)
def run() -> None:
    """For `make run`: serve if a Slack token is set, else demo."""
    from copydesk.settings import load_settings

    settings = load_settings()
    if settings.slack_bot_token or settings.slack_app_token:
        serve()
    else:
        demo()


@app.command()
def manifest(
    url: Annotated[str | None, typer.Option(help="Your public address, for HTTP mode.")] = None,
) -> None:
    """Print the Slack app's manifest, and a link that creates the app from it."""
    from bot.manifest import app_manifest, create_link

    made = app_manifest(url)
    print(json.dumps(made, indent=2), flush=True)
    print(f"\nCreate the app here:\n{create_link(made)}", file=sys.stderr)


@app.command()
def export(
    format: Annotated[
        Literal["json", "ics", "csv", "buffer"], typer.Option(help="The file format.")
    ] = "json",
    network: Network = None,
    sandbox: InSandbox = False,
) -> None:
    """Print every post with its time and state."""
    import asyncio

    from bot.cli.data import exported
    from copydesk.settings import load_settings

    sys.stdout.buffer.write(asyncio.run(exported(load_settings(), format, network, sandbox)))


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="A CSV or xlsx calendar.")],
    timezone: Annotated[str | None, typer.Option(help="For times that name no zone.")] = None,
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, typer.Option(help="For dates such as 3/4.")
    ] = None,
    network: Network = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only preview.")] = False,
    as_json: AsJson = False,
    sandbox: InSandbox = False,
) -> None:
    """Turn a calendar into drafts. Exits 1 if a row was bad."""
    import asyncio

    from bot.cli.data import imported, read_sheet
    from copydesk.clock import system_clock
    from copydesk.settings import load_settings
    from scheduler.export import export

    def go_on() -> bool:
        is_watched = sys.stdin.isatty() and sys.stderr.isatty()
        return not dry_run and (not is_watched or typer.confirm("Import them?", err=True))

    settings = load_settings()
    sheet = read_sheet(file, timezone or settings.copydesk_timezone or "UTC", date_order, network)
    posts = asyncio.run(
        imported(settings.in_the_sandbox() if sandbox else settings, sheet, go_on=go_on)
    )
    if as_json:
        sys.stdout.buffer.write(export(posts, "json", system_clock()) + b"\n")
    raise typer.Exit(1 if sheet.bad else 0)


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="The zip file to write.")]) -> None:
    """Save all data. It works beside a running bot."""
    import asyncio

    from bot.cli.backups import save
    from copydesk.settings import load_settings

    print(asyncio.run(save(load_settings(), file)), file=sys.stderr)


@app.command()
def restore(file: Annotated[Path, typer.Argument(help="A file from `copydesk backup`.")]) -> None:
    """Load a backup into an empty store, on SQLite or Redis."""
    import asyncio

    from bot.cli.backups import load
    from copydesk.settings import load_settings

    print(asyncio.run(load(load_settings(), file)), file=sys.stderr)


@app.command()
def check(
    network: Annotated[str, typer.Option(help="Such as x, linkedin or xiaohongshu.")],
    facts: Annotated[Path | None, typer.Option(help="A file that claims must trace to.")] = None,
    title: Annotated[str, typer.Option(help="The post's title.")] = "",
    thread: Annotated[bool, typer.Option("--thread", help="A line of --- ends each part.")] = False,
    media: Annotated[bool, typer.Option(help="Whether it has a picture or video.")] = True,
    as_json: AsJson = False,
) -> None:
    """Check the post on standard input. Exits 0 if it is clean, and 1 if not."""
    # It runs once for each post in a script, and leaves no garbage worth the time.
    gc.disable()
    from bot.cli.checking import MAX_POST_BYTES, decoded, report, rules_from
    from copydesk.checks import Copy

    rules = rules_from(network, facts)
    text = decoded(sys.stdin.buffer.read(MAX_POST_BYTES + 1))
    outcome, is_clean = report(Copy(text, title, thread, media), rules, as_json=as_json)
    sys.stdout.buffer.write(outcome.encode(errors="replace") + b"\n")
    raise typer.Exit(0 if is_clean else 1)


@app.command()
def runs(
    id: Annotated[str | None, typer.Argument(help="A run's id, from the list or a log.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=10_000, help="How many to list.")] = 20,
    as_json: AsJson = False,
    sandbox: InSandbox = False,
) -> None:
    """List the newest runs, or show one run's timeline."""
    import asyncio

    from bot.cli.runs import report
    from copydesk.settings import load_settings

    text = asyncio.run(report(load_settings(), id, limit=limit, as_json=as_json, sandbox=sandbox))
    sys.stdout.buffer.write(text.encode() + b"\n")


@app.command()
def doctor() -> None:
    """Check the tokens, scopes, model, store and publishers. Exits 1 if any fails."""
    import asyncio

    from bot.cli.doctor import examine

    text, is_well = asyncio.run(examine())
    sys.stdout.buffer.write(text.encode() + b"\n")
    raise typer.Exit(0 if is_well else 1)


@app.command()
def graph() -> None:
    """Print the campaign graph as Mermaid."""
    from graph.build import build_graph

    print(build_graph().get_graph().draw_mermaid())


def main() -> None:
    try:
        app()
    except (SetupError, Refused) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
