from datetime import date

import pytest

from bot.actions.reports import days_meant
from copydesk.errors import Refused
from copydesk.requests import WhatWorked

TODAY = date(2027, 3, 26)
DECEMBER, MARCH = {"month": "December"}, {"month": "March"}


@pytest.mark.parametrize(
    ("asked", "first", "last"),
    [
        ({}, "2027-02-25", "2027-03-26"),
        ({"period": "week", "ago": 1}, "2027-03-15", "2027-03-21"),
        ({"period": "month"}, "2027-03-01", "2027-03-26"),
        ({"period": "quarter", "ago": 1}, "2026-10-01", "2026-12-31"),
        ({"period": "year", "ago": 1}, "2026-01-01", "2026-12-31"),
        ({"last_days": 7}, "2027-03-20", "2027-03-26"),
        ({"start": DECEMBER, "end": DECEMBER}, "2026-12-01", "2026-12-31"),
        ({"start": MARCH, "end": MARCH}, "2027-03-01", "2027-03-26"),
        ({"start": {"weekday": "Monday"}}, "2027-03-22", "2027-03-26"),
    ],
)
def test_the_days_that_a_question_is_about(asked, first, last):
    assert tuple(map(str, days_meant(WhatWorked(**asked), TODAY))) == (first, last)


@pytest.mark.parametrize("asked", [{"start": {"days": 3}}, {"last_days": 700}])
def test_the_future_and_more_than_a_year_are_refused(asked):
    with pytest.raises(Refused):
        days_meant(WhatWorked(**asked), TODAY)
