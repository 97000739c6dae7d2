"""The long-running commands, and the only place that starts the sandbox."""

import asyncio
import signal
import sys
import webbrowser
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from typing import Any, NamedTuple

import structlog
from pydantic import SecretStr
from rich.console import Console

from bot.runtime.garbage import pace_the_collector
from bot.runtime.logs import configure_logs
from bot.runtime.trace_export import exporting_traces
from bot.settings import Settings, load_settings
from bot.slack.manifest import EVENTS, FEATURES, SCOPES
from copydesk.errors import SetupError
from copydesk.settings import SMALL_PROMPT_TOKENS
from copydesk.store import Store
from copydesk.store.durability import durability_warnings
from sandbox.model.launch import ModelUnavailable, launch
from sandbox.slack import LEAD, WRITER, LocalSlack

USUAL_PORT = 8765
# The embedded model answers one prompt at a time, and may be writing a post first.
SLOW_READER_SECONDS = 300

console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)


class ChosenModel(NamedTuple):
    settings: Settings
    label: str
    note: str


def until_signalled(
    work: Callable[[asyncio.Event], Coroutine[Any, Any, None]], *, quiet: bool = False
) -> None:
    """SIGTERM asks for a drain. A second one, or Ctrl-C, ends it at once, which is safe too."""

    async def main() -> None:
        stopping = asyncio.Event()
        task = asyncio.ensure_future(work(stopping))

        def on_sigterm() -> None:
            if stopping.is_set():
                task.cancel()
            stopping.set()

        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, on_sigterm)
        await task

    configure_logs(settings := load_settings(), quiet=quiet)
    with exporting_traces(settings), suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(main())


def _ready(words: str, _: Store) -> None:
    pace_the_collector()
    # Beside a long check on a thread, each SQLite call waits this long for the interpreter's lock.
    sys.setswitchinterval(0.0005)
    structlog.get_logger().info(words)


async def run_serve(settings: Settings, stopping: asyncio.Event) -> None:
    settings.require(slack=True)
    async with chosen_model(settings, fall_back=False) as model:
        from bot.app import run_bot

        ready = partial(_ready, f"Copydesk is connected to Slack, and writes with {model.label}.")

        await _warn_about_durability(settings)
        await run_bot(model.settings, ready, stopping)


async def run_only_jobs(settings: Settings, stopping: asyncio.Event) -> None:
    if not settings.redis_url:
        raise SetupError(
            "REDIS_URL is not set. A worker shares Redis with `copydesk serve`. "
            "A SQLite folder cannot be shared with another Copydesk process."
        )
    settings.require(slack=False)
    async with chosen_model(settings, fall_back=False) as model:
        from bot.runtime.process import run_without_slack

        ready = partial(_ready, f"Copydesk is taking jobs, and writes with {model.label}.")
        await _warn_about_durability(settings)
        await run_without_slack(model.settings, ready, stopping)


async def _warn_about_durability(settings: Settings) -> None:
    for danger in await durability_warnings(settings):
        structlog.get_logger().warning(danger)


async def run_demo(
    settings: Settings, port: int | None, open_page: bool, stopping: asyncio.Event
) -> None:
    from bot.runtime.startup import sole_use_of

    settings = settings.or_local_model().in_the_sandbox()
    settings.require(slack=False)
    folder = settings.copydesk_data_dir
    async with AsyncExitStack() as stack:
        stack.enter_context(sole_use_of(folder / "slack"))
        model = await stack.enter_async_context(chosen_model(settings, fall_back=True))
        from bot.app import run_bot

        slack = LocalSlack(
            folder / "slack" / "state.json",
            model.label,
            model.note,
            SCOPES,
            EVENTS,
            rate_limits=True,
            features=FEATURES,
        )
        await _listen(slack, port)
        stack.push_async_callback(slack.stop)

        def ready(_: Store) -> None:
            console.print(
                f"The sandbox is open at {slack.url} (model: {model.label}). Ctrl-C ends it."
            )
            if open_page:
                asyncio.get_running_loop().run_in_executor(None, webbrowser.open, slack.url)

        local = {
            "slack_bot_token": SecretStr(slack.bot_token),
            "slack_app_token": SecretStr(slack.app_token),
            "slack_api_url": slack.api_url,
            "port": None,
            # A real workspace's approvers would leave nobody here able to approve.
            "copydesk_approvers": tuple({LEAD, WRITER} & set(settings.copydesk_approvers)),
        }
        await run_bot(model.settings.model_copy(update=local), ready, stopping)


async def _listen(slack: LocalSlack, port: int | None) -> None:
    try:
        await slack.start(USUAL_PORT if port is None else port)
    except OSError as error:
        if port is not None:
            raise SetupError(f"--port: cannot listen on {port}: {error.strerror}.") from error
        await slack.start(0)


@asynccontextmanager
async def chosen_model(settings: Settings, *, fall_back: bool) -> AsyncIterator[ChosenModel]:
    """The bot reaches the local server as it would any other, and is not told which it is."""
    kind = settings.embedded_model
    if kind is None:
        yield ChosenModel(settings, settings.strong_model, "Your own model server is answering.")
        return
    async with AsyncExitStack() as stack:
        server = launch(
            kind,
            source=settings.copydesk_local_model,
            pace=settings.copydesk_stand_in_pace or None,
            plant_faults=settings.copydesk_stand_in_faults,
            fall_back=fall_back,
            console=console,
        )
        try:
            running = await stack.enter_async_context(server)
        except ModelUnavailable as error:
            raise SetupError(f"COPYDESK_MODEL: the local model cannot run. {error}") from error
        local: dict[str, object] = {
            "openai_base_url": running.url,
            "openai_api_key": None,
            "copydesk_provider": None,
            "copydesk_model": running.name,
            "copydesk_worker_model": None,
            "copydesk_verify": bool(settings.copydesk_verify),
        }
        if running.name == "local":
            small = {
                "copydesk_prompt_tokens": SMALL_PROMPT_TOKENS,
                "copydesk_reader_timeout": SLOW_READER_SECONDS,
            }
            local |= {k: v for k, v in small.items() if k not in settings.model_fields_set}
        yield ChosenModel(settings.model_copy(update=local), running.label, running.note)
