"""The server's process, as its parent sees it."""

import asyncio
import json
import os
import signal
import sys
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

SIGNAL_MEANINGS = {
    "SIGILL": "it used an instruction that this processor lacks",
    "SIGKILL": "it was killed, most likely for lack of memory",
}


class ServerProcess:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process
        self._last_output: deque[bytes] = deque(maxlen=4)
        self._draining = asyncio.create_task(self._drain())

    async def next_event(self) -> dict[str, Any]:
        assert self._process.stdout
        while line := await self._process.stdout.readline():
            if line.startswith(b'{"event"'):
                return dict(json.loads(line))
        return {"event": "unavailable", "reason": await self.cause_of_death()}

    async def cause_of_death(self) -> str:
        """Wait for the process to end, and say why it did."""
        status = await self._process.wait()
        await asyncio.shield(self._draining)
        how = f"status {status}"
        with suppress(ValueError):
            how = signal.Signals(-status).name
        lines = b"".join(self._last_output).decode(errors="replace").splitlines()
        # A Rust panic ends with a note on how to get a backtrace.
        said = [line.strip() for line in lines if line.strip() and not line.startswith("note:")]
        last_words = f": {said[-1][:200]}" if said else ""
        return SIGNAL_MEANINGS.get(how, f"its process ended ({how}{last_words})")

    async def stop(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()  # its cue to end
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._process.wait(), 2)
        finally:
            if self._process.returncode is None:
                with suppress(ProcessLookupError):
                    self._process.kill()
            await self._process.wait()
            await self._draining

    async def _drain(self) -> None:
        assert self._process.stderr
        while output := await self._process.stderr.read(4096):
            self._last_output.append(output)


@asynccontextmanager
async def spawn(*arguments: str) -> AsyncIterator[ServerProcess]:
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "sandbox.model", "--end-with-parent", *arguments),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
        # It imports what we import, and not a folder named "sandbox" where the user stands.
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        # Ctrl-C is for the parent, which may want the model while it winds down.
        start_new_session=True,
    )
    server = ServerProcess(process)
    try:
        yield server
    finally:
        await server.stop()
