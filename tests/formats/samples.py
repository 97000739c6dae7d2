"""Puts a saved sample where the release that wrote it would have kept it.

`version-1-busy` has a 25-row import that quotes a price, that price's correction, an approved photo
with a GPS position, a guest's campaign, a fact given in a DM, a click on Skip that was acknowledged
but not handled, and a backup of all that.

`version-1-running` was stopped with three runs in their checkpoints: a campaign with one post
stored, one in review and one half written; a campaign in its research; and a rewrite.

`version-1-cards` has a thread for each kind of card that waits for an answer, and `threads.json`
names them. It published through Bluesky, and through Postiz on LinkedIn.
"""

import json
import shutil
from zipfile import ZipFile

from bot.settings import Settings
from copydesk.store.redis_connections import connect
from copydesk.store.sqlite import open_sqlite
from tests.formats.save import SAMPLES

RELEASED = sorted(int(path.stem.removeprefix("version-")) for path in SAMPLES.glob("version-?.zip"))


async def lay_out(sample, folder, redis=None):
    """Returns the settings that open it."""
    shutil.unpack_archive(SAMPLES / f"{sample}.zip", folder)
    if redis:
        await _into_redis(await _format_of(folder), *await contents(folder), redis.url)
        shutil.rmtree(folder / "data")
    url = redis and redis.url
    return Settings(_env_file=None, copydesk_data_dir=folder / "data", redis_url=url)


async def contents(folder):
    async with open_sqlite(folder / "data") as old:
        return await old.dump(), {
            name: await old.read_file(name) for name in await old.file_names()
        }


async def _format_of(folder):
    async with open_sqlite(folder / "data") as old:
        return old.format


async def as_a_backup(folder):
    records, files = await contents(folder)
    with ZipFile(path := folder / "as-a-backup.zip", "w") as archive:
        archive.writestr("copydesk.json", json.dumps({"format": await _format_of(folder)}))
        archive.writestr("records.jsonl", "\n".join(map(json.dumps, records)))
        for name, content in files.items():
            archive.writestr(f"files/{name}", content)
    return path


async def _into_redis(format, records, files, url):
    """The keys are spelled out, so that they do not follow a change in the product."""
    prefix = {1: "copydesk:", 2: "copydesk:2:"}[format]
    async with connect(url) as client, client.pipeline() as commands:
        commands.set("copydesk:format", format)
        for (table, id), text, indexes in records:
            scores = {name: repr(score) for name, score in indexes.items()}
            fields = {"revision": 1, "json": text, "indexes": json.dumps(scores)}
            commands.hset(f"{prefix}record:{table}:{id}", mapping=fields)
            commands.sadd(f"{prefix}records", f"{table}:{id}")
            for name, score in indexes.items():
                commands.zadd(f"{prefix}index:{table}:{name}", {id: score})
        for name, content in files.items():
            commands.hset("copydesk:files", name, content)
        await commands.execute()
