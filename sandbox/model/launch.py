"""Starts the model server in a process of its own, with the stand-in as the fallback."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Literal

from rich.console import Console
from rich.filesize import decimal

from sandbox.model.machine import default_model
from sandbox.model.process import ServerProcess, spawn
from sandbox.model.startup import ModelUnavailable, NeedsDownload, label_for
from sandbox.model.terminal import StartProgress, can_ask, confirm, say

__all__ = ["ModelUnavailable", "RunningModel", "launch"]

STAND_IN = "a stand-in, which builds its replies by simple rules and is not a language model"
LOCAL = (
    "a small model on this machine, weaker than a hosted one and best in English. "
    "A reply can take minutes. If it misreads you, say “stop”"
)


@dataclass(frozen=True)
class RunningModel:
    url: str
    name: str  # "local" or "stand-in": the one that is in fact answering
    label: str
    note: str


@asynccontextmanager
async def launch(
    kind: Literal["local", "stand-in"],
    *,
    source: str | None = None,
    pace: float | None = 60,
    plant_faults: bool = False,
    fall_back: bool = True,
    console: Console,
) -> AsyncIterator[RunningModel]:
    async with AsyncExitStack() as stack:
        running = None
        note = f"This is {STAND_IN}."
        if kind == "local":
            source = source or default_model()
            label = label_for(source)
            try:
                url = await _start_local(stack, source, label, console)
                running = RunningModel(url, "local", label, f"{label} is {LOCAL}.")
            except ModelUnavailable as error:
                if not fall_back:
                    raise
                say(console, f"{label} cannot run: {error.reason}. Going on with the stand-in.")
                note = f"{label} cannot run because {error.reason}, so this is {STAND_IN}."
        if running is None:
            arguments = ["stand-in", f"--pace={pace or 0}"]
            if plant_faults:
                arguments.append("--plant-faults")
            url = await stack.enter_async_context(_serving(arguments, "The stand-in", console))
            running = RunningModel(url, "stand-in", "stand-in", note)
        yield running


async def _start_local(stack: AsyncExitStack, source: str, label: str, console: Console) -> str:
    arguments = ["local", f"--source={source}"]
    if can_ask():
        try:
            return await stack.enter_async_context(_serving(arguments, label, console))
        except NeedsDownload as download:
            question = f"Download {label} ({decimal(download.size)}) to {download.folder}?"
        if not await confirm(console, question):
            raise ModelUnavailable("the download was declined")
    return await stack.enter_async_context(_serving([*arguments, "--download"], label, console))


@asynccontextmanager
async def _serving(arguments: list[str], label: str, console: Console) -> AsyncIterator[str]:
    async def tell_if_it_dies() -> None:
        say(console, f"{label} has stopped: {await server.cause_of_death()}. Please start again.")

    async with spawn(*arguments) as server:
        with StartProgress(console, label) as progress:
            url = await _until_ready(server, progress)
        watching = asyncio.create_task(tell_if_it_dies())
        try:
            yield url
        finally:
            watching.cancel()


async def _until_ready(server: ServerProcess, progress: StartProgress) -> str:
    while True:
        match await server.next_event():
            case {"event": "downloading", "done": done, "total": total}:
                progress.downloading(done, total)
            case {"event": "loading", "doing": doing}:
                progress.loading(doing)
            case {"event": "needs_download", "size": size, "folder": folder}:
                raise NeedsDownload(size, folder)
            case {"event": "unavailable", "reason": reason}:
                raise ModelUnavailable(reason)
            case {"event": "ready", "url": url}:
                return str(url)
