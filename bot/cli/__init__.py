"""The `copydesk` command. Each command imports what it needs, so that `--help` is quick."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from copydesk.errors import Refused, SetupError

app = typer.Typer(
    help="A content team in a Slack thread.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


class Format(StrEnum):
    json = "json"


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

    until_signalled(run_demo(load_settings(), port, open_page))


@app.command()
def serve() -> None:
    """Run the bot in your Slack workspace, on Socket Mode."""
    from bot.cli.processes import run_serve, until_signalled
    from copydesk.settings import load_settings

    until_signalled(run_serve(load_settings()))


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
def manifest() -> None:
    """Print the Slack app's manifest, and a link that creates the app from it."""
    from bot.manifest import MANIFEST, create_link

    print(json.dumps(MANIFEST, indent=2), flush=True)
    print(f"\nCreate the app here:\n{create_link()}", file=sys.stderr)


@app.command()
def export(
    format: Annotated[Format, typer.Option(help="The file format.")] = Format.json,
    sandbox: Annotated[bool, typer.Option("--sandbox", help="Export the sandbox's posts.")] = False,
) -> None:
    """Print every post with its time and state."""
    import asyncio

    from bot.cli.data import exported
    from copydesk.settings import load_settings

    sys.stdout.buffer.write(asyncio.run(exported(load_settings(), sandbox)).encode() + b"\n")


@app.command()
def check(
    network: Annotated[str, typer.Option(help="Such as x, linkedin or xiaohongshu.")],
    facts: Annotated[Path | None, typer.Option(help="A file that claims must trace to.")] = None,
    title: Annotated[str, typer.Option(help="The post's title.")] = "",
    thread: Annotated[bool, typer.Option("--thread", help="A line of --- ends each part.")] = False,
    media: Annotated[bool, typer.Option(help="Whether it has a picture or video.")] = True,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Check the post on standard input. Exits 0 if it is clean, and 1 if not."""
    from bot.cli.checking import MAX_POST_BYTES, decoded, report, rules_from
    from copydesk.checks import Copy

    rules = rules_from(network, facts)
    text = decoded(sys.stdin.buffer.read(MAX_POST_BYTES + 1))
    outcome, is_clean = report(Copy(text, title, thread, media), rules, as_json=as_json)
    sys.stdout.buffer.write(outcome.encode(errors="replace") + b"\n")
    raise typer.Exit(0 if is_clean else 1)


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
