"""The brake. Any member pulls it, and only an approver lets it go."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from copydesk.calendar import save_post
from copydesk.errors import Refused
from copydesk.members import Member, require_full_member
from copydesk.outbox import View, refresh, repaint, show
from copydesk.places import channel_of, top_of
from copydesk.post_changes import held_back
from copydesk.posts import Post
from copydesk.store import Reader, Record, Transaction
from scheduler.backlog import ask_about

_CHANNELS_TOLD_OF = 1000


class Pause(Record):
    table = "pause"
    # Empty when it was a restore.
    by: str
    at: datetime
    views: tuple[str, ...]
    held: tuple[str, ...] = ()
    resumed_by: str | None = None
    # After a restore: the cards that Slack may show in a later state than the store has.
    cards: tuple[str, ...] = ()
    to_announce: bool = False

    def indexes(self) -> dict[str, float]:
        return {"to announce": 0} if self.to_announce else {}


class Brake(Record):
    """One record, so that whatever found it off conflicts with a pause that lands meanwhile."""

    table = "brake"
    id: str = "brake"
    pause: str | None
    # When a pause was last asked for. A resume that was asked for earlier cannot end it.
    asked_at: datetime | None = None


async def current_pause(reader: Reader) -> Pause | None:
    brake = await reader.find(Brake, "brake")
    return await reader.get(Pause, brake.pause) if brake and brake.pause else None


async def require_unpaused(reader: Reader) -> None:
    if await current_pause(reader):
        raise Refused("Everything is paused. An approver can resume it.")


async def pause(tx: Transaction, id: str, asked_in: str, by: Member, at: datetime) -> list[str]:
    """Returns what the person should be told besides its card."""
    require_full_member(by, "pause everything")
    if (brake := await tx.find(Brake, "brake")) and brake.pause:
        tx.put(brake.but(asked_at=max(at, brake.asked_at or at)))
        return ["Everything is already paused."]
    await begin_pause(tx, Pause(id=id, by=by.id, at=at, views=(), to_announce=True), [asked_in])
    return []


async def announce(tx: Transaction) -> None:
    """Tells the other channels. Finding them takes a while, which the pause must not wait for."""
    for pause in await tx.scan(Pause, "to announce"):
        posts = [await tx.get(Post, id) for id in pause.held[:_CHANNELS_TOLD_OF]]
        posts += await tx.scan(Post, "due")
        posts += await tx.scan(Post, "scheduled", limit=_CHANNELS_TOLD_OF)
        asked_in = (await tx.get(View, pause.views[0])).thread
        channels = {channel_of(post.thread) for post in posts} - {channel_of(asked_in)}
        places = [] if pause.resumed_by else map(top_of, sorted(channels))
        tx.put(await _shown_in(tx, pause.but(to_announce=False), places))


def pause_view(pause: Pause, place: str) -> str:
    return f"{pause.id}:{place}"


async def begin_pause(tx: Transaction, new: Pause, told: Iterable[str]) -> None:
    await tx.find(Brake, "brake")
    tx.put(Brake(pause=new.id, asked_at=new.at))
    reminded = [post for post in await tx.scan(Post, "due") if post.reminder]
    await hold_for_pause(tx, await _shown_in(tx, new, told, or_else_to=new.by), reminded)


async def _shown_in(
    tx: Transaction, pause: Pause, places: Iterable[str], or_else_to: str = ""
) -> Pause:
    views = {pause_view(pause, place): place for place in places}
    for view, place in views.items():
        await show(tx, view, place, "pause", pause.id, or_else_to=or_else_to)
    return pause.but(views=[*pause.views, *views])


async def hold_for_pause(tx: Transaction, pause: Pause, posts: Sequence[Post]) -> None:
    tx.put(pause.but(held=[*pause.held, *(post.id for post in posts)]))
    for post in posts:
        held = held_back(post, "paused", tx.now)
        if pause.by or post.state != "scheduled":
            await save_post(tx, held)
        else:
            # After a restore its card may say that it went out, which people need to see.
            tx.put(held)


async def resume(tx: Transaction, by: Member, at: datetime, seen_pause: str | None = None) -> None:
    if by.standing != "approver":
        raise Refused("Only an approver can resume, and you are not one here.")
    pause = await current_pause(tx)
    if pause is None:
        raise Refused("Nothing is paused.")
    if seen_pause not in (None, pause.id):
        raise Refused("That pause is over, and a newer one is on. Use its message.")
    if at < ((await tx.get(Brake, "brake")).asked_at or at):
        raise Refused("A pause came after your resume, so it stands. To end it, resume again.")
    tx.put(Brake(pause=None))
    tx.put(pause.but(resumed_by=by.id, cards=()))
    for card in pause.cards:
        await repaint(tx, card)
    for view in pause.views:
        await refresh(tx, view)
    held = [await tx.get(Post, id) for id in dict.fromkeys(pause.held)]
    # Timers that have not rung yet, as after downtime.
    passed = await tx.scan(Post, "scheduled", up_to=tx.now.timestamp())
    posts = [*(p for p in held if p.is_held), *(held_back(p, "paused", tx.now) for p in passed)]
    await ask_about(tx, posts, "pause" if pause.by else "restore")
