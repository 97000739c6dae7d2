"""An index of what each unfinished post mentions, by which a changed fact finds its posts.

It only narrows the search. `rechecking` decides what the change means for each post that it finds.
"""

import asyncio
import re
from collections.abc import Iterator
from functools import lru_cache

from copydesk.checks.claims.facts import facts_in
from copydesk.checks.claims.figures import figures
from copydesk.checks.claims.records import Figure
from copydesk.checks.claims.text import fold
from copydesk.checks.claims.units import CURRENCIES
from copydesk.checks.findings import digest
from copydesk.checks.sources import brief_of
from copydesk.kit.corrections import dropped_words, names
from copydesk.kit.entries import texts
from copydesk.kit.history import KitChange
from copydesk.posts.post import UNLISTED, Post
from copydesk.store import Record, StoreReader, Transaction

# A new value can clear a mark.
_MARKED = "is:marked"
_NUMBER = r"\d+(?:\.\d+)?"
# More than this is read on a thread, so that it does not block the event loop.
_QUICK_CHARACTERS = 3000


class Mentions(Record):
    """Its id is its post's. It is a separate record, so that saving a post seldom rewrites it."""

    table = "mentions"
    terms: tuple[str, ...]

    def indexes(self) -> dict[str, float]:
        return dict.fromkeys(self.terms, 0)


async def index_mentions(tx: Transaction, post: Post, before: Post | None) -> Post:
    """Updates the index for a post that is about to be stored, and returns the post to store."""
    was_listed = before is not None and before.kit_marks.is_listed
    if post.is_closed:
        if was_listed and (known := await tx.find(Mentions, post.id)):
            tx.delete(known)
    elif not (before and was_listed and _basis(before) == _basis(post)):
        brief = await brief_of(tx, post)
        if len(brief) + len(post.words.with_alts) > _QUICK_CHARACTERS:
            terms = await asyncio.to_thread(set, _terms(post, brief))
        else:
            terms = set(_terms(post, brief))
        mentions = Mentions(id=post.id, terms=sorted(terms))
        if mentions != await tx.find(Mentions, post.id):
            tx.put(mentions)
    return post.with_kit_marks(is_listed=not post.is_closed)


def _basis(post: Post) -> object:
    return post.words, post.brief, post.plan, post.checks, post.kit_marks.corrections


def _terms(post: Post, brief: str) -> Iterator[str]:
    text = post.words.with_alts
    yield from names(brief)
    # A row with no card is not checked yet, and will be checked against every correction when it
    # is.
    yield from terms_in(text) if post.card else _words_in(text)
    for fact in (post.checks and post.checks.rests_on) or ():
        # A correction names a fact without the product that stands before it.
        yield from (_fact(fact[found.end() :]) for found in re.finditer(r"^|\. ", fact))
    if post.kit_marks.corrections or any(problem.kind == "claim" for problem in post.problems):
        yield _MARKED


@lru_cache(maxsize=256)
def terms_in(text: str) -> frozenset[str]:
    """Remembered, so that a writer can work them out before the transaction that stores them."""
    terms = _words_in(text)
    for figure in figures(fold(text)):
        is_exact = figure.unit in (*CURRENCIES, "count", "") and not (figure.hedge or figure.role)
        terms.add(_value(figure) if is_exact else _unit(figure))
    return frozenset(terms)


def _words_in(text: str) -> set[str]:
    return {*names(text), *re.findall(_NUMBER, text)}


def _value(figure: Figure) -> str:
    return f"value:{figure.value:g}"


def _unit(figure: Figure) -> str:
    return f"unit:{figure.unit}"


def _fact(text: str) -> str:
    return f"fact:{digest(text)}"


async def posts_to_recheck(reader: StoreReader, change: KitChange) -> set[str] | None:
    """Their ids, or None if any post could be affected, as it can by a ban or a wholly new fact."""
    difference = change.difference
    changed = {text for pair in difference.corrections for text in pair}
    changed.update(texts(difference.announced, "fact"))
    if change.is_an_upgrade or any(e.text not in changed for e in difference.touched):
        return None
    wanted = {_MARKED}
    for old, new in difference.corrections:
        if _lost_a_promise(old, new):
            return None
        wanted.update([_fact(old)], dropped_words(old, new), _lost_figures(old, new))
    for fact in difference.announced:
        if not (product := names(fact.topic)):
            return None
        wanted |= product
    found = {post.id for post in await reader.scan(Post, UNLISTED)}
    for term in wanted:
        found.update(mentions.id for mentions in await reader.scan(Mentions, term))
    return found


def _lost_figures(old: str, new: str) -> Iterator[str]:
    yield from {*re.findall(_NUMBER, old)} - {*re.findall(_NUMBER, new)}
    kept = {(figure.unit, figure.value) for figure, _ in facts_in(new, None).stated}
    for figure, _ in facts_in(old, None).stated:
        if (figure.unit, figure.value) not in kept:
            yield from (_value(figure), _unit(figure))


def _lost_a_promise(old: str, new: str) -> bool:
    """A post can say "best-selling" or "weekly" in words that the fact does not have."""
    before, after = (
        {*(boast.name for boast in facts.boasts), *(said for _, said in facts.frequencies)}
        for facts in (facts_in(old, None), facts_in(new, None))
    )
    return bool(before - after)
