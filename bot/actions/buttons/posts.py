"""The buttons of a post's card and its reminder that act at once."""

from collections.abc import Callable

from bot.slack.verbs import Click, button, its_post
from copydesk.posts import changes, saving, singles
from copydesk.posts.post import Post
from copydesk.posts.saving import save_post
from copydesk.store import Transaction
from scheduler.files.export.long_copy import send_words
from scheduler.pauses import holds, pausing
from scheduler.publishing import outcomes


@button("approve")
async def approve(click: Click) -> list[str]:
    await _change_as_seen(click, changes.approve)
    return await _if_paused(click.tx, await _thread_of(click))


@button("approve_all")
async def approve_all(click: Click) -> list[str]:
    press = click.press
    left_out = await saving.approve_all(click.tx, press.subject, press.versions, click.by)
    return left_out + await _if_paused(click.tx, press.subject)


@button("post_now")
async def post_now(click: Click) -> None:
    await pausing.require_unpaused(click.tx, await _thread_of(click))
    await _change_as_seen(click, changes.post_now)


@button("snooze", stops=its_post)
async def snooze(click: Click) -> None:
    await _change_as_seen(click, changes.snooze)


@button("posted", stops=its_post, needs_its_brand=False)
async def mark_posted(click: Click) -> None:
    await _change_as_seen(click, changes.mark_posted)


@button("not_live", needs_its_brand=False)
async def not_live(click: Click) -> None:
    await _change_as_seen(click, changes.not_live)


@button("skip", stops=its_post, needs_its_brand=False)
async def skip(click: Click) -> list[str]:
    id, seen = click.press.subject, click.press.version
    return await outcomes.skip_post(click.tx, id, seen_version=seen, by=click.by)


@button("unskip")
async def unskip(click: Click) -> None:
    post = await click.tx.get(Post, click.press.subject)
    await save_post(click.tx, changes.unskip(post, by=click.by, now=click.tx.now))


@button("release")
async def release(click: Click) -> None:
    post = await click.tx.get(Post, click.press.subject)
    await holds.save_released(click.tx, [changes.release(post, by=click.by, now=click.tx.now)])


@button("pick")
async def pick(click: Click) -> None:
    await singles.pick(click.tx, click.press.subject, int(click.press.seen), click.by)


async def _change_as_seen(click: Click, change: Callable[..., Post]) -> None:
    tx, press = click.tx, click.press
    post = await tx.get(Post, press.subject)
    await save_post(tx, change(post, seen_version=press.version, by=click.by, now=tx.now))


async def _thread_of(click: Click) -> str:
    return (await click.tx.get(Post, click.press.subject)).thread


async def _if_paused(tx: Transaction, thread: str) -> list[str]:
    paused = await pausing.what_is_paused(tx, thread)
    return [f"{paused} is paused, so nothing goes out until an approver resumes."] * bool(paused)


@button("download")
async def download(click: Click) -> None:
    post = await click.tx.get(Post, click.press.subject)
    changes.require_poster(post, click.by)
    standing = "as approved" if post.approved_by else "which is not approved"
    await send_words(click.tx, f"{click.id}:file", post, f"{post.name}, {standing}.", click.by.id)
