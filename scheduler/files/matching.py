"""Finds the post that a row of a corrected sheet means, when its words or its time have changed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from pathlib import PurePath
from typing import NamedTuple

from copydesk.posts.post import Post
from copydesk.store import Record
from scheduler.files.parsing.sheet import Row, comparable

# The share of their three-letter pieces that two versions of a text have in common.
_ALIKE = 0.45
_MOST_PAIRS = 100_000


class Origin(Record):
    """What a file last said about a post. It has the post's id."""

    table = "origin"
    # Shared by the posts of one version of a sheet.
    file: str
    name: str
    row: Row

    def indexes(self) -> dict[str, float]:
        return {"all": 0}


class Earlier(NamedTuple):
    post: Post
    origin: Origin


Pair = tuple[Row, Earlier]


def corrections(
    rows: Sequence[Row],
    name: str,
    open_ones: Sequence[Earlier],
    unchanged: Sequence[Earlier],
    account_of: Callable[[Row], str],
) -> tuple[list[Pair], list[Earlier]]:
    """Rows with the posts that they correct, and the posts whose rows are gone.

    Next month's sheet may reuse a text or a time of day. So a file corrects an earlier one only
    if it accounts for half of that one's posts, or of its own rows.
    """
    pieces = cache(_pieces)

    def likeness(row: Row, old: Earlier) -> float:
        ours, theirs = pieces(row.text), pieces(old.origin.row.text)
        return len(ours & theirs) / len(ours | theirs)

    def is_a_slip(row: Row, old: Earlier) -> bool:
        return row.at is not None and likeness(row, old) >= _ALIKE

    left = _Unpaired(rows, open_ones, likeness, cache(account_of))
    # A post that went out cannot be moved: the same words on another day are a repeat.
    slips = left.pair(lambda row: row.at, is_a_slip)
    moved = left.pair(lambda row: comparable(row.text), lambda _, old: not old.post.is_closed)
    replaced = left.pair(
        lambda row: row.at, lambda row, old: bool(row.at) or likeness(row, old) >= _ALIKE
    )

    signs = [*unchanged, *(old for _, old in (*slips, *moved))]
    signs += [old for _, old in replaced if _are_named_alike(name, old.origin.name)]
    sizes = Counter(old.origin.file for old in (*open_ones, *unchanged))
    own_size = len(rows) + len(unchanged)
    versions = {
        file
        for file, count in Counter(old.origin.file for old in signs).items()
        if 2 * count >= sizes[file] or 2 * count >= own_size > 2
    }
    left.keep_only(lambda old: old.origin.file in versions and not old.post.is_closed)
    both = left.pair(lambda _: None, lambda row, old: likeness(row, old) >= _ALIKE + 0.25)
    pairs = [(row, old) for row, old in (*moved, *replaced) if old.origin.file in versions]
    return [*slips, *pairs, *both], left.posts


class _Unpaired:
    def __init__(
        self,
        rows: Sequence[Row],
        posts: Sequence[Earlier],
        likeness: Callable[[Row, Earlier], float],
        account_of: Callable[[Row], str],
    ) -> None:
        self._account_of = account_of
        self._rows, self.posts, self._likeness = list(rows), list(posts), likeness

    def keep_only(self, test: Callable[[Earlier], bool]) -> None:
        self.posts = list(filter(test, self.posts))

    def pair(
        self, shared: Callable[[Row], Hashable], test: Callable[[Row, Earlier], bool]
    ) -> list[Pair]:
        """Takes out the pairs that share this and pass the test, those most alike first."""
        possible = [pair for pair in self._sharing(shared) if test(*pair)]
        pairs: dict[int, Pair] = {}
        taken = set()
        for row, old in sorted(possible, key=lambda pair: -self._likeness(*pair)):
            if id(row) not in pairs and old.post.id not in taken:
                pairs[id(row)] = row, old
                taken.add(old.post.id)
        self._rows = [row for row in self._rows if id(row) not in pairs]
        self.keep_only(lambda old: old.post.id not in taken)
        return list(pairs.values())

    def _sharing(self, shared: Callable[[Row], Hashable]) -> Iterator[Pair]:
        groups = defaultdict(list)
        for old in self.posts:
            groups[old.post.network, shared(old.origin.row)].append(old)
        budget = _MOST_PAIRS
        for row in self._rows:
            group = groups.get((row.network, shared(row)), [])
            if (budget := budget - len(group)) < 0:
                return
            for old in group:
                if len({self._account_of(row), self._account_of(old.origin.row)} - {""}) < 2:
                    yield row, old


def _pieces(text: str) -> frozenset[str]:
    padded = f"  {comparable(text).casefold()} "
    return frozenset(padded[n : n + 3] for n in range(len(padded) - 2))


def _are_named_alike(one: str, other: str) -> bool:
    """As “plan.csv” and “Plan v2 (1).xlsx” are."""
    short, long = sorted((PurePath(name).stem.casefold() for name in (one, other)), key=len)
    return bool(short) and long.startswith(short)
