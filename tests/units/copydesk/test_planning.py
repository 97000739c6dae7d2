"""From a request to dated posts. It is Friday 26 March 2027, 12:00 in London."""

from contextlib import suppress
from datetime import timedelta
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from copydesk.accounts.records import Account
from copydesk.accounts.roster import Roster
from copydesk.calendar.days import Day, Month, Weekday
from copydesk.calendar.post_times import is_open, times_of
from copydesk.calendar.slots import Timing, describe
from copydesk.calendar.when import When
from copydesk.campaigns.plan_changes import changed
from copydesk.campaigns.plan_differences import differences
from copydesk.campaigns.plans import Plan
from copydesk.campaigns.sketches import sketch_of
from copydesk.errors import Question, Refused
from copydesk.requests import ChangePlan, Group, PlannedPostChange, Write
from tests.team import START

LONDON = Timing(zone="Europe/London")
AT_NINE = {"times": ["09:00"]}
TUE_THU = {"weekdays": ["Tuesday", "Thursday"], **AT_NINE}
BOTTLE = {"count": 3, "networks": ["X", "LinkedIn"], "when": TUE_THU}
WEEKEND = ["Saturday", "Sunday"]


def april(day, **more):
    return {"day": day, "month": "April", **more}


def dated(outline, now=START):
    """As the graph does: an angle and a time for each post, in order of time."""
    times = times_of(outline.posts, now)
    posts = [
        post.but(at=at, angle=post.angle or f"Angle {position}", network=post.network or "x")
        for position, (post, at) in enumerate(zip(outline.posts, times, strict=True))
    ]
    return outline.but(posts=sorted(posts, key=lambda post: post.at or now))


def planned(**request):
    return dated(sketch_of(Write(**request), LONDON, START, None, Roster()).outline)


def waiting(outline):
    fields = dict.fromkeys(("id", "thread", "asker", "card", "brief"), "")
    return Plan(**fields, version=1, first_number=1, outline=outline)


def after(outline, now=START, **change):
    return dated(changed(waiting(outline), ChangePlan(**change), now, Roster()).outline, now)


def lines(outline):
    return [f"{p.network} {outline.when(p).replace(' 2027,', '')}" for p in outline.posts]


def days(outline):
    return ", ".join(outline.when(post).split(" 202")[0] for post in outline.posts)


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ({"weekdays": ["Friday"], "interval": 2}, "Fri 2 Apr, Fri 16 Apr, Fri 30 Apr"),
        ({"weekdays": ["Friday"], "nth": [1]}, "Fri 2 Apr, Fri 7 May, Fri 4 Jun"),
        ({"weekdays": ["Friday"], "every": "month"}, "Fri 2 Apr, Fri 7 May, Fri 4 Jun"),
        ({**TUE_THU, "every": "week", "for_days": 60}, "Tue 30 Mar, Thu 1 Apr, Tue 6 Apr"),
        ({"month_days": [-1]}, "Wed 31 Mar, Fri 30 Apr, Mon 31 May"),
        ({"every": "month", "start": {"day": 31}}, "Wed 31 Mar, Fri 30 Apr, Mon 31 May"),
        ({"every": "day", "not_weekdays": WEEKEND}, "Mon 29 Mar, Tue 30 Mar, Wed 31 Mar"),
        ({**TUE_THU, "not_on": [april(1)]}, "Tue 30 Mar, Tue 6 Apr, Thu 8 Apr"),
        ({**TUE_THU, "not_on": [{"month": "April"}]}, "Tue 30 Mar, Tue 4 May, Thu 6 May"),
        (
            {"every": "day", "start": {"month": "May"}, "not_on": [{"day": 2}]},
            "Sat 1 May, Mon 3 May, Tue 4 May",
        ),
        ({"days_a_week": 2, "not_weekdays": ["Tuesday"]}, "Mon 29 Mar, Thu 1 Apr, Mon 5 Apr"),
        ({"on": [april(6)], "every": "week"}, "Tue 6 Apr, Tue 13 Apr, Tue 20 Apr"),
        ({"every": "day", "in_minutes": 0}, "Sat 27 Mar, Sun 28 Mar, Mon 29 Mar"),
        ({"on": [{"weeks": 2}]}, "Fri 9 Apr"),
        ({"on": [{"weekday": "Friday"}]}, "Fri 2 Apr"),
        ({"on": [{"weekday": "Saturday", "days": 1}]}, "Sat 27 Mar"),
        ({"on": [{"weekday": "Thursday"}], "start": april(5)}, "Thu 8 Apr"),
    ],
)
def test_the_days_that_a_timing_gives(when, expected):
    count = expected.count(",") + 1
    assert days(planned(count=count, networks=["X"], when=when | AT_NINE)) == expected


def test_each_network_keeps_its_own_days_and_the_dates_give_the_count():
    groups = [
        {"networks": ["LinkedIn"], "when": {"weekdays": ["Monday"]}},
        {"networks": ["X"], "when": {"weekdays": ["Thursday"], "times": ["17:00"]}},
    ]
    assert lines(planned(groups=groups, when={"for_days": 14, **AT_NINE})) == [
        "linkedin Mon 29 Mar 09:00",
        "x Thu 1 Apr 17:00",
        "linkedin Mon 5 Apr 09:00",
        "x Thu 8 Apr 17:00",
    ]


def test_teasers_count_back_from_the_launch():
    on = [{"from_launch": True, "days": offset} for offset in (-3, -1, 0)]
    assert days(planned(launch=april(9), when={"on": on})) == "Tue 6 Apr, Thu 8 Apr, Fri 9 Apr"


def test_hours_that_nobody_named_give_way_but_stay_on_their_day():
    today = planned(count=3, networks=["X"], when={"on": [{"days": 0}]})
    assert lines(today) == [f"x Fri 26 Mar {hour}:00" for hour in (14, 15, 16)]
    groups = [{"count": 1, "when": {"every": "day"}}, {"count": 1, "when": {"on": [{"days": 1}]}}]
    assert lines(planned(networks=["X"], groups=groups)) == [
        "x Sat 27 Mar 09:00",
        "x Sat 27 Mar 10:00",
    ]


def test_an_excepted_month_is_described_in_a_few_words():
    timing = When(every="day", not_on=[{"month": "April"}]).timing(LONDON, START, None)
    assert describe(timing) == "every day not on Thu 1 Apr 2027 to Fri 30 Apr 2027"


@pytest.mark.parametrize(
    ("count", "when", "question"),
    [
        (1, {"on": [{"day": 25, "month": "March"}]}, "Thu 25 Mar 2027 has passed"),
        (1, {"on": [{"days": 0}], **AT_NINE}, "09:00 .* has passed"),
        (2, {"end": {"days": -1}}, "No time is left"),
        (1, {"on": [april(6, weekday="Monday")]}, "is a Tuesday, not a Monday"),
        (1, {"on": [{"weekday": "Monday", "days": 1}]}, "is a Saturday, not a Monday"),
        (1, {"on": [april(6)], "weekdays": ["Monday"]}, "is not a Monday"),
        (1, {"on": [{"day": 30, "month": "February"}]}, "no such date"),
        (2, {"on": [april(6)], **AT_NINE}, "two posts on X at Tue 6 Apr 2027, 09:00"),
        (30, {"on": [april(6)]}, "two posts on X"),
        (1, {"words": "after the keynote"}, "mean by “after the keynote”"),
        (1, {"words": "every other", "interval": 2}, "mean by “every other”"),
        (1, {"on": [{}]}, "Which day"),
        (1, {"on": [{"from_launch": True}]}, "Which day is the launch"),
        (1, {**AT_NINE, "zone": "Mars/Olympus"}, "Which time zone"),
    ],
)
def test_a_time_that_cannot_be_used_brings_a_question(count, when, question):
    with pytest.raises(Question, match=question):
        planned(count=count, networks=["X"], when=when)


def test_a_date_just_gone_is_not_next_years_even_in_a_new_month():
    on_2_april = START + timedelta(days=7)
    with pytest.raises(Question, match="30 Mar 2027 has passed"):
        When(on=[{"day": 30, "month": "March"}]).timing(LONDON, on_2_april, None)


def test_each_post_keeps_the_name_of_an_account_that_is_not_known():
    posts = planned(count=2, networks=["LinkedIn"], accounts=["Priya's profile"]).posts
    assert [post.unknown_accounts for post in posts] == [("Priya's profile",)] * 2


def test_a_count_is_never_padded():
    networks = ["X", "LinkedIn", "Bluesky"]
    assert len(planned(count=1, networks=networks).posts) == 3, "a post on each"
    with pytest.raises(Question, match="asked for 2 posts, and it takes 3"):
        planned(count=2, networks=networks)
    with pytest.raises(Question, match="add up to 4"):
        planned(count=5, groups=[{"count": 2}, {"count": 2}])


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (
            {"drop_networks": ["LinkedIn"], "count": 4},
            "x Tue 30 Mar, x Thu 1 Apr, x Tue 6 Apr, x Thu 8 Apr",
        ),
        (
            {"add_networks": ["Bluesky"], "count": 5},
            "x Tue 30 Mar, linkedin Thu 1 Apr, x Tue 6 Apr, bluesky Thu 8 Apr, bluesky Tue 13 Apr",
        ),
        ({"add_networks": ["Bluesky"]}, "x Tue 30 Mar, linkedin Thu 1 Apr, bluesky Tue 6 Apr"),
        ({"later_by_days": 7}, "x Tue 6 Apr, linkedin Thu 8 Apr, x Tue 13 Apr"),
        ({"launch": april(20)}, "x Tue 30 Mar, linkedin Thu 1 Apr, x Tue 6 Apr"),
        ({"posts": [{"number": 1, "drop": True}]}, "linkedin Thu 1 Apr, x Tue 6 Apr"),
        (
            {"posts": [{"number": 3, "when": {"on": [{"weekday": "Wednesday"}]}}]},
            "x Tue 30 Mar, linkedin Thu 1 Apr, x Wed 7 Apr",
        ),
        (
            {
                "when": {"weekdays": ["Monday"]},
                "posts": [{"number": 2, "when": {"on": [april(2)]}}],
            },
            "x Mon 29 Mar, linkedin Fri 2 Apr, x Mon 12 Apr",
        ),
    ],
)
def test_a_change_leaves_the_rest_as_it_was(change, expected):
    assert lines(after(planned(**BOTTLE), **change)) == [f"{p} 09:00" for p in expected.split(", ")]


def test_extra_posts_have_their_own_day_or_follow_on():
    teaser = {"networks": ["Bluesky"], "when": {"on": [{"weekday": "Sunday"}], "times": ["18:00"]}}
    assert lines(after(planned(**BOTTLE), extra_posts=[teaser, {"about": "thanks"}])) == [
        "bluesky Sun 28 Mar 18:00",
        *lines(planned(**BOTTLE)),
        "linkedin Thu 8 Apr 09:00",
    ]


def test_one_change_holds_through_the_next():
    pushed = after(planned(**BOTTLE), later_by_days=7)
    on_fridays = after(pushed, when={"weekdays": ["Friday"]})
    assert days(on_fridays) == "Fri 9 Apr, Fri 16 Apr, Fri 23 Apr"
    apart = after(on_fridays, posts=[{"number": 3, "when": {"on": [april(24)]}}])
    assert days(after(apart, when={"every": "day"})) == "Tue 6 Apr, Wed 7 Apr, Thu 8 Apr"


def test_a_plan_that_is_pushed_keeps_its_exceptions():
    daily = planned(count=3, when={"every": "day", "not_weekdays": WEEKEND, **AT_NINE})
    assert days(after(daily, later_by_days=3)) == "Thu 1 Apr, Fri 2 Apr, Mon 5 Apr"


def test_the_posts_move_with_the_launch():
    on = [{"from_launch": True, "days": offset} for offset in (-1, 0)]
    moved = after(planned(launch=april(6), when={"on": on}), launch={"weekday": "Friday"})
    assert days(moved) == "Thu 8 Apr, Fri 9 Apr"


def test_a_plan_that_is_changed_after_its_dates_passed_gets_new_ones():
    later = after(planned(**BOTTLE), START + timedelta(days=5), count=2)
    assert days(later) == "Thu 1 Apr, Tue 6 Apr"


@pytest.mark.parametrize(
    ("change", "refusal"),
    [
        ({"posts": [{"number": 9, "drop": True}]}, "no post 9"),
        ({"drop_networks": ["X", "LinkedIn"]}, "no network"),
        ({"later_by_days": -7}, "has passed"),
        ({"launch": {"days": -1}}, "has passed"),
        ({"posts": [{"number": 3, "when": {"on": [{"days": 4}]}}]}, "two posts on X"),
        ({"count": 61}, "my limit is 60"),
    ],
)
def test_a_change_that_cannot_be_made_says_why(change, refusal):
    with pytest.raises(Refused, match=refusal):
        after(planned(**BOTTLE), **change)


def test_the_differences_name_only_what_changed():
    before = planned(**BOTTLE)
    assert differences(before, after(before, count=3, when=TUE_THU), 1) == []
    assert differences(before, after(before, posts=[{"number": 1, "drop": True}]), 1) == [
        "Posts: 3 → 2"
    ]
    assert differences(before, after(before, drop_networks=["LinkedIn"], count=4), 1) == [
        "Posts: 3 → 4",
        "Post 2: LinkedIn → X",
    ]


def some(model, **fields):
    """A few of its fields at a time, as people give them."""
    names = st.lists(st.sampled_from(list(fields)), max_size=3, unique=True)
    return names.flatmap(lambda given: st.builds(model, **{name: fields[name] for name in given}))


def up_to(most, items):
    return st.lists(items, min_size=1, max_size=most)


def within(low, high):
    return st.integers(max(low, -3), min(high, 12)) | st.integers(low, high)


WEEKDAYS = st.sampled_from(get_args(Weekday))
NETWORKS = up_to(3, st.sampled_from(["X", "LinkedIn", "Bluesky"]))
DAYS = some(
    Day,
    weekday=WEEKDAYS,
    day=within(-1, 31),
    month=st.sampled_from(get_args(Month)),
    year=st.sampled_from([1970, 2027, 2028, 2200]),
    nth=within(-1, 5),
    months=within(-60, 60),
    weeks=within(-260, 260),
    days=within(-2000, 2000),
    business_days=within(-500, 500),
    from_launch=st.booleans(),
)
WHENS = some(
    When,
    on=up_to(3, DAYS),
    weekdays=up_to(3, WEEKDAYS),
    every=st.sampled_from(["hour", "day", "week", "month"]),
    interval=within(1, 366),
    nth=up_to(2, within(-1, 5)),
    month_days=up_to(2, within(-1, 31)),
    days_a_week=within(1, 7),
    start=DAYS,
    end=DAYS,
    for_days=within(1, 2000),
    not_weekdays=up_to(7, WEEKDAYS),
    not_on=up_to(2, DAYS),
    times=up_to(2, st.times()),
    zone=st.sampled_from(["Pacific/Kiritimati", "Australia/Lord_Howe", "../x", "America"]),
    in_minutes=within(0, 1440),
)
GROUPS = up_to(3, some(Group, networks=NETWORKS, count=within(0, 70), when=WHENS))
WRITES = st.builds(
    Write,
    count=st.none() | within(0, 70),
    networks=NETWORKS,
    when=WHENS,
    groups=st.just(()) | GROUPS,
    launch=st.none() | st.just(april(9)),
)
ONE_POST = st.builds(PlannedPostChange, number=within(1, 3), drop=st.booleans(), when=WHENS)
CHANGES = some(
    ChangePlan,
    count=within(0, 70),
    add_networks=NETWORKS,
    drop_networks=NETWORKS,
    when=WHENS,
    later_by_days=within(-366, 366),
    launch=DAYS,
    groups=GROUPS,
    extra_posts=GROUPS,
    posts=up_to(2, ONE_POST),
)
# A rule that allows no day must not hold up the process that serves everyone.
quickly = settings(deadline=timedelta(seconds=2))


def require_sound(outline):
    settled = [post for post in outline.posts if post.at and not is_open(post.timing)]
    assert len({(post.at, post.network) for post in settled}) == len(settled)
    for post in settled:
        day = post.timing.day_of(post.at)
        assert post.at > START
        assert not post.timing.rules_out(day)
        assert day.weekday() in (post.timing.weekdays or range(7))
        assert day in (post.timing.days or [day])


@quickly
@given(WRITES)
def test_any_request_gives_the_posts_asked_for_or_a_reason(request):
    with suppress(Refused):
        outline = planned(**dict(request))
        require_sound(outline)
        if (request.count or 0) > 1:
            assert len(outline.posts) == request.count


@quickly
@given(st.just(Write(**BOTTLE)) | WRITES, CHANGES)
def test_any_change_gives_a_sound_plan_or_a_reason(request, change):
    with suppress(Refused):
        before = planned(**dict(request))
        outline = after(before, **dict(change))
        require_sound(outline)
        differences(before, outline, 1)
        drops_all = len({c.number for c in change.posts if c.drop}) == len(before.posts)
        if (change.count or 0) > 1 and not drops_all:
            assert len(outline.posts) == change.count


def test_accounts_are_named_in_a_request_and_in_each_kind_of_change():
    names = [("linkedin", "Acme"), ("linkedin", "Maya"), ("x", "Acme"), ("threads", "Shop")]
    roster = Roster(
        [
            Account(id=f"{name} {network}", brand="b", network=network, name=name, rank=0)
            for network, name in names
        ]
    )

    def plan(**request):
        return dated(sketch_of(Write(when=TUE_THU, **request), LONDON, START, None, roster).outline)

    def places(**change):
        changed_to = changed(waiting(outline), ChangePlan(**change), START, roster).outline
        return [post.place for post in changed_to.posts]

    outline = plan(groups=[{"accounts": ["maya"], "count": 2}, {"networks": ["X"], "count": 1}])
    before = [post.place for post in outline.posts]
    assert sorted(before) == ["Acme x", "Maya linkedin", "Maya linkedin"]
    assert places(later_by_days=7) == before
    assert sorted(places(accounts=["Acme on LinkedIn"])) == [*["Acme linkedin"] * 2, "Acme x"]
    assert set(places(drop_networks=["LinkedIn"])) == {"Acme x"}
    assert places(posts=[{"number": 1, "account": "Shop"}]) == ["Shop threads", *before[1:]]
    assert places(extra_posts=[{"accounts": ["Shop"]}]) == [*before, "Shop threads"]
    with pytest.raises(Question, match="Which account"):
        plan(accounts=["Acme"])
