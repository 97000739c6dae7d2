"""The machinery, with a trial step; and the real steps, against today's classes."""

import asyncio
import json
import signal
import sys
from contextlib import AsyncExitStack
from importlib import import_module
from itertools import count
from subprocess import PIPE

import pytest
from redis.exceptions import ResponseError

from bot.runtime.startup import sole_use_of
from bot.settings import Settings
from copydesk.errors import SetupError
from copydesk.posts.post import Post
from copydesk.store import Record, migrations
from copydesk.store.backend import FORMAT_VERSION, Expected, IndexRange, Key, Write, of_the_team
from copydesk.store.backup import back_up, made_at, read_backup, restore
from copydesk.store.opening import open_store
from copydesk.store.redis_connections import connect
from copydesk.store.to_format_2 import group_fields
from tests.conftest import ROOT, on_every_store, on_redis
from tests.formats.samples import as_a_backup, lay_out
from tests.formats.save import SAMPLES
from tests.formats.trial import TRIAL
from tests.processes import start
from tests.team import START

PICTURE = f"{'a' * 64}.png"
NOTE = Write(Key("note", "late"), '{"id":"late"}', {})
on_both_stores = pytest.mark.parametrize("redis", ["sqlite", "plain"], indirect=True)
every_sample = pytest.mark.parametrize("sample", sorted(p.stem for p in SAMPLES.glob("*.zip")))


@pytest.fixture
async def old(tmp_path, redis, monkeypatch):
    """Settings for data of format 1, which the trial step will migrate."""
    monkeypatch.setitem(migrations.STEPS, 2, TRIAL)
    settings = await lay_out("version-1", tmp_path, redis)
    if redis:
        async with connect(redis.url) as client:
            await client.hset("copydesk:files", PICTURE, b"picture at 51N 0W")
    else:
        (tmp_path / "data/files").mkdir()
        (tmp_path / "data/files" / PICTURE).write_bytes(b"picture at 51N 0W")
    return settings


def parsed(records):
    return {key: (json.loads(text), indexes) for key, text, indexes in of_the_team(records)}


async def stored(settings):
    async with open_store(settings) as store:
        return store.backend.format, parsed(await store.backend.dump())


def after_the_trial(before):
    after = {key: record for key, record in before.items() if key.table != "kit"}
    assert len(after) < len(before)
    for key, (fields, indexes) in after.items():
        if key.table == "post":
            renamed = {"trial" if name == "all" else name: at for name, at in indexes.items()}
            changed = fields | {"text": fields["text"] + " 长!"}
            group_fields(changed)
            after[key] = changed, renamed
    return after | {Key("added", "a:b"): ({"id": "a:b"}, {"new": 2**52 + 1})}


async def take_over(settings):
    async with open_store(settings, take_over=True) as store:
        return await store.backend.read_file(PICTURE)


async def assert_indexes_list(backend, records):
    """`dump` tells what each record says of itself. This asks the indexes."""
    for table, name in {(key.table, name) for key, _, indexes in records for name in indexes}:
        rows = await backend.scan(IndexRange(table, name, -1e99, 1e99), None, backwards=False)
        listed = [(at[name], key.id) for key, _, at in records if key.table == table and name in at]
        assert [row.id for row in rows] == [id for _, id in sorted(listed)]


def assert_as_todays_classes_give(records):
    import_module("bot.app")
    import_module("bot.web.api")
    kinds, classes = Record.__subclasses__(), {}
    for kind in kinds:
        kinds += kind.__subclasses__()
        classes.setdefault(getattr(kind, "table", None), kind)
    assert records
    for key, text, indexes in of_the_team(records):
        record = classes[key.table].model_validate_json(text)
        assert (record.id, record.indexes()) == (key.id, indexes), key


@on_every_store
@every_sample
async def test_each_migrated_record_loads_and_is_indexed_as_its_class_says(sample, tmp_path, redis):
    async with open_store(await lay_out(sample, tmp_path, redis), take_over=True) as store:
        records = await store.backend.dump()
        assert store.backend.format == FORMAT_VERSION
        assert_as_todays_classes_give(records)
        await assert_indexes_list(store.backend, records)


@every_sample
async def test_so_does_each_record_of_an_older_backup(sample, tmp_path):
    await lay_out(sample, tmp_path)
    assert_as_todays_classes_give(read_backup(await as_a_backup(tmp_path))[0])


@on_every_store
async def test_a_backup_that_format_1_itself_wrote_is_restored_whole(tmp_path, redis):
    settings = await lay_out("version-1-busy", tmp_path / "then")
    async with open_store(settings, take_over=True) as store:
        migrated = parsed(await store.backend.dump())
    url = redis and redis.url
    settings = Settings(_env_file=None, copydesk_data_dir=tmp_path / "now", redis_url=url)
    async with open_store(settings) as store:
        await restore(store.backend, *read_backup(tmp_path / "then/backup.zip"))
        assert parsed(await store.backend.dump()) == migrated
        assert len(await store.backend.file_names()) == 1


@on_every_store
async def test_starts_at_once_add_change_and_delete_once(old):
    _, before = await stored(old)
    assert await asyncio.gather(*(take_over(old) for _ in range(4))) == [b"picture"] * 4
    assert await stored(old) == (2, after_the_trial(before))
    async with open_store(old) as store:
        await assert_indexes_list(store.backend, await store.backend.dump())
        assert await store.count(Post, "all") == 0


@pytest.mark.slow
@on_both_stores
async def test_a_kill_at_any_point_leaves_one_format_whole(old, redis, tmp_path):
    _, before = await stored(old)
    env = {"PYTHONPATH": str(ROOT)} | ({"REDIS_URL": redis.url} if redis else {})
    trial = await start(
        "-m", "tests.formats.trial", cwd=tmp_path, env=env, command=sys.executable, stdin=PIPE
    )
    try:
        for moment in count(1):
            trial.stdin.write(b"%d\n" % moment)
            while not (line := (await trial.stdout.readline()).decode()).strip("-\n").isdigit():
                assert line
            assert await stored(old) in [(1, before), (2, after_the_trial(before))]
            if int(line) != -signal.SIGKILL:
                break
    finally:
        trial.stdin.close()
        _, errors = await trial.communicate()
    assert (int(line), errors) == (0, b"")
    assert moment > 8
    assert (await stored(old))[0] == 2
    assert await take_over(old) == b"picture"


@on_both_stores
async def test_a_step_that_fails_changes_nothing(old, monkeypatch):
    before = await stored(old)
    failing = TRIAL._replace(records=lambda tables: TRIAL.records(tables)["post"]["absent"])
    monkeypatch.setitem(migrations.STEPS, 2, failing)
    with pytest.raises(KeyError):
        await take_over(old)
    assert await stored(old) == before


@on_both_stores
async def test_what_is_written_during_a_migration_is_migrated_too(old, monkeypatch):
    loop, seen = asyncio.get_running_loop(), []
    async with open_store(old) as store:
        older_bot = store.backend._database

        def records(tables):
            seen.append(list(tables["note"]))
            if len(seen) == 1:
                writing = older_bot.commit(Expected({NOTE.key: 0}, {}), [NOTE])
                asyncio.run_coroutine_threadsafe(writing, loop).result()
            return tables

        monkeypatch.setitem(migrations.STEPS, 2, TRIAL._replace(records=records))
        await take_over(old)
        assert seen == [[], ["late"]]
        with pytest.raises(SetupError, match="newer Copydesk has upgraded"):
            await older_bot.commit(Expected({}, {}), [NOTE])


@on_redis
async def test_a_process_of_format_1_can_neither_see_nor_write_the_migrated_records(old, redis):
    await take_over(old)
    async with connect(redis.url) as client:
        assert await client.keys("copydesk:record:post:*") == []
        for command in (
            ("SADD", "copydesk:records", "post:1"),
            ("ZADD", "copydesk:index:inbox:open", 1, "click"),
            ("HGET", "copydesk:record:lease:lead", "revision"),
        ):
            with pytest.raises(ResponseError, match="WRONGTYPE"):
                await client.execute_command(*command)


@on_both_stores
async def test_a_command_reads_todays_format_and_leaves_the_older_one_stored(old, tmp_path):
    before = await stored(old)
    async with open_store(old) as store:
        read = await store.scan(Post, "trial", backwards=True, limit=3)
        assert await store.find(Post, read[0].id) == read[0]
        await back_up(store.backend, tmp_path / "backup.zip", lambda: START)
    assert await stored(old) == before
    async with open_store(old, take_over=True) as store:
        assert read == await store.scan(Post, "trial", backwards=True, limit=3)

    records, files = read_backup(tmp_path / "backup.zip")
    assert (parsed(records), files) == (after_the_trial(before[1]), {PICTURE: b"picture"})
    assert made_at(tmp_path / "backup.zip") == START


@on_both_stores
async def test_a_command_that_writes_migrates_but_not_under_an_older_bot(old, redis):
    async def shout(tx):
        (post,) = await tx.scan(Post, "trial", limit=1)
        tx.put(post.but(text=post.text.upper()))
        return post

    before = await stored(old)
    async with AsyncExitStack() as older_bot:
        if redis:
            client = await older_bot.enter_async_context(connect(redis.url))
            news = await older_bot.enter_async_context(client.pubsub())
            await news.subscribe("copydesk:changes")
            await news.get_message(timeout=None)
        else:
            older_bot.enter_context(sole_use_of(old.copydesk_data_dir))
        async with open_store(old) as store:
            with pytest.raises(SetupError, match="older Copydesk is running"):
                await store.run(shout)
    assert await stored(old) == before

    async with open_store(old) as store:
        post = await store.run(shout)
        assert (await store.get(Post, post.id)).text == post.text.upper()
    assert (await stored(old))[0] == 2


@on_every_store
async def test_an_older_backup_is_restored_in_todays_format(old, redis, tmp_path):
    _, before = await stored(old)
    await lay_out("version-1", tmp_path / "then")
    backup = await as_a_backup(tmp_path / "then")
    elsewhere = {"redis_url": redis and redis.url[:-1] + "1", "copydesk_data_dir": tmp_path / "new"}
    settings = Settings(_env_file=None, **elsewhere)
    async with open_store(settings) as store:
        await restore(store.backend, *read_backup(backup))
    assert await stored(settings) == (2, after_the_trial(before))
    assert made_at(backup) is None
