"""Traces a post's numbers, prices, dates and weekdays."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from copydesk.checks.claims import dates
from copydesk.checks.claims.amounts import with_period
from copydesk.checks.claims.contradictions import contradictions
from copydesk.checks.claims.day_checks import check_days
from copydesk.checks.claims.facts import Facts, without_names
from copydesk.checks.claims.figures import figures
from copydesk.checks.claims.harmless import NOT_FIGURES, is_harmless
from copydesk.checks.claims.ledger import Entry, Ledger
from copydesk.checks.claims.records import Backed, Claim, Figure, Finding, Kind
from copydesk.checks.claims.text import DATE_MARK, Pieces, before, blank, excerpt
from copydesk.checks.claims.units import CALENDAR, CURRENCIES


def check_figures(
    original: str, text: str, sources: Sequence[tuple[str, Facts]], today: date | None
) -> Iterator[Finding]:
    prose = without_names(blank(text, (match.span() for match in NOT_FIGURES.finditer(text))))
    found = figures(prose)
    ledger, sentences = Ledger(sources, found), Pieces(text)
    known: dict[Figure, list[Entry]] = {}
    for figure in found:
        start, end = figure.start, figure.end
        anywhere = figure._replace(start=0, end=0)
        if anywhere not in known:
            known[anywhere] = ledger.backing(figure)
        if backing := known[anywhere]:
            yield _wrong_weekday(figure, backing, today) or Backed(
                start, end, frozenset(name for name, _ in backing)
            )
        elif names := _named_in(original, text, figure, sources):
            yield Backed(start, end, names)
        elif not is_harmless(figure, text, text[slice(*sentences.around(start, end))], ledger):
            hint = ledger.hint(figure)
            message = (
                f"The facts say “{hint.wording}”."
                if hint
                else f"Nothing in the facts gives “{excerpt(original[start:end])}” for this."
            )
            yield Claim(_kind(figure), *with_period(text, figure), message)
    yield from contradictions(text, found, [facts for _, facts in sources])
    undated = blank(text, ((f.start, f.end) for f in found if f.unit == "date"), DATE_MARK)
    yield from check_days(undated, sources, today)


def _kind(figure: Figure) -> Kind:
    if figure.unit in CURRENCIES:
        return "price"
    return "date" if figure.unit in CALENDAR - {"clock"} else "number"


def _named_in(
    original: str, text: str, figure: Figure, sources: Sequence[tuple[str, Facts]]
) -> frozenset[str]:
    """The sources that have this number as part of a name, as in "Studio 54"."""
    name = re.search(r"[A-Z][A-Za-z]+[ -]$", before(original, figure.start, 20))
    if not name or figure.unit not in ("", "count", "year"):
        return frozenset()
    whole = text[figure.start - len(name[0]) : figure.end]
    # A capital at the start of a sentence makes no name, so the source must not count with it.
    return frozenset(
        source_id
        for source_id, facts in sources
        if whole in facts.text
        and re.search(rf"{re.escape(whole)}(?![\d,.]?\d)", facts.text)
        and name[0].strip().lower() not in ("in", "over", "only", "just", "with", "all", "for")
    )


def _wrong_weekday(figure: Figure, backing: list[Entry], today: date | None) -> Claim | None:
    if figure.weekday is None:
        return None
    right = {dates.weekday_of(stated.figure, today) for _, stated in backing}
    days = sorted(day for day in right if day is not None)
    if not days or figure.weekday in days:
        return None
    message = f"That date is a {dates.WEEKDAYS[days[0]].title()}."
    return Claim("date", figure.start, figure.end, message)
