"""The claim rules without those that guess at meaning, to measure what the guesses add.

What is left reads addresses, amounts and dates, and marks one that the facts nowhere give. It does
not ask what a figure is said of, whether it is an idiom or a sum, or what is a boast or a story.
"""

from collections.abc import Iterator

from copydesk.checks import Problem
from copydesk.checks.claims.addresses import addresses
from copydesk.checks.claims.amounts import amounts
from copydesk.checks.claims.dates import calendar
from copydesk.checks.claims.records import Figure
from copydesk.checks.claims.text import blank, fold
from copydesk.checks.claims.units import CALENDAR, CURRENCIES


def literal_marks(post: str, facts: str) -> Iterator[Problem]:
    known = {address.key for address in addresses(facts)}
    known |= {key.partition("/")[0] for key in known}
    for start, end, _, key in addresses(post):
        if key not in known:
            yield Problem("claim", "Not in the facts.", post[start:end], start)
    values = {round(figure.value, 6) for figure in _figures(facts)}
    for figure in _figures(post):
        if round(figure.value, 6) not in values:
            words, is_firm = (
                post[figure.start : figure.end],
                figure.unit in {*CURRENCIES, *CALENDAR},
            )
            yield Problem(
                "claim", "Not in the facts.", words, figure.start, may_be_lifted=not is_firm
            )


def _figures(text: str) -> list[Figure]:
    prose = blank(fold(text), [(address.start, address.end) for address in addresses(text)])
    dated = calendar(prose)
    return [*dated, *amounts(blank(prose, [(figure.start, figure.end) for figure in dated]))]
