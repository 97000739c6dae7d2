"""A step that does each thing that a step can, and a bot's start that is killed part-way.

For each number N that it reads, this program opens the store and dies at the Nth thing sent there.
"""

import asyncio
import os
import signal
import sqlite3
import sys
from itertools import count

from redis.asyncio.connection import AbstractConnection

from bot.settings import Settings
from copydesk.store import migrations
from copydesk.store.opening import open_store
from copydesk.store.plain import Plain
from copydesk.store.to_format_2 import group_fields


def records(tables):
    """Run twice, it would show."""
    for post in tables["post"].values():
        group_fields(post.fields)  # So that today's class can read it.
        post.fields["text"] += " 长!"
        post.indexes["trial"] = post.indexes.pop("all")
    tables["kit"].clear()
    tables["added"]["a:b"] = Plain({"id": "a:b"}, {"new": 2**52 + 1})
    return tables


def picture(name, content):
    return content.removesuffix(b" at 51N 0W")


TRIAL = migrations.Migration(records, picture)


def die_at(moment):
    moments = count(1)

    def tick(*_):
        if next(moments) == moment:
            os.kill(os.getpid(), signal.SIGKILL)

    def connect(*args, connect=sqlite3.connect, **options):
        db = connect(*args, **options)
        db.set_trace_callback(tick)
        return db

    async def send(*args, send=AbstractConnection.send_packed_command, **options):
        await send(*args, **options)
        tick()

    def replace(*args, replace=os.replace):
        tick()
        replace(*args)

    sqlite3.connect, AbstractConnection.send_packed_command, os.replace = connect, send, replace


async def start():
    async with open_store(Settings(_env_file=None), take_over=True):
        pass


if __name__ == "__main__":
    migrations.STEPS[2] = TRIAL
    # A child for each line, which spares each one Python's start.
    for line in sys.stdin:
        if not (child := os.fork()):
            die_at(int(line))
            asyncio.run(start())
            os._exit(0)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
