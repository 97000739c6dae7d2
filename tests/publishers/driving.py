"""Posts to send, and the least that a driver does with a publisher."""

import random
from datetime import timedelta
from io import BytesIO
from uuid import uuid4

from PIL import Image

from bot.settings import Settings
from copydesk.clock import system_clock
from scheduler.publishers import Media, Outgoing

# Long enough for a call that was lost to have ended.
A_WHILE = timedelta(minutes=3)


def settings_from(env):
    return Settings(_env_file=None, **{name.lower(): value for name, value in env.items()})


def outgoing(*parts, network="x", title="", media=(), at=None, **more):
    parts = parts or ("Offline mode has landed!",)
    return Outgoing(uuid4().hex, network, parts, title, tuple(media), at or system_clock(), **more)


def picture(size=(8, 6), alt="A chart, rising 📈"):
    noise = random.Random(0).randbytes(size[0] * size[1] * 3)
    Image.frombytes("RGB", size, noise).save(file := BytesIO(), "PNG", compress_level=0)
    return Media(file.getvalue(), "image/png", "图 1.png", alt)


async def look_up(publisher, post, done=(), *, queued=None, now=None):
    now = now or system_clock() + A_WHILE
    return await publisher.look_up(post, done, tried_at=post.started_at, now=now, queued=queued)


async def settle(publisher, post, done=()):
    return await look_up(publisher, post, done) or await publisher.send(post, done)


async def publish(publisher, post):
    done = []
    for _ in range(publisher.steps(post)):
        receipt = await publisher.send(post, done)
        if receipt.is_queued:
            receipt = await look_up(publisher, post, done, queued=receipt)
        done.append(receipt)
    return done
