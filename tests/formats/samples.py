"""Puts a saved sample where the release that wrote it would have kept it.

`version-1-busy` has a 25-row import that quotes a price, that price's correction, an approved photo
with a GPS position, a guest's campaign, a fact given in a DM, a click on Skip that was acknowledged
but not handled, and a backup of all that.

`version-1-running` was stopped with three runs in their checkpoints: a campaign with one post
stored, one in review and one half written; a campaign in its research; and a rewrite.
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
        await _into_redis(*await contents(folder), redis.url)
        shutil.rmtree(folder / "data")
    url = redis and redis.url
    return Settings(_env_file=None, copydesk_data_dir=folder / "data", redis_url=url)


async def contents(folder):
    async with open_sqlite(folder / "data") as old:
        return await old.dump(), {
            name: await old.read_file(name) for name in await old.file_names()
        }


async def as_a_backup(folder):
    records, files = await contents(folder)
    with ZipFile(path := folder / "format-1.zip", "w") as archive:
        archive.writestr("copydesk.json", '{"format": 1}')
        archive.writestr("records.jsonl", "\n".join(map(json.dumps, records)))
        for name, content in files.items():
            archive.writestr(f"files/{name}", content)
    return path


async def _into_redis(records, files, url):
    """Format 1's keys, spelled out, so that they do not follow a change in the product."""
    async with connect(url) as client, client.pipeline() as commands:
        commands.set("copydesk:format", 1)
        for (table, id), text, indexes in records:
            scores = {name: repr(score) for name, score in indexes.items()}
            fields = {"revision": 1, "json": text, "indexes": json.dumps(scores)}
            commands.hset(f"copydesk:record:{table}:{id}", mapping=fields)
            commands.sadd("copydesk:records", f"{table}:{id}")
            for name, score in indexes.items():
                commands.zadd(f"copydesk:index:{table}:{name}", {id: score})
        for name, content in files.items():
            commands.hset("copydesk:files", name, content)
        await commands.execute()
