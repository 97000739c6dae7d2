"""What code reads from a request. It is Friday 25 December 2026, 09:00 in New York."""

from collections import Counter
from contextlib import suppress
from datetime import UTC, date, datetime, time

import pytest
from graph.reading.exact import read_exact
from graph.reading.intents import alternatives_wanted, possible_intents, post_numbers
from graph.reading.language import named_language
from graph.reading.lineup import changed_lineup
from graph.reading.moves import read_move
from graph.reading.timing import changed_timing, read_timing
from graph.request import new_request
from hypothesis import given
from hypothesis import strategies as st

from copydesk.campaigns import MAX_POSTS, Turn
from copydesk.errors import Refused
from copydesk.members import Member
from copydesk.slots import describe, expand
from tests.team import START

NOW = datetime(2026, 12, 25, 14, tzinfo=UTC)
ZONE = "America/New_York"


def request(text):
    member = Member(id="U1", name="Lead", zone=ZONE, standing="approver")
    return new_request(Turn(id="t", thread="t", by=member, at=NOW, kind="message", text=text), "")


@pytest.mark.parametrize(
    ("text", "posts"),
    [
        ("6 posts on X and LinkedIn", {"x": 3, "linkedin": 3}),
        ("3 tweets and 2 linkedin posts about our api", {"x": 3, "linkedin": 2}),
        ("two posts each on x and bsky", {"x": 2, "bluesky": 2}),
        ("half a dozen captions for IG", {"instagram": 6}),
        ("twenty-one posts for Mastodon", {"mastodon": 21}),
        ("Promote the Model X charger on LinkedIn, not on Twitter", {"linkedin": 1}),
        ("Our 2027 launch posts for LinkedIn", {"linkedin": 1}),
        ("A post about our top 10 posts, for Threads", {"threads": 1}),
        ("Posts on LinkedIn, Mondays at 5pm for three weeks", {"linkedin": 3}),
        ("a 2-week LinkedIn campaign, twice a week", {"linkedin": 4}),
        ("a post a day on Threads until Jan 5", {"threads": 11}),
        ("We published 100 posts last year. Write 3 posts on LinkedIn", {"linkedin": 3}),
        ("Announce iPhone 15 launch posts on X", {"x": 1}),
        ("an announcement campaign on X, Tue and Thu for 3 weeks", {"x": 6}),
        ("在微博和小红书各发两篇", {"weibo": 2, "xiaohongshu": 2}),
    ],
)
def test_counts_and_networks(text, posts):
    assert Counter(request(text).lineup.fill([], ["facebook"])) == posts


@pytest.mark.parametrize(
    ("text", "timing"),
    [
        (
            "3 posts over the next two weeks, Tue and Thu at 9am",
            "Tue and Thu at 09:00 over 14 days",
        ),
        ("Put it on X at 10 tomorrow morning", "at 10:00 on Sat 26 Dec 2026"),
        ("4 posts on X. Mon-Wed at noon.", "Mon, Tue and Wed at 12:00"),
        ("posts starting next monday", "from Mon 28 Dec 2026"),
        ("2 Facebook posts in May", "from Sat 1 May 2027 until Mon 31 May 2027"),
        ("Dashboards go live this coming Thursday. Write it up for X.", "from Thu 31 Dec 2026"),
        ("Launch on LinkedIn on the 18th", "from Mon 18 Jan 2027"),
        ("3 posts to promote our webinar on Jan 20 at 3pm", "until Wed 20 Jan 2027"),
        ("posts on Jan 5 and Jan 20", "on Tue 5 Jan 2027 and Wed 20 Jan 2027"),
        ("a post on 25/1 at 7.30pm", "at 19:30 on Mon 25 Jan 2027"),
        ("a post in half an hour", "30 minutes after approval"),
        ("下周一晚上8点发一篇", "at 20:00 on Mon 28 Dec 2026"),
        ("4 posts about dinners ready in 20 minutes, Tue and Thu", "Tue and Thu"),
        ("6 posts on X. Send them Tue at 9am and Thu at 5pm", "Tue at 09:00 and Thu at 17:00"),
        ("5 posts every day except Sunday", "daily not on Sun"),
        ("posts on Tue and Thu, never on Mondays", "Tue and Thu"),
        ("3 posts, March 29-31", "from Mon 29 Mar 2027 until Wed 31 Mar 2027"),
        ("3 posts about what we shipped on 20 December", ""),
        ("We open at 7am every day. Write 4 posts.", ""),
        ("3 posts on our bottle, which keeps ice for 2 days and charges in 10 minutes", ""),
        ("2 posts about our Sunday brunch and our 1/2 price sale", ""),
        ("tweet saying we are closed on Monday", ""),
        ("写一篇笔记，语气俏皮一点", ""),
    ],
)
def test_timing(text, timing):
    assert describe(request(text).timing) == timing


@pytest.mark.parametrize(
    ("words", "utc"),
    [
        ("14:55 India time", "09:25"),
        ("9am PT", "17:00"),
        ("9am London time", "09:00"),
        ("9am UTC+8", "01:00"),
    ],
)
def test_a_named_zone_wins(words, utc):
    (at,) = expand(request(f"a post on 4 January at {words}").timing, ["x"], NOW)
    assert f"{at:%d %H:%M}" == f"04 {utc}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a post on 30 February", "not a date"),
        ("a post at 25:00", "not a time"),
        ("a post on 1 May 2020", "has passed"),
        ("a post in 999999999 hours", "two years"),
    ],
)
def test_an_impossible_time_is_named(text, cause):
    with pytest.raises(Refused, match=cause):
        request(text)


@pytest.mark.parametrize(
    ("change", "posts"),
    [
        ("make it funnier", {"x": 2, "linkedin": 2}),
        ("make the LinkedIn posts more formal", {"x": 2, "linkedin": 2}),
        ("don't use hashtags on X", {"x": 2, "linkedin": 2}),
        ("make one post about pricing", {"x": 2, "linkedin": 2}),
        ("also make it 2 posts", {"x": 1, "linkedin": 1}),
        ("make it six", {"x": 3, "linkedin": 3}),
        ("add two for Bluesky", {"x": 2, "linkedin": 2, "bluesky": 2}),
        ("only linkedin", {"linkedin": 4}),
        ("no X", {"linkedin": 4}),
        ("Instagram instead of X", {"linkedin": 2, "instagram": 2}),
        ("one fewer", {"x": 2, "linkedin": 1}),
    ],
)
def test_a_change_to_the_posts(change, posts):
    assert Counter(changed_lineup(["x", "linkedin"] * 2, change).fill([], [])) == posts


@pytest.mark.parametrize(
    ("change", "timing"),
    [
        ("at 5pm instead", "Tue and Thu at 17:00"),
        ("10am instead of 9am", "Tue and Thu at 10:00"),
        ("Wednesday instead of Tuesday", "Wed and Thu at 09:00"),
        ("not Tuesday", "Thu at 09:00"),
        ("Mondays please", "Mon at 09:00"),
        ("start on 11 January", "Tue and Thu at 09:00 from Mon 11 Jan 2027"),
        ("mention that we open at 7am", "Tue and Thu at 09:00"),
    ],
)
def test_a_change_to_the_timing(change, timing):
    before = request("posts on Tue and Thu at 9am").timing
    assert (
        describe(changed_timing(before, read_timing(change, ZONE, NOW, is_change=True))) == timing
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Post this verbatim on LinkedIn at 9:30: Note: we moved", "Note: we moved"),
        ('post "We\'re live!" on X word for word at 5pm', "We're live!"),
        ("tweet this: ```3 reasons\nto love Mondays```", "3 reasons\nto love Mondays"),
        ("Post this on X: Sold as is: no refunds", "Sold as is: no refunds"),
        ('post this on X word for word "Big news: we launched"', "Big news: we launched"),
        ("Write this on X word for word - Doors open: 9am", "Doors open: 9am"),
        ("post this on our X, use these exact words: Hello", "Hello"),
        ("write 3 posts and use our slogan word for word: Stay cold", None),
        ("Launch our bottle: 3 posts on X", None),
    ],
)
def test_exact_words(text, words):
    assert getattr(read_exact(text), "words", None) == words


@given(st.text(min_size=1).map(str.strip).filter(lambda text: text and "```" not in text))
def test_nothing_in_exact_words_changes_them(words):
    assert read_exact(f"post this on X, word for word: {words}").words == words


VOCABULARY = """post posts tweet on x linkedin and at in for over the next from
until every each a an 0 1 3
31 999 two dozen half minutes hours days week weeks month Mon friday Sundays may feb 18th 9am 12pm
23:59 24:00 tomorrow today launch 2027-02-29 13/13 , . : - no add more 两 十 篇 点 晚上 号 月"""


@given(st.lists(st.sampled_from(VOCABULARY.split()), max_size=14).map(" ".join))
def test_any_request_is_read_or_refused_with_a_reason(text):
    with suppress(Refused):
        assert possible_intents(text, has_open_plan=False, has_posts=True)
        assert len(changed_lineup(["x"], text).fill([], ["facebook"])) <= MAX_POSTS
        read = request(text)
        networks = read.lineup.fill([], ["facebook", "bluesky"])
        assert len(expand(read.timing, networks, NOW)) == len(networks) <= MAX_POSTS


@pytest.mark.parametrize(
    ("text", "intent", "numbers"),
    [
        ("make post 2 more casual", "revise_posts", [2]),
        ("post 2 on X is too long", "revise_posts", [2]),
        ("rewrite posts 1-3", "revise_posts", [1, 2, 3]),
        ("can you show me post 2?", "question", [2]),
        ("write another post like post 1", "one_post", [1]),
    ],
)
def test_a_message_that_names_posts(text, intent, numbers):
    assert possible_intents(text, has_open_plan=False, has_posts=True)[0] == intent
    assert post_numbers(text) == numbers


@pytest.mark.parametrize(
    ("brief", "network", "language"),
    [
        ("two posts in German", "x", "German"),
        ("pitch it to German retailers in French cities", "x", None),
        ("in German on LinkedIn, and in French on Bluesky", "linkedin", "German"),
        ("Posts on Bluesky. In German for LinkedIn.", "bluesky", None),
        ("two French posts about our bakery", "x", "French"),
        ("用英文写", "xiaohongshu", "English"),
    ],
)
def test_a_language_is_read_for_its_own_network(brief, network, language):
    assert named_language(brief, network) == language


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("two options for post 1", 2),
        ("one post: the bottle comes in two versions", 0),
        ("6 posts comparing two versions", 0),
    ],
)
def test_a_products_versions_are_not_alternatives(text, count):
    assert alternatives_wanted(text) == count


@pytest.mark.parametrize(
    ("text", "numbers", "networks", "move"),
    [
        ("Move the launch two days", [], [], {"days": 2}),
        ("can we push everything back a week?", [], [], {"days": 7}),
        ("bring the campaign forward by 3 days", [], [], {"days": -3}),
        ("move post 3 2 days earlier", [3], [], {"days": -2}),
        ("delay posts 1 and 2 by an hour", [1, 2], [], {"minutes": 60}),
        ("move posts 2-4 to 5pm", [2, 3, 4], [], {"to_time": time(17)}),
        ("move post 3 to 5 April", [3], [], {"to_day": date(2027, 4, 5)}),
        ("move post 3 to 5 pm", [3], [], {"to_time": time(17)}),
        (
            "reschedule the LinkedIn posts to Tuesday",
            [],
            ["linkedin"],
            {"to_day": date(2027, 3, 30)},
        ),
        ("move it from Monday to Wednesday", [], [], {"to_day": date(2027, 3, 31)}),
        ("the launch has moved to the 20th", [], [], {"to_day": date(2027, 4, 20)}),
        (
            "post 2 should go out tomorrow at 8am",
            [2],
            [],
            {"to_day": date(2027, 3, 27), "to_time": time(8)},
        ),
        ("把发布推迟两天", [], [], {"days": 2}),
        ("move post 2 an hour and a half later", [2], [], {"minutes": 90}),
        ("move the launch two days, heads up everyone", [], [], {"days": 2}),
        ("postpone by a couple of days", [], [], {"days": 2}),
        ("move the posts on LinkedIn a week", [], ["linkedin"], {"days": 7}),
        ("move this post two days", [], [], {"days": 2}),
        ("把小红书的帖子往后挪一天", [], ["xiaohongshu"], {"days": 1}),
        ("第2篇提前一天", [2], [], {"days": -1}),
    ],
)
def test_a_move_is_read(text, numbers, networks, move):
    asked = read_move(text)
    read = asked.move("Europe/London", START).model_dump(
        exclude_defaults=True, exclude={"of_launch"}
    )
    assert (asked.numbers, asked.networks, read) == (numbers, networks, move)


@pytest.mark.parametrize(
    "text",
    [
        "Move faster with our app: 3 posts",
        "move post 2's hashtags to the end",
        "push the launch harder in post 2",
        "push our new bottle on X next week",
        "提前预热新品，写3篇小红书",
        "新品提前一周预热，3条小红书",
        "Push our spring campaign on X next week, 3 posts",
        "Push all our new features on X tomorrow",
    ],
)
def test_other_requests_are_no_move(text):
    assert read_move(text) is None


@pytest.mark.parametrize("what", ["the last post", "#3", "everything except post 2", "the teaser"])
def test_a_move_of_some_posts_never_becomes_a_move_of_all(what):
    with pytest.raises(Refused, match="which posts"):
        read_move(f"move {what} to Friday").move(ZONE, START)
