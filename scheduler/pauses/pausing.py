"""Pausing everything, or one brand. Any full member can pause, and only an approver can resume."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from math import inf, nextafter

from copydesk.access.members import Member, require_full_member
from copydesk.brands.belonging import brand_id_of, place_for_news
from copydesk.brands.brand import WORKSPACE, has_brands, is_a_brand, load_brand
from copydesk.conversations.places import channel_of, direct_to, is_in_a_dm, top_of
from copydesk.errors import Refused
from copydesk.outbox.views import View, refresh, repaint, show
from copydesk.posts.changes import held_back
from copydesk.posts.post import Post
from copydesk.posts.saving import Reminder, save_posts
from copydesk.store import Record, Store, StoreReader, Transaction
from copydesk.store.paging import PAGE, scan_in_pages
from scheduler.pauses.backlog import AT_A_TIME, Cause, ask_about, awaits_an_answer, gather

RESUMED = "Resumed."
_EVERYTHING = "brake"
_CHANNELS_TOLD_OF = 1000
_MAY_BE_LIVE = "This draft comes from a backup, and may be live already. Check before you approve."


class Pause(Record):
    table = "pause"
    # Empty when it was a restore.
    by: str
    at: datetime
    views: tuple[str, ...]
    # Empty when it is of everything.
    brand: str = ""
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
        return "brand pause" if self.brand else "pause" if self.by else "restore"


class Held(Record):
    """A post to ask about when its pause ends. It has the post's id."""

    table = "held"
    pause: str
    due_at: datetime

    def indexes(self) -> dict[str, float]:
        return {f"pause:{self.pause}": self.due_at.timestamp()}


class Brake(Record):
    """A record that delivery reads, so that it conflicts with a pause that lands meanwhile.

    One is for everything, and each brand has one under its own id.
    """

    table = "brake"
    id: str = _EVERYTHING
    pause: str | None
    # When a pause was last asked for. A resume that was asked for earlier cannot end it.
    asked_at: datetime | None = None

    def indexes(self) -> dict[str, float]:
        return {"on for a brand": 0} if self.pause and self.id != _EVERYTHING else {}


async def current_pause(reader: StoreReader, brand: str = "") -> Pause | None:
    """The pause of everything, or of this brand alone. For a post, ask `pause_over`."""
    brake = await reader.find(Brake, brand or _EVERYTHING)
    return await reader.get(Pause, brake.pause) if brake and brake.pause else None


async def pause_over(reader: StoreReader, place: str) -> Pause | None:
    """The pause that keeps this place's posts from going out."""
    for brand in ("", *await _stopped_by(reader, place)):
        if pause := await current_pause(reader, brand):
            return pause
    return None


async def _stopped_by(reader: StoreReader, place: str) -> list[str]:
    """The brands whose pause stops this place.

    What a channel planned before it had a brand is probably that client's, so it stops too.
    """
    brand = await brand_id_of(reader, place)
    if brand != WORKSPACE or is_in_a_dm(place):
        return [brand]
    return list(dict.fromkeys([brand, await brand_id_of(reader, channel_of(place))]))


async def what_is_paused(reader: StoreReader, place: str) -> str:
    """ "Everything" or "The brand X", to begin a sentence. Empty if this place is not paused."""
    pause = await pause_over(reader, place)
    return await _subject(reader, pause.brand) if pause else ""


async def _subject(reader: StoreReader, brand: str) -> str:
    return f"The brand {(await load_brand(reader, brand)).name}" if brand else "Everything"


async def covers(reader: StoreReader, pause: Pause, post: Post) -> bool:
    return not pause.brand or pause.brand in await _stopped_by(reader, post.thread)


async def require_unpaused(reader: StoreReader, place: str) -> None:
    if paused := await what_is_paused(reader, place):
        raise Refused(f"{paused} is paused. An approver can resume it.")


async def pause(
    tx: Transaction, id: str, asked_in: str, by: Member, at: datetime, brand: str = ""
) -> list[str]:
    """Pauses one brand, or with none, everything. Returns what to say besides its card."""
    require_full_member(by, "pause a brand" if brand else "pause everything")
    if (brake := await tx.find(Brake, brand or _EVERYTHING)) and brake.pause:
        tx.put(brake.but(asked_at=max(at, brake.asked_at or at)))
        return [f"{await _subject(tx, brand)} is already paused."]
    new = Pause(id=id, by=by.id, at=at, views=(), brand=brand, to_announce=True)
    is_elsewhere = brand and brand != await brand_id_of(tx, asked_in)
    await begin_pause(tx, new, {direct_to(by.id, brand) if is_elsewhere else asked_in: by.id})
    return ["I paused that brand. Its card is in our direct messages."] if is_elsewhere else []


async def announce(store: Store) -> None:
    """Tells the other channels. Finding them takes a while, which no commit must wait for."""
    for pause in await store.scan(Pause, "to announce"):
        if pause.to_announce:
            held = await store.scan(Held, f"pause:{pause.id}", limit=_CHANNELS_TOLD_OF)
            posts = [await store.get(Post, one.id) for one in held]
            for state in ("due", "scheduled"):
                posts += await _covered(store, pause, state, _CHANNELS_TOLD_OF)
            places = {
                await place_for_news(store, thread) if pause.brand else top_of(channel_of(thread))
                for thread in {post.thread for post in posts}
            }
            await store.run_now(_announce_in, pause.id, places)


async def _announce_in(tx: Transaction, id: str, places: set[str]) -> None:
    if (pause := await tx.get(Pause, id)).to_announce:
        asked_in = (await tx.get(View, pause.views[0])).thread
        others = [] if pause.resumed_by else places - {asked_in, top_of(channel_of(asked_in))}
        told = dict.fromkeys(sorted(others), "")
        tx.put(await shown_in(tx, pause.but(to_announce=False), told))


async def _covered(
    reader: StoreReader, pause: Pause, index: str, most: int, up_to: float = inf
) -> list[Post]:
    """The first few, however many of other brands come before them."""
    found = []
    async for post in scan_in_pages(reader, Post, index, up_to=up_to, first=min(most, PAGE)):
        if await covers(reader, pause, post):
            found.append(post)
        if len(found) == most:
            break
    return found


def pause_view(pause: Pause, place: str) -> str:
    return f"{pause.id}:{place}"


async def begin_pause(tx: Transaction, new: Pause, told: Mapping[str, str]) -> None:
    await tx.find(Brake, id := new.brand or _EVERYTHING)
    tx.put(Brake(id=id, pause=new.id, asked_at=new.at))
    tx.put(await shown_in(tx, new, told))
    reminded = [post for post in await tx.scan(Post, "due") if post.delivery.reminder]
    await hold_for_pause(tx, new, [post for post in reminded if await covers(tx, new, post)])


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
    """Holds back a batch of posts that fell due in the pause. False when there were none."""
    posts = await _passed(tx, pause, tx.now.timestamp())
    await hold_for_pause(tx, pause, posts)
    return bool(posts)


def maybe_live(draft: Post) -> Post:
    return draft.but(concerns=list(dict.fromkeys([*draft.concerns, _MAY_BE_LIVE])))


def _held(post: Post, now: datetime) -> Post:
    return held_back(post if post.approved_by else maybe_live(post), "paused", now)


async def _passed(reader: StoreReader, pause: Pause, up_to: float) -> list[Post]:
    """A backup's draft may have been approved and published since, so it is not called missed."""
    posts = await _covered(reader, pause, "scheduled", AT_A_TIME, up_to)
    if not pause.by:
        # A draft with no time has the score 0.
        posts += await reader.scan(
            Post, "waits for approval", since=1, up_to=up_to, limit=AT_A_TIME
        )
    return posts


async def resume(
    tx: Transaction, by: Member, at: datetime, seen_pause: str | None = None, *, place: str = ""
) -> str:
    """Ends one pause: the one that was seen, or the one over a place, or a brand's own.

    The workspace's approvers end a pause of everything, and a brand's approvers end its own.
    """
    if seen_pause:
        seen = await tx.find(Pause, seen_pause)
        pause = await current_pause(tx, seen.brand if seen else "")
    elif place and not is_a_brand(place):
        pause = await pause_over(tx, place)
    else:
        pause = await current_pause(tx, place)
    brand = await load_brand(tx, (pause and pause.brand) or WORKSPACE)
    if pause is None:
        raise Refused(await _nothing_to_resume(tx))
    if not brand.is_approved_by(by):
        whose = f"of {brand.title}" if await has_brands(tx) else "here"
        raise Refused(f"Only an approver can resume, and you are not one {whose}.")
    if seen_pause not in (None, pause.id):
        raise Refused("That pause has ended, and a newer one has begun. Click Resume on that one.")
    brake = await tx.get(Brake, pause.brand or _EVERYTHING)
    if at < (brake.asked_at or at):
        raise Refused("Someone paused after you resumed. To end that pause, resume again.")
    tx.put(Brake(id=brake.id, pause=None))
    for view in pause.views:
        await refresh(tx, view)
    await ask_about_held(tx, pause.but(resumed_by=by.id, ask_up_to=tx.now))
    if pause.brand:
        return RESUMED + " Everything is still paused, though." * bool(await current_pause(tx))
    return RESUMED + " A brand that was paused alone stays paused." * bool(await brand_pauses(tx))


async def _nothing_to_resume(reader: StoreReader) -> str:
    if await current_pause(reader):
        return "That brand has no pause of its own. Everything is paused, which “resume” ends."
    if await brand_pauses(reader):
        return "That is not paused. My Home tab shows the brands that are."
    return "Nothing is paused."


async def brand_pauses(reader: StoreReader) -> list[Pause]:
    brakes = await reader.scan(Brake, "on for a brand")
    return [pause for brake in brakes if (pause := await current_pause(reader, brake.id))]


async def ending_pauses(reader: StoreReader) -> list[Pause]:
    """Those that were resumed, with posts still to ask about."""
    return [pause for pause in await reader.scan(Pause, "to announce") if pause.ask_up_to]


async def fell_due_in_a_pause(reader: StoreReader, post: Post) -> bool:
    """Whether it fell due in a pause that has just ended, whose question will list it."""
    for pause in await ending_pauses(reader):
        if post.has_passed(pause.ask_up_to or pause.at) and await covers(reader, pause, post):
            return True
    return False


async def ask_about_held(tx: Transaction, pause: Pause) -> None:
    """After a resume: collects a batch of held-back posts, and asks once none is left."""
    for card in pause.cards[:AT_A_TIME]:
        await repaint(tx, card)
    held = await tx.scan(Held, f"pause:{pause.id}", limit=AT_A_TIME)
    for one in held:
        tx.delete(one)
    posts = [await tx.get(Post, one.id) for one in held]
    posts = [post for post in posts if awaits_an_answer(post, pause.cause)]
    passed = []
    if pause.ask_up_to and len(held) < AT_A_TIME:
        # Timers that had not rung yet, as after downtime.
        passed = await _passed(tx, pause, nextafter(pause.ask_up_to.timestamp(), 0))
    posts += [_held(post, tx.now) for post in passed]
    posts = [post for post in posts if not await _hand_over(tx, pause, post)]
    if max(len(held), len(passed), len(pause.cards)) < AT_A_TIME:
        tx.put(pause.but(cards=(), ask_up_to=None))
        await ask_about(tx, posts, pause.cause)
    else:
        tx.put(pause.but(cards=pause.cards[AT_A_TIME:]))
        await gather(tx, posts, pause.cause)


async def _hand_over(tx: Transaction, ended: Pause, post: Post) -> bool:
    """A post that was under two pauses is asked about when the second ends."""
    other = await pause_over(tx, post.thread)
    if not (other and ended.by and other.brand != ended.brand):
        return False
    await tx.find(Held, post.id)
    tx.put(Held(id=post.id, pause=other.id, due_at=post.at or tx.now))
    await save_posts(tx, [post])
    return True
