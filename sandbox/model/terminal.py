"""What a person sees, and is asked, while the model starts."""

import asyncio
import os
import sys
import threading
from concurrent.futures import Future
from typing import Self

from rich.console import Console
from rich.filesize import decimal
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn


def say(console: Console, text: str, end: str = "\n") -> None:
    console.print(text, end=end, markup=False, emoji=False, highlight=False, soft_wrap=True)


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


async def confirm(console: Console, question: str) -> bool:
    say(console, f"{question} [Y/n] ", end="")
    answer: Future[bytes] = Future()
    answer.set_running_or_notify_cancel()

    def read() -> None:
        try:
            answer.set_result(os.read(sys.stdin.fileno(), 1024))
        except OSError:
            answer.set_result(b"")

    # Not asyncio.to_thread: after Ctrl-C, the interpreter would wait for this read to return.
    threading.Thread(target=read, daemon=True).start()
    line = await asyncio.wrap_future(answer)
    return bool(line) and line.strip().lower() in (b"", b"y", b"yes")


class StartProgress:
    """A bar on a terminal. Elsewhere, a line for each step and each fifth of a download."""

    def __init__(self, console: Console, label: str) -> None:
        self._console = console
        self._label = label
        self._step: object = None
        self._bar = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TimeElapsedColumn(),
            console=console,
            transient=True,
            refresh_per_second=4,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar.live.is_started:
            self._bar.stop()

    def downloading(self, done: int, total: int) -> None:
        text = f"Downloading {self._label}: {decimal(done)} of {decimal(total)}"
        self._show(text, step=5 * done // max(total, 1), done=done, total=total)

    def loading(self, doing: str) -> None:
        self._show(f"{self._label}: {doing}", step=doing)

    def _show(self, text: str, step: object, done: int = 0, total: int | None = None) -> None:
        is_new, self._step = step != self._step, step
        if not self._console.is_interactive:
            if is_new:
                say(self._console, text)
            return
        self._bar.start()
        if self._bar.tasks and self._bar.tasks[0].total != total:
            self._bar.remove_task(self._bar.task_ids[0])
        if not self._bar.tasks:
            self._bar.add_task(text, total=total)
        self._bar.update(self._bar.task_ids[0], description=text, completed=done)
