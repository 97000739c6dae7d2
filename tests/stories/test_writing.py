"""What the writers are told, and what becomes of a draft that misses the brief."""

import json

from copydesk.posts.saving import thread_posts
from sandbox.model.faults import Hold, Reply
from tests.team import asked_of, objects

ONE = {"kind": "write", "count": 1}
ARTICLE = "\n\n".join(
    f"Chapter {'i' * n}. " + "We tried another glaze. " * 20 for n in range(1, 25)
)


def wishes(*found):
    keys = ("quote", "of", "bound", "number")
    return Reply(json.dumps({"wishes": [dict(zip(keys, one, strict=True)) for one in found]}))


def told(request):
    return request.messages[-1]["content"]


async def written(team, brief, **request):
    return await team.written(team.reads(brief, ONE | request))


async def test_a_missed_wish_goes_back_and_one_that_remains_is_shown(team):
    brief = "A LinkedIn post on our mug, about 12 words, no hashtags"
    found = wishes(
        ("about 12 words", "words", "about", 12),
        ("no hashtags", "hashtags", "exactly", 0),
        ("words that nobody said", "emoji", "exactly", 3),
    )
    team.model.script(found, when=asked_of("copy clerk"))
    for copy in ("Our mug is here. #mug", "Our mug is here at last.", "Our mug. #mug #here"):
        team.model.script(Reply(copy), when=asked_of("creator"))
    card = await written(team, brief, networks=["LinkedIn"])
    assert "“no hashtags”, and this has 1 hashtag." in told(team.requests("creator")[1])
    assert card.copy == "Our mug is here at last.", "the best round is kept, not the last"
    assert "You asked for “about 12 words”, and this has 6 words." in card.text
    assert "nobody said" not in card.text

    team.model.script(found, when=asked_of("copy clerk"))
    team.model.script(Reply("Our cup is here at last."), when=asked_of("creator"))
    await team.reply_to(card.thread, "say cup", {"kind": "rewrite", "posts": [1]})
    assert card.thread.posts()[0].copy == "Our cup is here at last.", "a small fix stays small"


async def test_the_wishes_are_read_while_the_draft_is_written_and_not_before(team):
    team.model.joins_tokens = False
    team.model.script(draft := Hold(after_chunks=2), when=asked_of("creator"))
    team.model.script(clerk := Hold(), when=asked_of("copy clerk"))
    thread = await team.mention("one post on X about our smart bottle")
    await clerk.reached()
    assert team.requests("creator")
    draft.release()
    clerk.release()
    await thread.card("*Post 1")


async def test_a_networks_limit_outranks_a_wish_and_the_card_says_so(team):
    team.model.script(wishes(("8 tags", "hashtags", "exactly", 8)), when=asked_of("copy clerk"))
    team.model.script(Reply("Our mug. #a #b #c #d #e"), when=asked_of("creator"))
    card = await written(team, "A caption for our mug with 8 tags", networks=["Instagram"])
    assert "and this has 5 hashtags. Instagram allows 5." in card.text
    assert len(team.requests("creator")) == 1


async def test_a_thread_has_the_parts_that_were_asked_for(team):
    parts = [f"Glaze {'i' * n}.\n\nIt ran." for n in range(1, 3)]
    team.model.script(wishes(("2 tweets", "parts", "exactly", 2)), when=asked_of("copy clerk"))
    team.model.script(Reply("\n---\n".join(parts)), when=asked_of("creator"))
    card = await written(team, "A thread of 2 tweets on glazes", networks=["X"], as_threads=True)
    (post,) = await thread_posts(team.store, card.thread.id)
    assert (post.words.parts, post.advice) == (parts, ())


async def test_a_gap_that_says_what_to_add_stays_and_stops_the_post(team):
    gap = "[add: what you said to your partner on the night that the first kiln cracked open]"
    team.model.script(Reply(f"The kiln cracked. {gap}"), when=asked_of("creator"))
    card = await written(team, "A post on how our kiln cracked", networks=["LinkedIn"])
    assert (card.marked, card.buttons) == ([gap], ["Edit", "Rewrite"])


async def test_an_objection_to_words_of_the_brief_reaches_the_creator_and_the_card(team):
    team.model.script(Reply("Night Mode is coming."), None, asked_of("creator"))
    team.model.script(objects("embargo", "Night Mode", "Keep it."), None, asked_of("reviewer"))
    card = await written(team, "Tease Night Mode, but do NOT name the feature", networks=["X"])
    assert team.requests("creator", "What to change: “Night Mode”: Keep it.")
    assert "Not to be told yet: “Night Mode”" in card.text
    (post,) = await thread_posts(team.store, card.thread.id)
    assert not post.is_ready(team.clock())


async def test_writers_get_the_plan_and_its_questions_but_no_posting_time(team):
    when = {"words": "Wednesday and Friday at 6pm", "weekdays": ["Wednesday", "Friday"]}
    request = {"kind": "write", "count": 2, "networks": ["X"], "when": when | {"times": ["18:00"]}}
    posts = [{"network": "x", "angle": a, "direction": f"Lead on the {a}"} for a in ("lid", "clay")]
    plan = {"posts": posts, "questions": ["Which colour?"]}
    team.model.script(Reply(json.dumps(plan)), None, asked_of("manager"))
    thread = await team.mention(
        team.reads("2 tweets on mugs, Wednesday and Friday at 6pm", request)
    )
    await thread.plan()
    change = {"kind": "change_plan", "when": {"words": "at 7pm", "times": ["19:00"]}}
    await team.reply_to(thread, "Teal. And post at 7pm", change | {"content": True})
    later = {"kind": "change_plan", "later_by_days": 7}
    await (await team.reply_to(thread, "push it back a week", later)).click("Approve plan")
    await thread.card("*Calendar*")
    await team.reply_to(thread, "post 1, warmer", {"kind": "rewrite", "posts": [1]})

    assert team.requests("manager", "Teal. And post …\nWe asked the team: (1) Which colour?")
    first, *_, rewrite = map(told, team.requests("creator", "Angle: lid"))
    assert "clay | Lead on the clay" in first
    assert "Direction: Lead on the lid" in first
    assert thread.posts()[1].copy in rewrite
    assert team.requests("reviewer", "Network: X\nToday: Fri 26 Mar 2027\nGoes out: Fri 2 Apr 2027")
    for role in ("manager", "analyzer", "creator", "reviewer"):
        for asked in map(told, team.requests(role)):
            assert not any(words in asked for words in ("6pm", "7pm", "18:00", "19:00", "push it"))


async def test_in_a_long_plan_a_post_is_told_its_place_and_only_the_angles_of_far_posts(team):
    posts = [{"network": ("x", "linkedin")[n % 2], "angle": f"Glaze {n + 1}"} for n in range(11)]
    team.model.script(Reply(json.dumps({"posts": posts})), when=asked_of("manager"))
    request = {"kind": "write", "count": 11, "networks": ["X", "LinkedIn"]}
    await team.drafted(team.reads("eleven posts on glazes", request))
    last = told(team.requests("creator", "Angle: Glaze 11")[0])
    assert "\n1. Glaze 1\n2. LinkedIn, " in last
    place = "Glaze 11, post 11 of the plan's posts 1 to 11, and number 6 of the 6 on its network"
    assert team.requests("copy clerk", place)


async def test_a_strong_model_gets_everything_whole_and_a_small_one_a_short_prompt(team):
    brief, files = "one post on LinkedIn about our glazes", [("glazes.md", ARTICLE.encode())]
    await team.written(brief, files=files)
    await team.start(copydesk_prompt_tokens=4000)
    team.reads_in_steps({"label": "write"}, {"count": 1, "networks": ["LinkedIn"]})
    await team.written(brief, files=files)
    strong, small = team.requests("creator")
    assert all(paragraph.strip() in told(strong) for paragraph in ARTICLE.split("\n\n"))
    assert "## Writing for LinkedIn" in strong.messages[0]["content"]
    assert "From glazes.md, in part" in told(small)
    assert len(small.messages[0]["content"]) < 450
    assert len(told(small)) < 3300
    assert len(team.requests("copy clerk")) == 1


async def test_a_repeat_is_rewritten_unless_a_person_got_there_first(team):
    team.model.script(Reply("Our bottle is here."), 3, asked_of("creator"))
    team.model.script(reading := Hold(), when=asked_of("set reviewer"))
    thread = await team.running()
    await reading.reached()
    await (await thread.card("*Post 3")).click("Approve")
    await thread.card("Approved by", "Edit")
    reading.release()
    await thread.card("*Calendar*")
    await team.quiet()
    first, second, third = thread.posts()
    assert first.copy == third.copy == "Our bottle is here." != second.copy
    assert "Same as post 1." in second.text
    assert "Versions" in second.buttons
    assert thread.approvals() == [False, False, True]


async def test_chinese_networks_keep_chinas_time_unless_a_zone_is_named(team):
    when = {"on": [{"days": 3}], "times": ["20:00"]}
    card = await written(team, "a Weibo post on tea", networks=["Weibo"], when=when)
    assert "Mon 29 Mar 2027, 20:00 (Asia/Shanghai)" in card.text
    named = when | {"zone": "Europe/Paris"}
    card = await written(team, "a Weibo post on mugs", networks=["Weibo"], when=named)
    assert "20:00 (Europe/Paris)" in card.text
    both = {"kind": "write", "count": 2, "networks": ["X", "Weibo"], "when": when}
    thread = await team.drafted(team.reads("posts on tea", both))
    posts = await thread_posts(team.store, thread.id)
    assert {(p.network, p.zone == "Asia/Shanghai", "20:00" in p.when) for p in posts} == {
        ("weibo", True, True),
        ("x", False, True),
    }
