"""The brake. Any member pulls it, and only an approver lets it go."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from math import nextafter

from copydesk.access.members import Member, require_full_member
from copydesk.conversations.places import channel_of, top_of
from copydesk.errors import Refused
from copydesk.outbox.views import View, refresh, repaint, show
from copydesk.posts.changes import held_back
from copydesk.posts.post import Post
from copydesk.posts.saving import Reminder, save_posts
from copydesk.store import Reader, Record, Store, Transaction
from scheduler.pauses.backlog import AT_A_TIME, Cause, ask_about, awaits_an_answer, gather

_CHANNELS_TOLD_OF = 1000
_MAY_BE_LIVE = "This draft comes from a backup, and may be live already. Check before you approve."


class Pause(Record):
    table = "pause"
    # Empty when it was a restore.
    by: str
    at: datetime
    views: tuple[str, ...]
    resumed_by: str | None = None
    # After a restore: the cards that Slack may show in a later state than the store has.
    cards: tuple[str, ...] = ()
    backed_up_at: datetime | None = None
    to_announce: bool = False
    # When it was resumed, until people have been asked about all that fell due before then.
    ask_up_to: datetime | None = None

    def indexes(self) -> dict[str, float]:
        return {"to announce": 0} if self.to_announce or self.ask_up_to else {}

    @property
    def cause(self) -> Cause:
        return "pause" if self.by else "restore"


class Held(Record):
    """A post to ask about when its pause ends. It has the post's id."""

    table = "held"
    pause: str
    due_at: datetime

    def indexes(self) -> dict[str, float]:
        return {f"pause:{self.pause}": self.due_at.timestamp()}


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
    await begin_pause(
        tx, Pause(id=id, by=by.id, at=at, views=(), to_announce=True), {asked_in: by.id}
    )
    return []


async def announce(store: Store) -> None:
    """Tells the other channels. Finding them takes a while, which no commit must wait for."""
    for pause in await store.scan(Pause, "to announce"):
        if pause.to_announce:
            held = await store.scan(Held, f"pause:{pause.id}", limit=_CHANNELS_TOLD_OF)
            posts = [await store.get(Post, each.id) for each in held]
            posts += await store.scan(Post, "due")
            posts += await store.scan(Post, "scheduled", limit=_CHANNELS_TOLD_OF)
            await store.run_now(_announce_in, pause.id, {channel_of(p.thread) for p in posts})


async def _announce_in(tx: Transaction, id: str, channels: set[str]) -> None:
    if (pause := await tx.get(Pause, id)).to_announce:
        asked_in = channel_of((await tx.get(View, pause.views[0])).thread)
        places = [] if pause.resumed_by else map(top_of, sorted(channels - {asked_in}))
        tx.put(await shown_in(tx, pause.but(to_announce=False), dict.fromkeys(places, "")))


def pause_view(pause: Pause, place: str) -> str:
    return f"{pause.id}:{place}"


async def begin_pause(tx: Transaction, new: Pause, told: Mapping[str, str]) -> None:
    await tx.find(Brake, "brake")
    tx.put(Brake(pause=new.id, asked_at=new.at))
    tx.put(await shown_in(tx, new, told))
    await hold_for_pause(
        tx, new, [post for post in await tx.scan(Post, "due") if post.delivery.reminder]
    )


async def shown_in(tx: Transaction, pause: Pause, told: Mapping[str, str]) -> Pause:
    """`told` gives each place, with whoever gets the message if that place refuses it."""
    for place, person in told.items():
        await show(tx, pause_view(pause, place), place, "pause", pause.id, or_else_to=person)
    return pause.but(views=[*pause.views, *(pause_view(pause, place) for place in told)])


async def hold_for_pause(tx: Transaction, pause: Pause, posts: Sequence[Post]) -> None:
    for post in posts:
        await tx.find(Held, post.id)
        tx.put(Held(id=post.id, pause=pause.id, due_at=post.at or tx.now))
    held = [_held(post, tx.now) for post in posts]
    if pause.by:
        await save_posts(tx, held)
        return
    # After a restore a card or a reminder may say that it went out, which people need to see.
    for post in held:
        tx.put(post)
        if post.delivery.reminder:
            tx.put((await tx.get(Reminder, post.delivery.reminder)).but(outcome="paused"))


async def hold_passed(tx: Transaction, pause: Pause) -> bool:
    """Takes the next few. False when there were none."""
    posts = await _passed(tx, pause, tx.now.timestamp())
    await hold_for_pause(tx, pause, posts)
    return bool(posts)


def maybe_live(draft: Post) -> Post:
    return draft.but(concerns=list(dict.fromkeys([*draft.concerns, _MAY_BE_LIVE])))


def _held(post: Post, now: datetime) -> Post:
    return held_back(post if post.approved_by else maybe_live(post), "paused", now)


async def _passed(reader: Reader, pause: Pause, up_to: float) -> list[Post]:
    """A backup's draft may have been approved and published since, so it is not called missed."""
    posts = await reader.scan(Post, "scheduled", up_to=up_to, limit=AT_A_TIME)
    if not pause.by:
        # A draft with no time has the score 0.
        posts += await reader.scan(
            Post, "waits for approval", since=1, up_to=up_to, limit=AT_A_TIME
        )
    return posts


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
    for view in pause.views:
        await refresh(tx, view)
    await ask_about_held(tx, pause.but(resumed_by=by.id, ask_up_to=tx.now))


async def ending_pause(reader: Reader) -> Pause | None:
    """One that was resumed, with posts still to ask about."""
    return next((p for p in await reader.scan(Pause, "to announce") if p.ask_up_to), None)


async def ask_about_held(tx: Transaction, pause: Pause) -> None:
    """Takes the next few, and asks once none is left."""
    for card in pause.cards[:AT_A_TIME]:
        await repaint(tx, card)
    held = await tx.scan(Held, f"pause:{pause.id}", limit=AT_A_TIME)
    for each in held:
        tx.delete(each)
    posts = [await tx.get(Post, each.id) for each in held]
    posts = [post for post in posts if awaits_an_answer(post, pause.cause)]
    passed = []
    if pause.ask_up_to and len(held) < AT_A_TIME:
        # Timers that had not rung yet, as after downtime.
        passed = await _passed(tx, pause, nextafter(pause.ask_up_to.timestamp(), 0))
    posts += [_held(post, tx.now) for post in passed]
    if max(len(held), len(passed), len(pause.cards)) < AT_A_TIME:
        tx.put(pause.but(cards=(), ask_up_to=None))
        await ask_about(tx, posts, pause.cause)
    else:
        tx.put(pause.but(cards=pause.cards[AT_A_TIME:]))
        await gather(tx, posts, pause.cause)
