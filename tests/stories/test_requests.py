"""What people ask about written posts, and how they take it back.

The campaign: post 1 on X on Tue 30 March, 2 on LinkedIn on Thu 1 April, 3 on X on Tue 6 April.
"""

from datetime import timedelta

from copydesk.conversations.request_records import Listing
from copydesk.posts.saving import thread_posts
from sandbox.model.images import stripes
from sandbox.slack import WRITER
from tests.team import BRIEF, START


async def test_each_cheap_request_is_taken_back_by_its_button_or_by_undo(team):
    thread = await team.drafted()

    async def state():
        posts = await thread_posts(team.store, thread.id)
        return [(p.state, p.text, p.hold, p.assignee, p.pictures) for p in posts]

    before = await state()
    picture = [("bottle.png", stripes("bottle", 8, 8))]
    for words, files in (
        ("skip post 1", ()),
        ("hold the LinkedIn ones", ()),
        ("assign post 3 to @Writer", ()),
        ("post 2, warmer", ()),
        ("for post 1", picture),
    ):
        for by_button in (True, False):
            reply = await team.reply_to(thread, words, files=files)
            assert await state() != before, words
            assert reply.buttons == ["Undo"], reply
            await (reply.click("Undo") if by_button else thread.say("undo"))
            await team.quiet()
            assert await state() == before, words
            assert (await reply.shows("")).buttons == []
    assert "nothing to take back" in await reply.refusal("Undo")


async def test_talk_uses_up_no_undo_and_a_skip_can_be_taken_back_later(team):
    thread = await team.drafted()
    await team.reply_to(thread, "skip post 1")
    await team.reply_to(thread, "skip post 2")
    for talk in ("thanks", "sarah loved post 3", "why these days?"):
        await team.reply_to(thread, talk)
    assert "took that back for post 2" in (await team.reply_to(thread, "wait no")).text
    assert "nothing to take back" in (await team.reply_to(thread, "undo")).text

    await team.reply_to(thread, "bring back post 1")
    assert ["Approve" in card.buttons for card in thread.posts()] == [True] * 3
    await team.reply_to(thread, "undo")
    await thread.posts()[0].click("Bring back")
    assert "Approve" in (await thread.posts()[0].shows("Draft")).buttons


async def test_meaning_another_post_puts_the_first_one_back(team):
    thread = await team.drafted()
    before = [card.copy for card in thread.posts()]
    await team.reply_to(thread, "post 2 shorter")
    assert "I rewrote post 3" in (await team.reply_to(thread, "sorry, I meant post 3")).text
    assert [card.copy in before for card in thread.posts()] == [True, True, False]


async def test_rewriting_or_skipping_an_approved_post_takes_a_click(team):
    thread = await team.scheduled()
    before = [card.text for card in thread.posts()]
    rewrite = await team.reply_to(thread, "post 1, warmer")
    stale = await team.reply_to(thread, "skip post 1")
    skip = await team.reply_to(thread, "skip post 2")
    await team.reply_to(thread, "skip post 3")
    assert "I cancelled that" in (await team.reply_to(thread, "undo")).text
    assert [card.text for card in thread.posts()] == before

    await rewrite.click("Apply")
    await thread.card("I rewrote post 1")
    assert "changed after this preview" in await stale.refusal("Apply")
    await skip.click("Apply")
    await thread.card("I skipped post 2", "Undo")
    assert "already done" in await skip.refusal("Apply")
    await team.quiet()
    assert thread.approvals() == [False, False, True]


async def test_a_swap_and_its_way_back_are_previewed_and_keep_approvals(team):
    thread = await team.scheduled()

    def days():
        return [card.text.splitlines()[1][:9] for card in thread.posts()]

    for words, expected in (
        ("swap posts 1 and 2", ["Thu 1 Apr", "Tue 30 Ma", "Tue 6 Apr"]),
        ("undo", days()),
    ):
        before = days()
        preview = await team.reply_to(thread, words)
        assert days() == before
        await preview.click("Apply")
        await team.quiet()
        assert (days(), thread.approvals()) == (expected, [True] * 3)
    clash = await team.reply_to(thread, "move post 1 to 6 April")
    assert "puts posts 1 and 3 on X at Tue 6 Apr 2027, 09:00" in clash.text


async def test_a_launch_is_pushed_back_to_its_own_weeks_friday_within_limits(team):
    launch = {"day": 20, "month": "April"}
    write = {"kind": "write", "count": 3, "networks": ["X", "LinkedIn"], "launch": launch}
    thread = await team.drafted(team.reads(BRIEF, write))
    preview = await team.reply_to(thread, "push the launch back to Friday")
    assert "*Move 3 posts*  ·  launch on Fri 23 Apr 2027" in preview.text

    move = {"kind": "move", "by_days": 1, "except_networks": ["LinkedIn"]}
    preview = await team.reply_to(thread, "all a day later, but leave the LinkedIn ones", move)
    assert "*Move 2 posts*" in preview.text
    assert "LinkedIn" not in preview.text


async def test_one_refused_request_does_not_hold_up_the_others_and_undo_takes_them_all(team):
    thread = await team.drafted()
    before = [card.copy for card in thread.posts()]
    await team.reply_to(
        thread,
        "drop 7, leave 1 and cut the rest down, and move 3 to friday",
        {"kind": "skip", "posts": [7]},
        {"kind": "rewrite", "except_posts": [1], "instruction": "cut the rest down"},
        {"kind": "move", "posts": [3], "to": {"weekday": "Friday"}},
    )
    assert thread.cards("There is no post 7")
    assert [card.copy in before for card in thread.posts()] == [True, False, False]
    await (await thread.card("Fri 9 Apr", "Apply")).click("Apply")
    await thread.card("*Moved 1 post*")

    await team.reply_to(thread, "undo")
    assert [card.copy for card in thread.posts()] == before
    await team.quiet()
    await (await thread.card("→ Tue 6 Apr", "Apply")).click("Apply")
    await thread.posts()[2].shows("Tue 6 Apr")


async def test_the_answer_to_a_question_completes_the_request(team):
    thread = await team.drafted()
    unclear = {
        "kind": "unclear",
        "question": "Which X post?",
        "choices": ["First", "<Last> & only"],
    }
    question = await team.reply_to(thread, "make the X one punchier", unclear)
    rewrite = {"kind": "rewrite", "posts": [3], "instruction": "punchier"}
    await question.click(team.reads("<Last> & only", rewrite), WRITER)
    await thread.card("I rewrote post 3")
    assert "make the X one punchier" in team.requests("reader")[-1].messages[-1]["content"]
    assert team.requests("creator", "punchier")
    assert "no longer open" in await question.refusal("First")

    exact = await team.mention("post this tomorrow at 9am, word for word: We are hiring!")
    await (await exact.card("Which network")).click("LinkedIn")
    card = await exact.card("Post 1  ·  LinkedIn")
    assert (card.copy, "Sat 27 Mar 2027, 09:00" in card.text) == ("We are hiring!", True)


async def test_next_weeks_list_has_every_campaigns_posts_and_turns_its_pages(team):
    await team.scheduled()
    # From the last hour of this week, in London, to the first hour of the week after next.
    times = [START + timedelta(days=2, hours=10 + n) for n in (0, *range(1, 27), 169)]
    rows = "".join(f"{at.isoformat()},bluesky,Row {n}\n" for n, at in enumerate(times))
    sheet = await team.mention("", files=[("rows.csv", f"Date,Network,Text\n{rows}".encode())])
    await (await sheet.card(button="Import 28 drafts")).click("Import 28 drafts")
    await sheet.card("*Calendar*")

    asked = await team.mention("what is going out next week?")
    first = await asked.card("*28 posts from Mon 29 Mar 2027 to Sun 4 Apr 2027*")
    assert (first.buttons, first.text.count("draft"), "Row 0" in first.text) == (
        ["Next"],
        25,
        False,
    )
    await first.click("Next")
    second = await first.shows("Page 2 of 2")
    assert second.text.count("✅ approved  ·  Smart bottle") == 2
    assert second.buttons == ["Previous"]
    assert not team.requests("answer")


async def test_assign_it_to_me_means_the_author_whoever_clicks_apply(team):
    thread = (await team.approved(when="on X")).thread
    await thread.card("time to post")
    mine = {"kind": "assign", "posts": [1], "to": "me"}
    await team.reply_to(thread, "I'll take this one", mine, by=WRITER)
    await thread.apply("Writer gets a new reminder")
    (post,) = await thread_posts(team.store, thread.id)
    assert post.assignee == WRITER


async def test_a_list_of_what_went_out_looks_back(team):
    for day, first, last in (
        ({"weekday": "Monday"}, "03-22", "03-22"),
        ({"month": "March"}, "03-01", "03-31"),
        ({"month": "February"}, "02-01", "02-28"),
        ({"day": 28}, "02-28", "02-28"),
        ({"weekday": "Monday", "day": 1, "month": "March"}, "03-01", "03-01"),
        ({"days": -1}, "03-25", "03-25"),
    ):
        asked = {"kind": "list_posts", "only": "posted", "start": day, "end": day}
        thread = await team.mention(team.reads("what went out then?", asked))
        await team.quiet()
        listing = await team.store.get(Listing, thread.id)
        noons = (listing.since + timedelta(hours=12), listing.until - timedelta(hours=12))
        assert [f"{noon:%F}" for noon in noons] == [f"2027-{first}", f"2027-{last}"]


async def test_exact_words_that_are_to_repeat_bring_a_question(team):
    for when in ({"every": "day"}, {"weekdays": ["Tuesday", "Thursday"]}):
        words = {"begins": "We are open"}
        asked = {"kind": "post_exactly", "networks": ["X"], "when": when, "words": words}
        thread = await team.mention(team.reads("keep posting this on X: We are open", asked))
        await thread.card("Exact words go out once")
        assert not thread.posts()
