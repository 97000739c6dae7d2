"""Putting a price or another fact right teaches nothing about how to write."""

import re
from collections.abc import Iterable

from copydesk.calendar.dated_words import named_days
from copydesk.checks.claims.addresses import addresses
from copydesk.checks.claims.figures import figures
from copydesk.checks.claims.text import fold
from copydesk.checks.problems import TextRange
from copydesk.kit.corrections import stale_spans
from copydesk.kit.edit_lessons import changed_ranges
from copydesk.posts.post import Post


def without_fact_fixes(post: Post, after: str) -> str:
    """The new words with each fix of a fact taken back, which leaves the changes of style.

    A fix changes words that a check had faulted, or puts one figure, day or link for another.
    """
    before = post.words.with_extras
    faulted = _places(
        [(p.start, p.end) for p in post.problems if p.kind in ("claim", "placeholder")]
        + [span for pair in post.kit_marks.corrections for span in stale_spans(before, *pair)]
    )
    were_stated, are_stated = _stated(before), _stated(after)
    styled = after
    for old, new in reversed(changed_ranges(before, after)):
        is_a_swap = _is_within(before, old, were_stated) and _is_within(after, new, are_stated)
        if is_a_swap or not faulted.isdisjoint(range(*old)):
            styled = styled[: new[0]] + before[old[0] : old[1]] + styled[new[1] :]
    return styled


def _stated(text: str) -> set[int]:
    days = (found for day in named_days(text) for found in re.finditer(re.escape(day), text))
    return _places(
        [(each.start, each.end) for each in figures(fold(text))]
        + [(each.start, each.end) for each in addresses(text)]
        + [found.span() for found in days]
    )


def _places(spans: Iterable[TextRange]) -> set[int]:
    return {at for span in spans for at in range(*span)}


def _is_within(text: str, span: TextRange, places: set[int]) -> bool:
    """An empty span counts at their edge, as where “.50” is added to a price."""
    if own := {at for at in range(*span) if not text[at].isspace()}:
        return own <= places
    return not places.isdisjoint(range(span[0] - 1, span[1] + 1))
