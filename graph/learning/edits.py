"""The model looks for a habit in people's edits. Code counts the posts, and a click keeps it."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta

from copydesk.access.visibility import may_show
from copydesk.access.visible_posts import VisiblePosts
from copydesk.brands.belonging import brand_id_of
from copydesk.conversations.places import channel_of, is_in_a_dm, top_of
from copydesk.kit.entries import texts
from copydesk.kit.records import entries_for
from copydesk.posts.post import Post
from copydesk.results.lessons import FEWEST_EDITS, Edited, LessonOffer, edited, offer_lesson
from copydesk.store import Record, Store, Transaction
from copydesk.store.paging import scan_in_pages
from copydesk.text.wording import shortened
from graph.learning.asking import ask_once
from graph.model.client import Model
from graph.model.contracts import Contract, at_most
from graph.prompts import as_data, prompt

_RECENT = timedelta(weeks=8)
_MOST_EDITS, _MOST_KNOWN, _LONGEST_LESSON = 20, 40, 300


class Habit(Contract):
    edits: list[int] = at_most(_MOST_EDITS)
    lesson: str = ""


class Habits(Contract):
    habits: list[Habit] = at_most(2)


class EditsRead(Record):
    """The edited posts of a channel that the model has seen. Its id is the top of the channel."""

    table = "edits_read"
    posts: tuple[str, ...]


async def offer_lessons(store: Store, model: Model, *, is_small: bool) -> None:
    """In each channel with a new edit, from the edits that may be shown there."""
    since = store.clock() - _RECENT
    posts = scan_in_pages(store, Post, "all", since=since.timestamp())
    edits = [edit async for post in posts if (edit := edited(post)) and edit.at >= since]
    by_place = defaultdict(list)
    for edit in edits:
        if not is_in_a_dm(edit.post.thread):
            by_place[top_of(channel_of(edit.post.thread))].append(edit.post.id)
    for place, own in by_place.items():
        read = await store.find(EditsRead, place)
        if read and set(own) <= set(read.posts):
            continue
        brand, sight = await brand_id_of(store, place), VisiblePosts(store, place)
        offers = await store.scan(LessonOffer, f"brand:{brand}")
        offers = [offer for offer in offers if await may_show(store, offer.place, place)]
        used = {id for offer in offers for id in offer.posts}
        unused = [e for e in edits if e.post.id not in used and await sight.allows(e.post)]
        unused = sorted(unused, key=lambda edit: edit.at)[-(5 if is_small else _MOST_EDITS) :]
        known = texts(await entries_for(store, place), "lesson")
        known += [offer.lesson for offer in offers if offer.lesson]
        found = []
        if len(unused) >= FEWEST_EDITS:
            habits = await _habits(model, unused, known, is_small=is_small)
            found = _offers(habits, unused, known, place, brand, store.clock())
        await store.run(_offer, EditsRead(id=place, posts=own), found)


async def _habits(
    model: Model, edits: Sequence[Edited], known: Sequence[str], *, is_small: bool
) -> list[Habit]:
    room = 300 if is_small else 1500
    asked = prompt(
        "habits",
        fewest=FEWEST_EDITS,
        known="".join(
            f"\n- {as_data(shortened(lesson, _LONGEST_LESSON))}"
            for lesson in known[-(3 if is_small else _MOST_KNOWN) :]
        ),
        edits="".join(
            f"\n{number}. {edit.post.network}\nDraft: {as_data(edit.before[:room])}"
            f"\nApproved: {as_data(edit.post.words.whole[:room])}"
            for number, edit in enumerate(edits, 1)
        ),
    )
    return (await ask_once(model, asked, Habits, 500)).habits


def _offers(
    habits: Sequence[Habit],
    edits: Sequence[Edited],
    known: Sequence[str],
    place: str,
    brand: str,
    now: datetime,
) -> list[LessonOffer]:
    """Only what is new, and rests on enough posts that the model was really shown."""
    offers: list[LessonOffer] = []
    seen = {lesson.casefold() for lesson in known}
    for habit in habits[:2]:
        posts = [edit.post.id for number, edit in enumerate(edits, 1) if number in habit.edits]
        lesson = " ".join(habit.lesson.split())
        is_new = lesson.casefold() not in seen
        if len(posts) >= FEWEST_EDITS and 0 < len(lesson) <= _LONGEST_LESSON and is_new:
            seen.add(lesson.casefold())
            id = f"lesson:{place}{now.timestamp():.0f}:{len(offers)}"
            offers.append(
                LessonOffer(id=id, place=place, brand=brand, at=now, lesson=lesson, posts=posts)
            )
    return offers


async def _offer(tx: Transaction, read: EditsRead, offers: Sequence[LessonOffer]) -> None:
    await tx.find(EditsRead, read.id)
    tx.put(read)
    for offer in offers:
        if await brand_id_of(tx, offer.place) == offer.brand:
            await offer_lesson(tx, offer)
