"""What the step to format 2 does for a team whose data format 1 wrote."""

import json

import pytest

from copydesk.access.members import Member
from copydesk.access.visibility import may_show
from copydesk.brands.brand import WORKSPACE
from copydesk.brands.managing import give_brand
from copydesk.brands.moving import left_behind
from copydesk.kit.records import entries_for, load_kit
from copydesk.posts.post import Post
from copydesk.store.backend import ABSENT, Expected, Key, Write
from copydesk.store.opening import open_store
from copydesk.store.sqlite import open_sqlite
from sandbox.slack import CHANNEL, LEAD
from tests.formats.samples import contents, lay_out
from tests.formats.save import team_in
from tests.publishers.mastodon import MastodonServer
from tests.publishers.server import Live
from tests.team import START, Thread

pytestmark = pytest.mark.slow

PHOTO = "Look"


@pytest.fixture
async def settings(tmp_path):
    return await lay_out("version-1-busy", tmp_path)


def thread_of(team, post):
    return Thread(team.slack, *post.thread.split(":"))


async def post_saying(store, words):
    return next(post for post in await store.scan(Post, "all") if post.text.startswith(words))


async def in_format_1(folder, *writes):
    """For states that the sample lacks. Each is spelled out as format 1 stored it."""
    async with open_sqlite(folder / "data") as old:
        rows = {write.key: await old.read(write.key) for write in writes}
        seen = {key: row.revision if row else ABSENT for key, row in rows.items()}
        await old.commit(Expected(seen, {}), list(writes))


def record(table, indexes=None, **fields):
    return Write(Key(table, fields["id"]), json.dumps(fields), indexes or {})


async def the_photo_post(folder):
    records, _ = await contents(folder)
    posts = [(json.loads(text), at) for key, text, at in records if key.table == "post"]
    return next((fields, at) for fields, at in posts if fields["text"] == PHOTO)


async def test_a_stored_photo_loses_its_tags_and_keeps_its_approval(settings, tmp_path):
    ((name, before),) = (await contents(tmp_path))[1].items()
    async with team_in(tmp_path) as team:
        await team.pass_time(hours=2)
        (reminder,) = thread_of(team, await post_saying(team.store, PHOTO)).reminders()
        ((shown, _),) = reminder.pictures
        stored = await team.store.backend.read_file(name)
    assert [b"Exif" in content for content in (before, stored, shown)] == [True, False, False]


async def test_rows_with_no_card_are_held_against_a_price_that_had_changed(settings, tmp_path):
    async with team_in(tmp_path) as team:
        thread = thread_of(team, await post_saying(team.store, "Day 25"))
        await team.quiet()
        (file,) = thread.cards(".csv")
        await file.click(file.buttons[0])
        await team.quiet()
        assert [card.marked for card in thread.posts()] == [["$49"]] * 25


async def test_only_a_guests_campaign_is_kept_from_the_workspaces_kit(settings):
    async with open_store(settings, take_over=True) as store:
        posts = [await post_saying(store, words) for words in ("Say hello", PHOTO)]
        assert [await may_show(store, WORKSPACE, post.thread) for post in posts] == [False, True]


async def test_an_approved_post_that_fails_a_new_check_does_not_go_out(settings, tmp_path):
    post, indexes = await the_photo_post(tmp_path)
    await in_format_1(tmp_path, record("post", indexes, **post | {"text": "Look :acme_logo:"}))
    async with team_in(tmp_path) as team:
        thread = thread_of(team, await post_saying(team.store, PHOTO))
        await team.pass_time(hours=2)
        assert thread.cards("An upgrade brought new checks")
        assert (thread.posts()[0].marked, thread.reminders()) == ([":acme_logo:"], [])


async def test_a_post_held_by_a_pause_is_asked_about_when_it_ends(settings, tmp_path):
    post, indexes = await the_photo_post(tmp_path)
    indexes = {name: at for name, at in indexes.items() if name not in ("scheduled", "alarm")}
    await in_format_1(
        tmp_path,
        record("post", indexes | {"missed": indexes["all"]}, **post | {"state": "missed"}),
        record(
            "pause",
            id="p",
            by=LEAD,
            at=START.isoformat(),
            views=[],
            held=[post["id"]],
            resumed_by=None,
        ),
        record("brake", id="brake", pause="p"),
    )
    async with team_in(tmp_path) as team:
        await team.slack.command(LEAD, CHANNEL, "/copydesk resume")
        thread = thread_of(team, await post_saying(team.store, PHOTO))
        await thread.card("1 post fell due while everything was paused")


async def test_a_published_post_keeps_its_note_and_can_have_its_figures_fetched(settings, tmp_path):
    post, indexes = await the_photo_post(tmp_path)
    at = START.isoformat()
    history = [*post["history"], {"action": "posted", "by": "", "at": at}]
    post |= {"state": "posted", "via": "Mastodon", "results": "our best yet", "history": history}
    listed = {name: at for name, at in indexes.items() if name.startswith(("all", "thread:"))}
    await in_format_1(
        tmp_path,
        record("post", listed | {"posted": indexes["all"]}, **post | {"network": "mastodon"}),
        record(
            "publication",
            id="p",
            post=post["id"],
            network="mastodon",
            via="Mastodon",
            approved={"text": PHOTO},
            started_at=at,
            next_at=None,
            done=[{"id": "100"}],
        ),
    )
    async with team_in(tmp_path) as team, MastodonServer(team.clock) as server:
        server.published.append(Live("100", "mastodon", PHOTO))
        server._created["100"] = START
        await team.start(**{name.lower(): value for name, value in server.settings.items()})
        thread = thread_of(team, await post_saying(team.store, PHOTO))
        listing = await team.reply_to(thread, "show results")
        assert "34 likes" in listing.text
        assert "our best yet" in listing.text


async def test_an_unanswered_doubt_brings_a_nudge(settings, tmp_path):
    post, indexes = await the_photo_post(tmp_path)
    indexes = {name: at for name, at in indexes.items() if name not in ("scheduled", "alarm")}
    in_doubt = post | {"state": "unknown", "trouble": "Postiz did not confirm it.", "via": "Postiz"}
    await in_format_1(tmp_path, record("post", indexes | {"unknown": indexes["all"]}, **in_doubt))
    async with team_in(tmp_path) as team:
        await team.pass_time(hours=2)
        assert team.direct(LEAD, "cannot tell whether")


async def test_old_campaigns_stay_with_the_workspace_when_their_channel_is_given_a_brand(settings):
    async with open_store(settings, take_over=True) as store:
        post = await post_saying(store, PHOTO)
        kit = await entries_for(store, post.thread)
        lead = Member(id=LEAD, name="Lead", zone="UTC", standing="member")
        await store.run(give_brand, CHANNEL, "Acme", lead)
        assert kit == await entries_for(store, post.thread) != []
        assert [e.text for e in await entries_for(store, f"{CHANNEL}:9.9")] == [
            e.text for e in (await load_kit(store, CHANNEL)).entries
        ]
        assert [left.brand.id for left in await left_behind(store, CHANNEL)] == [WORKSPACE]
