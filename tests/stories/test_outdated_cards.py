"""A card stops offering, or warning of, what no longer holds."""

import pytest

from copydesk.campaigns.campaign import Campaign
from sandbox.model.faults import Hold, Reply
from sandbox.slack import LEAD
from tests.standing import instalments, start_series
from tests.stories.test_accounts import accounts_card, add
from tests.stories.ways_in.helpers import DM, directly
from tests.team import BRIEF, asked_of

SKIP = {"kind": "skip", "posts": [1]}
MOVE = {"kind": "move", "posts": [1], "by_days": 1}
POSTED = {"kind": "mark_posted", "posts": [1]}
FOR_MAYA = {"kind": "write", "networks": ["LinkedIn"], "accounts": ["Maya"]}


async def test_previews_lose_their_buttons_once_their_post_has_gone_out(team):
    card = await team.approved()
    asked = {"drop it": SKIP, "a day later": MOVE, "it is up": POSTED}
    previews = [await team.reply_to(card.thread, *each) for each in asked.items()]
    await team.pass_time(minutes=5)
    assert len([each for each in card.thread.cards() if "Apply" in each.buttons]) == 3
    await card.thread.reminders()[0].click("Posted")
    for preview in previews:
        assert not (await preview.shows("Not applied. Post 1 was already posted.")).buttons


async def test_a_preview_in_another_thread_follows_its_post(team):
    card = await team.approved()
    await team.reply_to(card.thread, "hang on", {"kind": "hold"})
    release = {"kind": "release", "every_campaign": True}
    elsewhere = await team.mention(team.reads("let it all go", release))
    preview = await elsewhere.card("Release 1 post", "Apply")
    await (await card.shows("On hold")).click("Release")
    assert not (await preview.shows("Post 1 is no longer on hold.")).buttons


async def test_new_words_or_the_clock_end_a_preview(team):
    card = await team.approved(when="on X tomorrow at 9am")
    skip = await team.reply_to(card.thread, "drop it", SKIP)
    await card.fill("Edit", copy0="Offline mode is here!")
    assert not (await skip.shows("Post 1 has new words.")).buttons
    move = await team.reply_to(
        card.thread, "an hour sooner", MOVE | {"by_days": 0, "by_minutes": -60}
    )
    assert "Apply" in move.buttons
    team.advance(hours=20)
    assert not (await move.shows("has passed")).buttons


async def test_options_for_a_post_cannot_be_picked_once_it_is_skipped(team):
    card = await team.written()
    request = {"kind": "write", "options": 2, "from_post": 1}
    options = await team.reply_to(card.thread, "two other takes on it", request)
    assert options.buttons == ["Pick 1", "Pick 2"]
    await card.click("Skip")
    assert not (await options.shows("Post 1 was already skipped.")).buttons


async def test_a_plan_is_not_approved_while_a_change_to_it_is_still_unread(team):
    thread = await team.mention(BRIEF)
    old = await thread.plan()
    team.model.script(reading := Hold(), when=asked_of("reader"))
    await thread.say("make it 2 posts")
    await reading.reached()
    assert "still reading" in await old.refusal("Approve plan")
    reading.release()
    await thread.plan("2 posts")
    assert not team.requests("creator")


async def test_a_change_in_a_dms_main_box_holds_up_the_approval_too(team):
    thread = await directly(team, BRIEF)
    old = await thread.plan()
    team.model.script(reading := Hold(), when=asked_of("reader"))
    await team.slack.say(LEAD, DM, "make it 2 posts")
    await reading.reached()
    assert "still reading" in await old.refusal("Approve plan")
    reading.release()
    await (await thread.plan("2 posts")).click("Approve plan")
    await thread.card("*Calendar*")


async def test_a_plan_takes_the_account_that_it_did_not_know_once_that_is_added(team):
    thread = await team.mention(team.reads("two posts from Maya", FOR_MAYA | {"count": 2}))
    plan = await thread.plan("I know no account called “Maya”")
    accounts = await add(await accounts_card(team), title="Company", where="LinkedIn, by hand")
    await plan.shows("You asked for “Maya”. Check that Company is")
    await add(accounts, title="Maya", where="LinkedIn, by hand")
    assert "“Maya”" not in (await plan.shows("LinkedIn (Maya)")).text
    await plan.click("Approve plan")
    await thread.card("*Calendar*")
    assert ["Account  \nMaya" in post.text for post in thread.posts()] == [True, True]


@pytest.mark.parametrize(
    "request_",
    [
        FOR_MAYA | {"count": 1},
        FOR_MAYA | {"kind": "post_exactly", "words": {"begins": "We"}},
    ],
    ids=["written", "word for word"],
)
async def test_one_post_says_that_its_account_is_unknown_until_it_is_added(team, request_):
    card = await team.written(team.reads("from Maya: We are hiring", request_))
    assert "I know no account called “Maya”" in card.text
    accounts = await add(await accounts_card(team), title="Tom", where="LinkedIn, by hand")
    await card.shows("You asked for “Maya”. Check that Tom is")
    await add(accounts, title="maya", where="LinkedIn, by hand")
    assert "⚠️ Account" not in (await card.shows("Account  \nmaya")).text


@pytest.mark.parametrize(
    "request_",
    [
        {"kind": "start_series", "posts": [{"network": "LinkedIn", "account": "Maya"}]},
        FOR_MAYA | {"kind": "repeat_post", "words": {"begins": "We"}},
    ],
    ids=["new posts", "the same words"],
)
async def test_a_series_says_that_its_account_is_unknown_until_it_is_added(team, request_):
    fridays = {"when": {"weekdays": ["Friday"], "every": "week"}}
    card = await start_series(
        team, team.reads("Fridays, as Maya: We are hiring", request_ | fridays)
    )
    assert "I know no account called “Maya”" in card.text
    accounts = await add(await accounts_card(team), title="Company", where="LinkedIn, by hand")
    card = await card.shows("You asked for “Maya”. Check that Company is")
    await card.click("Draft the next now")
    await team.quiet()
    (first,) = instalments(team)[0].posts()
    assert "You asked for “Maya”. Check that Company is" in first.text

    await add(accounts, title="Maya", where="LinkedIn, by hand")
    card = await card.shows("LinkedIn (Maya)")
    await card.click("Draft the next now")
    await team.quiet()
    posts = [post for thread in instalments(team) for post in thread.posts()]
    assert ["Account  \nMaya" in post.text for post in posts] == [True, True]
    assert not [each for each in (card, *posts) if "⚠️ Account" in each.text]


async def test_adding_one_of_two_unknown_accounts_settles_only_what_it_can(team):
    request = {"networks": ["LinkedIn", "X"], "accounts": ["Maya", "Tom"], "count": 2}
    thread = await team.drafted(team.reads("from Maya and Tom", FOR_MAYA | request))
    await add(await accounts_card(team), title="Maya", where="LinkedIn, by hand")
    await thread.card("You asked for “Maya” and “Tom”. Check that Maya is")
    assert "·  X*" in (await thread.card("I know no account called “Tom”.")).text


async def test_a_name_that_two_networks_share_brings_no_question_about_a_third(team):
    accounts = await accounts_card(team)
    networks = ["LinkedIn", "Facebook", "X"]
    for network in networks[:2]:
        await add(accounts, title="Maya", where=f"{network}, by hand")
    request = {"networks": networks, "groups": [{"networks": [n], "count": 1} for n in networks]}
    await (await team.mention(team.reads("one on each, as Maya", FOR_MAYA | request))).plan()


async def test_an_accounts_name_stays_text_in_a_preview(team):
    accounts = await accounts_card(team)
    for title in ("Acme", "<!channel>"):
        await add(accounts, title=title, where="X, by hand")
    request = {"kind": "change_account", "to": "<!channel>"}
    preview = await team.reply_to((await team.approved()).thread, "the other one", request)
    assert "Use &lt;!channel&gt; for 1 post?" in preview.text


async def test_the_launch_day_on_the_plan_is_no_unsupported_claim(team):
    brief = "anyway we launch on the 18th, need 2 posts on linkedin"
    request = {"kind": "write", "networks": ["LinkedIn"], "count": 2, "launch": {"day": 18}}
    team.model.script(Reply("Out on 18 April, in shops 25 April."), None, asked_of("creator"))
    thread = await team.drafted(team.reads(brief, request))
    assert [post.marked for post in thread.posts()] == [["25 April"]] * 2

    # Neither a plan that was cancelled nor research changes the day.
    for later in (another := request | {"launch": {"day": 25}}, {"kind": "research"}):
        await (await team.reply_to(thread, f"also {later['kind']}", later)).click("Cancel")
        await team.quiet()
    assert (await team.store.get(Campaign, thread.id)).launch.day == 18

    # Nor is the day of another plan a source for these posts.
    await team.reply_to(thread, "and two for the party", another)
    await thread.posts()[0].fill("Edit", copy0="Out on 18 April, in stores 25 April.")
    assert (await thread.posts()[0].shows("in stores")).marked == ["25 April"]


async def test_a_plan_does_not_sum_up_its_days_without_that_of_a_post_that_was_added(team):
    request = {
        "kind": "write",
        "networks": ["X"],
        "count": 2,
        "when": {"on": [{"day": 29}, {"day": 30}]},
    }
    thread = await team.mention(team.reads("two posts, the 29th and 30th", request))
    await thread.plan("On Mon 29 Mar 2027 and Tue 30 Mar 2027")
    more = {"kind": "change_plan", "extra_posts": [{"count": 1, "when": {"on": [{"day": 31}]}}]}
    assert "As listed" in (await team.reply_to(thread, "and one on the 31st", more)).text


async def test_a_late_apply_skips_no_instalment_that_its_preview_did_not_show(team):
    series = (await start_series(team)).thread
    await team.pass_time(days=4)
    (post,) = instalments(team)[0].posts()
    await post.click("Approve")
    approved = await post.shows("Approved by")
    request = {"kind": "steer_series", "to": "skip the next"}
    preview = await team.reply_to(series, "not this week", request)
    await approved.click("Skip")
    await preview.shows("Not applied")
    assert "Things changed" in await preview.refusal("Apply")


async def test_a_late_apply_ends_a_hold_on_no_other_day_than_its_preview_showed(team):
    series = (await start_series(team)).thread
    await team.pass_time(days=4)
    (post,) = instalments(team)[0].posts()
    await post.click("Approve")
    await post.shows("Approved by")
    hold = {"kind": "steer_series", "to": "hold"}
    await team.reply_to(series, "take a break", hold)
    preview = await team.reply_to(series, "till Friday", hold | {"until": {"weekday": "Friday"}})
    assert "End the hold on Fri 2 Apr" in preview.text
    team.advance(days=4)
    assert "Things changed" in await preview.refusal("Apply")


async def test_one_overdue_post_is_not_said_to_be_spaced_apart(team):
    card = await team.approved()
    await team.stop()
    team.advance(hours=2)
    await team.start()
    assert "a new time first, in the daytime" in (await card.thread.card("fell due")).text
