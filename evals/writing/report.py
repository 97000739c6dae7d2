"""The pass marks, and what a run prints."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from evals.writing.cases import Pair, Written
from evals.writing.counting import missed

# In percent.
LEAST_PREFERRED = 60
MOST_LOST = 20
LEAST_WISHES_MET = 95


class Opinion(NamedTuple):
    # 1 for Copydesk, -1 for the plain prompt.
    vote: int
    reason: str
    # Each side's unsupported claims.
    copydesk: list[str]
    plain: list[str]


class Judged(NamedTuple):
    pair: Pair
    as_a: Opinion
    as_b: Opinion

    @property
    def outcome(self) -> Literal["preferred", "level", "lost"]:
        """A win takes both orders. A loss takes only one, if the other is level."""
        votes = self.as_a.vote + self.as_b.vote
        if votes < 0 or not self.pair.copydesk:
            return "lost"
        return "preferred" if votes == 2 else "level"


def shown(posts: Sequence[Written]) -> str:
    lines = [
        f"Post {number}, {post.network}, {post.day or 'at once'}:\n«{post.whole}»"
        for number, post in enumerate(posts, 1)
    ]
    return "\n\n".join(lines) or "No posts."


def described(one: Judged, *, in_full: bool) -> str:
    lines = [f"\n## {one.pair.case.name}: {one.outcome}"]
    for letter, opinion in (("A", one.as_a), ("B", one.as_b)):
        lines += [
            f"With Copydesk as {letter}: {opinion.reason}",
            f"    Unsupported: Copydesk {opinion.copydesk}, plain {opinion.plain}",
        ]
    if in_full:
        lines += [f"\nBrief: {one.pair.case.brief}", "\n### Copydesk", shown(one.pair.copydesk)]
        lines += ["\n### Plain prompt", shown(one.pair.plain)]
    return "\n".join(lines)


def _wishes_met(pairs: Sequence[Pair], side: str) -> tuple[int, int]:
    total = sum(len(pair.case.wishes) for pair in pairs)
    return total - len(missed(pairs, side)), total


def meets_wishes(pairs: Sequence[Pair]) -> bool:
    met, total = _wishes_met(pairs, "copydesk")
    return met * 100 >= total * LEAST_WISHES_MET


def wishes(pairs: Sequence[Pair]) -> str:
    (ours, total), (theirs, _) = _wishes_met(pairs, "copydesk"), _wishes_met(pairs, "plain")
    lines = [f"Copydesk missed {wish}" for wish in missed(pairs, "copydesk")]
    return "\n".join(["", *lines, f"Wishes met, of {total}: Copydesk {ours}, plain {theirs}"])


def _claims(judged: Sequence[Judged], side: str) -> float:
    """The mean of the two orders."""
    return sum(len(getattr(o, side)) for one in judged for o in (one.as_a, one.as_b)) / 2


def passes(judged: Sequence[Judged]) -> bool:
    outcomes, ours = Counter(one.outcome for one in judged), _claims(judged, "copydesk")
    return (
        outcomes["preferred"] * 100 >= len(judged) * LEAST_PREFERRED
        and outcomes["lost"] * 100 <= len(judged) * MOST_LOST
        and meets_wishes([one.pair for one in judged])
        and (not ours or ours < _claims(judged, "plain"))
    )


def table(judged: Sequence[Judged], judge: str) -> str:
    pairs, outcomes = [one.pair for one in judged], Counter(one.outcome for one in judged)
    (ours, total), (theirs, _) = _wishes_met(pairs, "copydesk"), _wishes_met(pairs, "plain")
    claims = [f"{_claims(judged, side):g}" for side in ("copydesk", "plain")]
    rows: list[list[object]] = [
        [f"{pairs[0].model}, judged by {judge}", "Copydesk", "One plain prompt", "Pass mark"],
        ["---"] * 4,
        [
            f"Preferred, of {len(pairs)} briefs",
            outcomes["preferred"],
            outcomes["lost"],
            f"at least {LEAST_PREFERRED}%, and at most {MOST_LOST}% lost",
        ],
        [f"Countable wishes met, of {total}", ours, theirs, f"{LEAST_WISHES_MET}%"],
        ["Unsupported claims", *claims, "fewer, or none"],
    ]
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in rows]
    return "\n".join([*lines, "", "Passed." if passes(judged) else "Below a pass mark."])
