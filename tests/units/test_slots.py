from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

from hypothesis import given
from hypothesis import strategies as st

from copydesk.slots import Timing, expand, instant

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
    times = expand(timing, ["x"] * count, now)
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


def test_a_launch_opens_on_every_network_at_once():
    timing = Timing(zone="UTC", start=date(2027, 1, 18), launch=True)
    times = expand(timing, ["x", "linkedin"] * 2, datetime(2027, 1, 1, tzinfo=UTC))
    assert [at.day for at in times] == [18, 18, 19, 20]


def test_posts_for_today_with_no_time_are_later_today_and_apart():
    timing = Timing(zone="UTC", start=date(2027, 1, 18), end=date(2027, 1, 18))
    times = expand(timing, ["x"] * 3, datetime(2027, 1, 18, 11, 20, tzinfo=UTC), stagger=True)
    assert [(at.day, at.hour) for at in times] == [(18, 13), (18, 14), (18, 15)]
