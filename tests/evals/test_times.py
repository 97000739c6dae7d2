from datetime import datetime

import pytest

from evals.options import Options
from evals.playing import Result, Run, Verdict
from evals.times.__main__ import passes, score
from evals.times.phrases import Phrase

# A Monday.
SAID = {"phrase": "tomorrow at 10am", "now": "2027-03-01T00:00:00", "zone": "Asia/Tokyo"}


def march(days):
    return [f"2027-03-{day.strip()}" for day in days.split(",")]


@pytest.mark.parametrize(
    ("kind", "expected", "got", "is_right"),
    [
        ("single", "02", "02 15:00", True),
        ("single", "02", "03", False),
        ("single", "02 00:00", "02 15:00", False),
        ("single", "02 04:00, 02 16:00", "02 16:00", True),
        ("single", "02 04:00, 02 16:00", "02 04:00, 02 16:00", False),
        ("recurrence", "02, 04, 09", "02 10:00, 04 10:00, 09 10:00", True),
        ("recurrence", "02, 04, 09", "04, 09, 11", False),
        ("recurrence", "02 09:00, 09 09:00", "02 21:00, 09 21:00", False),
        # Today may be left out.
        ("recurrence", "01, 04, 08, 11", "04, 08, 11, 15", True),
        ("recurrence", "01, 04, 08, 11", "04, 08, 11, 12", False),
        # Every other Wednesday may begin in either week.
        ("recurrence", "10, 24", "03, 17", True),
        ("recurrence", "10, 24", "04, 18", False),
        ("recurrence", "10, 24", "03, 10", False),
        ("recurrence", "03, 17", "17, 31", False),
        # A start that was named is not arguable.
        ("recurrence", "20, 21, 22", "02, 03, 04", False),
    ],
)
def test_which_times_a_phrase_allows(kind, expected, got, is_right):
    phrase = Phrase(**SAID, kind=kind, expected=march(expected))
    assert phrase.allows([*map(datetime.fromisoformat, march(got))]) == is_right


async def test_a_phrase_is_said_at_its_own_time_and_in_its_own_zone(model, lines, capsys):
    right, wrong = (SAID | {"kind": "single", "expected": march(at)} for at in ("02 10:00", "03"))
    assert not await score(Options(lines(right, wrong)))
    printed = capsys.readouterr().out
    assert "expected 2027-03-03; got Tue 2027-03-02 10:00" in printed
    assert printed.endswith("Asked about: 0. Wrong: 1.\nRight: 1 of 2 (50.0%)\n")


def test_the_pass_marks():
    def run_of(*misses, is_embedded=False):
        names = [*misses, *["meant"] * (20 - len(misses))]
        return Run([Result(1, None, Verdict(name)) for name in names], "a model", is_embedded)

    assert passes(run_of("harmless"))
    assert not passes(run_of("harmless", "harmless"))
    assert not passes(run_of("wrong"))
    assert passes(run_of("wrong", is_embedded=True))
