from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

from hypothesis import given
from hypothesis import strategies as st

from copydesk.calendar.slots import Timing, expand, instant

ZONES = ["Europe/London", "America/New_York", "Asia/Kolkata", "Australia/Lord_Howe", "UTC"]


@given(
    zone=st.sampled_from(ZONES),
    day=st.dates(date(2027, 1, 1), date(2028, 12, 31)),
    weekdays=st.sets(st.integers(0, 6), min_size=1),
    hour=st.integers(4, 23),
    span=st.none() | st.integers(7, 60),
    count=st.integers(1, 60),
)
def test_every_post_is_in_the_future_on_the_wall_clock_asked_for(
    zone, day, weekdays, hour, span, count
):
    now = datetime.combine(day, time(12), UTC)
    timing = Timing(zone=zone, weekdays=weekdays, times=[time(hour, 55)], span_days=span)
    times = expand(timing, count, now)
    assert len(times) == count
    assert times == sorted(times)
    assert times[0] > now
    assert span or len(set(times)) == count
    for local in (at.astimezone(ZoneInfo(zone)) for at in times):
        assert (local.weekday() in weekdays, local.time()) == (True, time(hour, 55))


def test_a_skipped_time_moves_forward_and_a_repeated_one_takes_the_first():
    zone = "America/New_York"
    assert instant(date(2027, 3, 14), time(2, 30), zone) == datetime(2027, 3, 14, 7, 30, tzinfo=UTC)
    assert instant(date(2027, 11, 7), time(1, 30), zone) == datetime(2027, 11, 7, 5, 30, tzinfo=UTC)
