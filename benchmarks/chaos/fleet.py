"""The bot's processes. Each is forked from a parent that has done the slow imports."""

import asyncio
import ctypes
import multiprocessing
import os
import signal
from time import monotonic

from benchmarks.chaos import launcher

AT_WORK_SECONDS = 0.25
START_SECONDS = 60
IMPORTED_ON_FIRST_USE = (
    "anyio._backends._asyncio", "burner_redis", "copydesk.store.redis", "docket._redis_memory",
    "httpcore2", "langchain_core.tracers.event_stream", "langgraph_checkpoint_plainredis",
    "openai.resources.chat", "openai.resources.models", "truststore",
)  # fmt: skip

forks = multiprocessing.get_context("forkserver")
forks.set_forkserver_preload([*IMPORTED_ON_FIRST_USE, __name__])


class Signs(ctypes.Structure):
    _fields_ = (
        ("is_ready", ctypes.c_bool),
        ("commits", ctypes.c_int),
        ("worked_at", ctypes.c_double),
        ("led_at", ctypes.c_double),
    )


async def soon(condition, seconds, every=0.02):
    """The condition's answer once it is true, or its last one."""
    deadline = monotonic() + seconds
    while not (answer := condition()) and monotonic() < deadline:  # noqa: ASYNC110
        await asyncio.sleep(every)
    return answer


class Bot:
    def __init__(self, role, *arguments):
        self.role, self._arguments = role, arguments
        self._process = None

    @property
    def is_at_work(self):
        return monotonic() - self.signs.worked_at < AT_WORK_SECONDS

    async def start(self):
        self.signs = forks.RawValue(Signs)
        arguments = (self.role, *self._arguments, self.signs)
        self._process = forks.Process(target=launcher.main, args=arguments, daemon=True)
        await asyncio.to_thread(self._process.start)
        await soon(lambda: self.signs.is_ready or not self._process.is_alive(), START_SECONDS)
        if not self.signs.is_ready:
            raise RuntimeError(f"{self.role} did not start")

    async def kill(self):
        """False if it had already ended by itself."""
        if not (self._process and self._process.pid):
            return True
        self._process.kill()
        await asyncio.to_thread(self._process.join)
        return self._process.exitcode == -signal.SIGKILL

    async def freeze(self, seconds):
        os.kill(self._process.pid, signal.SIGSTOP)
        await asyncio.sleep(seconds)
        os.kill(self._process.pid, signal.SIGCONT)
