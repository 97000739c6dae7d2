"""The real command, in a process of its own."""

import asyncio
import os
import re
import sys
from contextlib import asynccontextmanager
from pathlib import Path

COPYDESK = Path(sys.executable).with_name("copydesk")


async def start(*arguments, cwd, env, command=COPYDESK, stdin=asyncio.subprocess.DEVNULL):
    pipe = asyncio.subprocess.PIPE
    return await asyncio.create_subprocess_exec(
        command,
        *arguments,
        cwd=cwd,
        env=os.environ | {"COPYDESK_DATA_DIR": str(cwd / "data")} | env,
        stdin=stdin,
        stdout=pipe,
        stderr=pipe,
    )


async def finished(*arguments, cwd, env=None, typed=b"", command=COPYDESK):
    """The exit code, the output and the errors."""
    process = await start(
        *arguments, cwd=cwd, env=env or {}, command=command, stdin=asyncio.subprocess.PIPE
    )
    output, errors = await process.communicate(typed)
    return process.returncode, output.decode(), errors.decode()


@asynccontextmanager
async def running(*arguments, until, cwd, env, command=COPYDESK):
    """Yields the process and the match of the line that it was waited for. Ends with kill -9."""
    process = await start(*arguments, cwd=cwd, env=env, command=command)
    said, rest = "", None
    try:
        while not (ready := re.search(until, said)):
            line = await process.stderr.readline()
            assert line, f"It ended early:\n{said}"
            said += line.decode()
        rest = asyncio.create_task(process.communicate())
        yield process, ready
    finally:
        if process.returncode is None:
            process.kill()
        _, errors = await (rest or process.communicate())
    assert "Traceback" not in said + errors.decode(), errors.decode()


def serving(team, **env):
    env = team.environment() | env
    return running("serve", until="connected to Slack", cwd=team.folder.parent, env=env)


@asynccontextmanager
async def demo(folder, command=COPYDESK, **env):
    """Yields the page's address."""
    arguments = ("demo", "--port", "0", "--no-open")
    async with running(
        *arguments, until=r"open at (\S+)", cwd=folder, env=env, command=command
    ) as (_, at):
        yield at[1]
