"""The index must find every post that a changed fact bears on, and not the whole calendar."""

import re

import pytest

from copydesk.checks.claims import Source, trace
from copydesk.kit.corrections import outdated_by, stale_spans
from copydesk.kit.entries import Entry
from copydesk.kit.history import Difference, KitChange
from copydesk.kit.mentions import index_mentions, posts_to_recheck
from copydesk.posts.post import Post
from copydesk.posts.values import Checks
from copydesk.store import Store
from copydesk.store.sqlite import open_sqlite
from copydesk.text.relevance import sentences
from tests.units.copydesk.test_claims import SHEETS


@pytest.fixture
async def store(tmp_path):
    async with open_sqlite(tmp_path) as backend:
        yield Store(backend)


async def put(tx, texts, facts=(), is_listed=True):
    for text in dict.fromkeys(texts):
        fields = {"thread": "C:1", "number": 1, "owner": "U", "network": "x", "zone": "UTC"}
        rests_on = trace(text, [Source(fact, fact) for fact in facts]).relied_on
        checks = Checks(limit=280, rests_on=rests_on)
        post = Post(id=text, card="card", text=text, brief=text, checks=checks, **fields)
        tx.put(await index_mentions(tx, post, None) if is_listed else post)


async def found(store, **difference):
    change = KitChange(
        id="1", number=1, scope="", thread="C:1", difference=Difference(**difference)
    )
    return await posts_to_recheck(store, change)


async def test_a_changed_price_finds_only_the_posts_that_could_give_it(store):
    await store.run(put, [f"Model {n} costs ${100 + n}." for n in range(50)] + ["Under $110!"])
    await store.run(put, ["From before the index."], is_listed=False)
    new = Entry("fact", "Model 7 costs $5.", "Model 7")
    change = {"added": [new], "corrections": [("Model 7 costs $107.", new.text)]}
    assert await found(store, **change) == {
        "Model 7 costs $107.",
        "Under $110!",
        "From before the index.",
    }
    assert await found(store, added=[Entry("banned", "epic")]) is None


@pytest.mark.parametrize("sheet", list(SHEETS)[::25], ids=lambda sheet: sheet[:12])
async def test_it_misses_no_post_that_reading_every_one_would_find(store, sheet):
    posts = [re.sub(r"[«»]|^\? ", "", post) for post in SHEETS[sheet]]
    await store.run(put, posts, sentences(sheet))
    for old in sentences(sheet):
        new = re.sub(r"\d+", lambda number: str(int(number[0]) * 3 + 1), old, count=1)
        for now in {new, ""} - {old}:
            ids = await found(store, corrections=[(old, now)])
            missed = [p for p in posts if ids is not None and p not in ids]
            assert not [post for post in missed if stale_spans(post, old, now)], (old, now)
        ids = await found(store, announced=[fact := Entry("fact", new, max(new.split(), key=len))])
        assert not [
            p for p in posts if ids is not None and p not in ids and [*outdated_by(fact, p)]
        ]
