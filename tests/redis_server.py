"""A real Redis of the test's own, on loopback."""

import asyncio
import os
import shutil
import socket
from pathlib import Path
from tempfile import TemporaryDirectory

PROGRAM = os.environ.get("TEST_REDIS_SERVER") or shutil.which("redis-server")
# A folder that holds rejson.so and redisearch.so.
MODULES = os.environ.get("TEST_REDIS_MODULES")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class RedisServer:
    def __init__(self, *options, modules=False):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self._options = ["--bind", "127.0.0.1", "--appendonly", "yes", "--save", "", *options]
        for name in ("rejson.so", "redisearch.so") if modules else ():
            self._options += ["--loadmodule", str(Path(MODULES, name))]
        self._user = "nobody" if modules and os.geteuid() == 0 else None

    async def __aenter__(self):
        self._folder = TemporaryDirectory()
        if self._user:
            shutil.chown(self._folder.name, self._user)
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.kill()
        self._folder.cleanup()

    async def start(self):
        self._process = await asyncio.create_subprocess_exec(
            PROGRAM,
            *("--port", str(self.port), *self._options),
            cwd=self._folder.name,
            stdout=asyncio.subprocess.PIPE,
            user=self._user,
        )
        said = b""
        while b"Ready to accept" not in said:
            line = await self._process.stdout.readline()
            assert line, said.decode()
            said += line
        self._rest = asyncio.create_task(self._process.communicate())

    async def kill(self):
        if self._process.returncode is None:
            self._process.kill()
        await self._rest
