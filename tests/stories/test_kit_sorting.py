"""A model sorts what is taught and says what it replaces. Code checks, and a person confirms."""

import json

import pytest

from copydesk.kit.records import load_kit
from sandbox.model.faults import Hold, HttpError, Reply
from sandbox.slack import GUEST
from tests.team import asked_of

pytestmark = pytest.mark.slow

GUIDE = """# Tor tents

## Range
The Tor 4 sleeps four and weighs 6 kg.

## Don't
- Say that it "survives 200 mph winds"
- Pitches in 9 seconds

## Words to avoid
| Word | Why |
|---|---|
| Epic, rugged | Everyone says it |

## A post we liked
Rain again?

Good. We tested for that.

© Tor Ltd, page 1"""


def answers(team, role, containing="", times=1, **reply):
    team.model.script(Reply(json.dumps(reply)), times, asked_of(f"kit {role}", containing))


async def kit(team):
    await team.quiet()
    return [(entry.kind, entry.text) for entry in (await load_kit(team.store, "workspace")).entries]


async def test_a_guide_is_previewed_by_kind_and_holds_only_its_own_words(team):
    claims = [
        "The Tor 4 sleeps four",
        "weighs 6 kg",
        "weighs 2 kg",
        "200 mph",
        "Pitches in 9 seconds",
    ]
    answers(
        team,
        "sorter",
        times=2,
        facts=[{"quote": quote, "product": "Tor 4"} for quote in claims],
        banned=["epic", "rugged"],
        examples=["Rain again? Good. We tested for that."],
        bad_examples=['"survives 200 mph winds"'],
    )
    thread = await team.mention("", files=[("tor.md", GUIDE.encode())])
    preview = await thread.card(button="Apply")
    tally = "Facts: 2  ·  Banned words: 2  ·  Example posts: 1  ·  What not to write: 1"
    assert f"{tally}  ·  Left out: 2" in preview.text
    assert preview.text.index("*Left out*") < preview.text.index("Pitches in 9 seconds")
    assert "weighs 6 kg  (Tor 4)" in preview.text
    assert len(team.requests("kit sorter")) == 2, "a false quotation is asked about once"
    assert await kit(team) == []

    await preview.click("Leave out", near="rugged")
    current = await preview.shows("Left out: 3")
    assert "changed after you saw it" in await preview.refusal("Apply")
    assert "Only full members" in await current.refusal("Apply", GUEST)
    await current.click("Apply")
    assert await kit(team) == [
        ("fact", "The Tor 4 sleeps four"),
        ("fact", "weighs 6 kg"),
        ("example", "Rain again?\n\nGood. We tested for that."),
        ("bad_example", "survives 200 mph winds"),
        ("banned", "Epic"),
    ]
    team.model.script(Reply("It survives 200 mph winds."), times=None, when=asked_of("creator"))
    assert (await team.written()).marked == ["200 mph"]
    assert "survives 200 mph" in team.requests("creator")[0].messages[-1]["content"]


async def test_corrections_change_only_their_target_and_each_can_be_undone(team):
    whole = "The kettle costs $79 and has a 2-year warranty."
    await team.teach(f"remember: {whole} The stove costs $79.\nVoice: formal")
    stove = ("fact", "The stove costs $79.")

    async def say(words, request="teach", **fields):
        return await team.mention(team.reads(words, {"kind": request, **fields}))

    rise = "the kettle has gone up from $79 to $89"
    answers(team, "sorter", facts=[{"quote": rise, "old_value": "from $79"}])
    answers(
        team, "matcher", replacements=[{"new": 3, "old": 1, "outdated": "$79", "instead": "$89"}]
    )
    first = await (await say(rise)).apply(f"Replace “{whole}” with “The kettle costs $89 and has")
    longer = "warranty's been extended, it's 3 years now"
    answers(team, "sorter", facts=[{"quote": longer, "changed": True}])
    answers(team, "matcher", replacements=[{"new": 3, "old": 2, "outdated": "2", "instead": "3"}])
    await (await say(longer)).apply("a 3-year warranty")
    answers(team, "sorter", voice=["playful"])
    answers(team, "matcher", replacements=[{"new": 2, "old": 1}])
    voice = await (await say("our voice is now playful")).apply("Replace “formal” with “playful”")
    answers(team, "finder", entries=[{"number": 2, "only": "and has a 3-year warranty"}])
    forgot = await (await say("forget the warranty", "forget", about="warranty")).apply()
    assert await kit(team) == [stove, ("voice", "playful"), ("fact", "The kettle costs $89.")]

    assert "changed again since" in await first.refusal("Undo")
    await forgot.click("Undo")
    await forgot.shows("Undone")
    await voice.thread.say("undo")
    await voice.shows("Undone")
    kettle = ("fact", "The kettle costs $89 and has a 3-year warranty.")
    assert await kit(team) == [stove, kettle, ("voice", "formal")]


async def test_a_kettles_new_price_leaves_a_post_about_the_kits_stove_approved(team):
    facts = [{"quote": f"The {name} costs $79.", "product": name} for name in ("kettle", "stove")]
    answers(team, "sorter", facts=facts)
    await team.teach("remember: The kettle costs $79. The stove costs $79.")
    cards = []
    for thing in ("stove", "kettle"):
        team.model.script(Reply(f"Meet the {thing}. Yours for $79."), when=asked_of("creator"))
        cards.append(await team.written(f"one post on X tomorrow. Our {thing} costs $79."))
        await cards[-1].click("Approve")
        await cards[-1].shows("Approved by")
    await team.teach("the kettle now costs $89")
    await team.quiet()
    assert [card.thread.approvals() for card in cards] == [[True], [False]]


async def test_an_old_value_is_not_kept_even_when_nothing_is_replaced(team):
    rise = "it went up from $79 to $89"
    answers(team, "sorter", facts=[{"quote": rise, "old_value": "from $79"}])
    await team.teach(team.reads(rise, {"kind": "teach"}))
    assert await kit(team) == [("fact", "it went up to $89")]


async def test_a_preview_says_when_news_replaces_nothing_and_how_to_correct_by_hand(team):
    news = "oops, the flask actually costs $32"
    answers(team, "sorter", facts=[{"quote": news, "old_value": "$32"}])
    thread = await team.mention(team.reads(news, {"kind": "teach"}))
    preview = await thread.card(button="Apply")
    assert "replaces nothing" in preview.text
    assert "Correct" in preview.text


async def test_a_banned_word_corrected_to_a_list_bans_each_and_forms_need_no_model(team):
    card = await team.teach("never say cheap")
    team.model.script(HttpError(401), times=None)
    await card.fill("Correct", words='budget, cheap or "rock and roll"')
    added = await card.thread.card("Banned words: 2", "Undo")
    assert [text for _, text in await kit(team)] == ["cheap", "budget", "rock and roll"]
    await added.click("Forget", near="budget")
    await (await card.thread.card("I forgot “budget”")).click("Undo")
    assert [text for _, text in await kit(team)] == ["cheap", "rock and roll", "budget"]


async def test_a_long_document_shows_progress_and_outlasts_a_restart_and_a_failure(team):
    chapters = [
        f"# Chapter {name}\n\n" + f"Tent {name} is {'very ' * 200}roomy.\n\n" * 4 for name in "ABC"
    ]
    team.model.script(hold := Hold(), when=asked_of("kit sorter", "Tent C"))
    thread = await team.mention("", files=[("range.md", "".join(chapters).encode())])
    await thread.card("2 of 3 parts read", "Cancel")
    await thread.say("remember: the pegs are steel")
    await thread.card("*Remembered")

    await team.stop()
    hold.release()
    team.model.script(HttpError(401), when=asked_of("kit sorter"))
    await team.start()
    failed = await thread.card("the brand kit has not changed", "Retry")
    assert "refused the key" in failed.text
    await failed.click("Retry")
    await thread.apply("Facts: 3")
    assert [len(team.requests("kit sorter", f"Tent {name}")) for name in "ABC"] == [1, 1, 3]
    assert len(await kit(team)) == 4


async def test_cancel_stops_the_reading_and_keeps_nothing(team):
    await team.start(copydesk_model_concurrency=2)
    team.model.script(hold := Hold(), when=asked_of("kit sorter"))
    thread = await team.mention("", files=[("long.txt", b"It is made of zircon.\n\n" * 900)])
    reading = await thread.card("0 of 5 parts read")
    await reading.click("Cancel")
    await reading.shows("Cancelled by")
    hold.release()
    await team.teach("remember: it is red")
    assert len(team.requests("kit sorter", "zircon")) <= 1
    assert not any("zircon" in written.json for written in await team.store._backend.dump())


async def test_the_brands_site_is_read_through_the_guard_and_previewed(team):
    url = team.web.add_page("about", "About Tor", "Every tent is sewn in Leeds. Pegs cost $4.")
    thread = await team.mention(f"learn from our site {url} and tor.example.com/range")
    preview = await thread.card("sewn in Leeds", "Apply")
    assert "I could not read https://tor.example.com/range" in preview.text
    await thread.say("undo")
    await preview.shows("Cancelled by")
    assert await kit(team) == []
    await (await team.mention(f"learn from our site {url}", GUEST)).card("Only full members")
    assert team.web.fetched == ["/about"]


async def test_a_small_model_takes_the_same_path_with_a_short_prompt(team):
    await team.start(copydesk_prompt_tokens=4000)
    words = "remember: our bottle costs $49 and floats. Never say epic."
    team.reads_in_steps({"label": "remember"})
    await team.teach(words)
    assert await kit(team) == [("fact", "our bottle costs $49 and floats."), ("banned", "epic")]
    (asked,) = team.requests("kit sorter")
    assert len(asked.messages) > 2
    assert sum(len(message["content"]) for message in asked.messages) < 2000
    assert len(team.model.requests) == 2, "an empty kit needs no matching"


async def test_a_post_asked_for_with_a_sheet_waits_for_the_sheet(team):
    team.model.script(hold := Hold(), when=asked_of("kit sorter"))
    thread = await team.mention(
        "Spec sheet:\nIt floats.\nIt glows.\nIt hums.\n\nwrite one post on X"
    )
    await thread.card("Sorting that")
    hold.release()
    await thread.card("*Post 1")
    assert "It hums." in team.requests("creator")[0].messages[-1]["content"]
    assert (await kit(team), thread.posts()[0].marked) == ([], [])
    await team.written("one post on X about our lamp")
    assert "It hums." not in team.requests("creator")[-1].messages[-1]["content"]
    await thread.apply("already uses these")
    assert ("fact", "It hums.") in await kit(team)


@pytest.mark.parametrize("then", ["they disagree", "they agree", "the model is down"])
async def test_two_previews_that_waited_together_are_compared(team, then):
    first, second = [
        await (await team.mention("", files=[("sheet.md", text)])).card(button="Apply")
        for text in (b"The kettle costs $79", b"The kettle costs $89")
    ]
    await first.click("Apply")
    await first.shows("Applied by")
    if then == "the model is down":
        team.model.script(HttpError(401), when=asked_of("kit matcher"))
    answers(team, "matcher", replacements=[{"old": 1, "new": 2}] * (then == "they disagree"))
    await second.click("Apply")
    assert len(await kit(team)) == 2, "the click does only what it showed"
    if then == "they disagree":
        await second.thread.apply("Replace “The kettle costs $79” with “The kettle costs $89”")
        assert await kit(team) == [("fact", "The kettle costs $89")]
    elif then == "they agree":
        assert len(second.thread.cards()) == 1
    else:
        await (await second.thread.card("could not compare")).click("Retry")
        await second.thread.card("Nothing in the two disagrees")
