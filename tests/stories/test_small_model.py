"""A small model reads in short steps, which end in the same requests and the same safeguards."""

from copydesk.series.finding import thread_series
from copydesk.settings import SMALL_PROMPT_TOKENS


async def test_a_brief_and_a_change_to_its_plan(team):
    await team.start(copydesk_prompt_tokens=SMALL_PROMPT_TOKENS)
    team.reads_in_steps(
        {"label": "write"},
        {"title": "Kettle", "count": 2, "networks": ["X"], "when": "Tue and Thu at 9am"},
        {"days": ["Tuesday", "Thursday"], "times": ["09:00"]},
    )
    thread = await team.mention("2 tweets about our kettle, Tue and Thu at 9am")
    plan = await thread.plan()
    assert "Tue 30 Mar 2027, 09:00" in plan.text
    assert "Thu 1 Apr 2027, 09:00" in plan.text

    team.reads_in_steps(
        {"label": "change"},
        {"count": 0, "add": ["Bluesky"], "remove": ["X"], "when": "an hour later"},
        {"days": ["1 hour later"], "times": []},
    )
    await thread.say("an hour later, and on Bluesky instead")
    changed = await thread.plan("Plan 2")
    assert "Tue 30 Mar 2027, 10:00" in changed.text
    assert "Bluesky" in changed.text


async def test_shares_that_fall_short_of_the_count_are_kept_and_the_plan_says_so(team):
    await team.start(copydesk_prompt_tokens=SMALL_PROMPT_TOKENS)
    each = [
        {"network": "X", "count": 1, "when": "Tuesdays"},
        {"network": "LinkedIn", "count": 3, "when": ""},
    ]
    team.reads_in_steps(
        {"label": "write"},
        {"title": "Kettle", "count": 5, "each": each},
        {"days": ["Tuesday"], "times": ["09:00"]},
    )
    thread = await team.mention("5 posts about our kettle: 1 on X, Tuesdays, and 3 on LinkedIn")
    plan = await thread.plan()
    assert "I read 1 on X and 3 on LinkedIn, but 5 posts in all" in plan.text
    assert "2 on X" in plan.text
    assert "Tue 30 Mar 2027, 09:00" in plan.text
    assert "Tue 6 Apr 2027, 09:00" in plan.text


async def test_a_brief_with_no_end_is_a_series(team):
    await team.start(copydesk_prompt_tokens=SMALL_PROMPT_TOKENS)
    team.reads_in_steps(
        {"label": "write"},
        {"title": "Tips", "count": 0, "networks": ["X"], "when": "Fridays", "never_ends": True},
        {"days": ["Friday"], "times": ["09:00"]},
    )
    thread = await team.mention("a tip on X, Fridays, keep it going")
    await thread.card("Fri 2 Apr")
    assert [series.plan.title for series in await thread_series(team.store, thread.id)] == ["Tips"]


async def test_two_requests_about_posts_and_words_that_were_never_said(team):
    thread = await team.scheduled()
    await team.start(copydesk_prompt_tokens=SMALL_PROMPT_TOKENS)
    team.reads_in_steps(
        {"label": "both"},
        {"parts": ["hold the Thursday one", "push the last back a day"]},
        {"label": "hold"},
        {"words": "the Thursday one", "posts": ["Thursday"]},
        {"until": "further notice"},
        {"label": "move"},
        {"words": "the last", "posts": ["last"]},
        {"when": "back a day"},
        {"days": ["1 day later"], "times": []},
    )
    await thread.say("hold the Thursday one, and push the last back a day")
    await thread.card("I am holding post 2")
    assert "Wed 7 Apr" in (await thread.card(button="Apply")).text

    team.reads_in_steps({"label": "delete"}, {"words": "Sunday's", "posts": ["Sunday"]})
    refusal = await team.reply_to(thread, "drop Sunday's")
    assert "no post" in refusal.text
    assert "Apply" not in refusal.buttons

    order = {"title": "Open", "count": 1, "networks": ["X"], "when": ""}
    exact = {"label": "verbatim"}
    team.reads_in_steps(exact, exact, order, {"begins": "We are closed"})
    reply = await team.reply_to(thread, "post this on X, word for word: We are open")
    assert "nothing has changed" in reply.text


async def test_a_card_says_that_wishes_were_not_counted(team):
    await team.start(copydesk_prompt_tokens=SMALL_PROMPT_TOKENS)
    team.reads_in_steps(
        {"label": "write"}, {"title": "Kettle", "count": 1, "networks": ["X"], "when": ""}
    )
    card = await team.written("a tweet about our kettle, with two hashtags")
    assert "could not check its length and hashtags" in card.text
    assert len(team.requests("creator")) == 1
