"""Teaching the kit, and what follows from it."""

import io

import docx
import pytest

from copydesk.kit.history import KitChange
from copydesk.posts.saving import thread_posts
from sandbox.model.chat import ToolCall
from sandbox.model.faults import Calls, Reply
from sandbox.slack import GUEST, LEAD, WRITER, dm_channel
from tests.team import Thread, asked_of

pytestmark = pytest.mark.slow

SHEET = "remember:\nBrookle bottle\nPrice: $49\nKeeps drinks cold for 24 hours\nMade of steel"


def prompt_of(request):
    return request.messages[-1]["content"]


async def test_what_is_taught_in_words_reaches_the_creator_as_it_was_typed(team):
    card = await team.teach(
        "remember: our bottle costs $49. Never say revolutionary or game-changer.\n"
        "Voice: dry and brief\nAudience: cyclists\nExample posts:\n- Water. Cold. Yours.\n- Sip on."
    )
    assert (
        "Facts: 1  ·  Voice: 1  ·  Audience: 1  ·  Banned words: 2  ·  Example posts: 2"
        in card.text
    )
    await team.written()
    asked = prompt_of(team.requests("creator")[0])
    for taught in ("costs $49", "game-changer", "dry and brief", "cyclists", "Water. Cold. Yours."):
        assert taught in asked


async def test_people_see_correct_and_forget_entries(team):
    await team.teach(SHEET)
    thread = await team.mention("show the brand kit")
    card = await thread.card("*Brand kit*")
    await card.fill("Correct", near="Made of steel", words="Made of glass")
    await card.shows("Made of glass")
    await card.click("Forget", near="Price")
    await card.shows("Facts: 3")
    await thread.say("forget cold for 24 hours")
    await thread.apply("Forget “Keeps drinks")
    await thread.card("I forgot")
    await card.click("Forget", near="Made of steel")
    await thread.until(lambda: "already corrected" in str(team.slack.ephemerals(LEAD)))

    await team.written()
    assert "Facts: Brookle bottle. Made of glass.\n" in prompt_of(team.requests("creator")[0])


async def test_the_form_takes_words_and_a_file(team):
    card = await (await team.mention("show the brand kit")).card("Nothing is here")
    await card.fill("Add", words="synergy\nleverage", kind="banned")
    await card.thread.card("Banned words: 2")
    sheet = "Spec;Value\r\nCapacity;750 ml\r\nColour;Café brown\r\n".encode("cp1252")
    await card.fill("Add", files=[("specs.csv", sheet)])
    await card.thread.apply("Colour: Café brown")


async def test_a_dropped_file_is_learnt_and_a_bad_one_is_named(team):
    document, saved = docx.Document(), io.BytesIO()
    document.add_paragraph("The battery lasts 10 days.")
    document.save(saved)
    files = [("spec.docx", saved.getvalue()), ("broken.pdf", b"%PDF-1.7 nonsense")]
    card = await team.teach("here is our spec sheet", files=files)
    assert "The battery lasts 10 days." in card.text
    await card.thread.card("broken.pdf")


async def test_a_file_with_a_request_serves_that_campaign_only(team):
    team.model.script(Reply("The battery lasts 10 days."), times=None, when=asked_of("creator"))
    files = [("notes.md", b"* The battery lasts 10 days.")]
    thread = await team.mention("write one post on X about our bottle", files=files)
    assert "Approve" in (await thread.card("*Post 1")).buttons
    assert team.requests("creator", "From notes.md")
    assert (await team.written()).marked == ["10 days"]


async def test_a_channels_own_fact_holds_there_and_nowhere_else(team):
    await team.teach(SHEET)
    await team.teach("remember for this channel: Price: $39")
    team.model.script(Reply("Yours for $49."), times=None, when=asked_of("creator"))
    assert (await team.written()).marked == ["$49"]
    dm = dm_channel(LEAD)
    elsewhere = Thread(team.slack, dm, await team.slack.say(LEAD, dm, "one post on X about it"))
    assert "Approve" in (await elsewhere.card("*Post 1")).buttons


async def test_guests_neither_see_nor_change_the_kit(team):
    for words in ("remember: it is free", "show the brand kit"):
        await (await team.mention(words, by=GUEST)).card("Only full members")


async def test_a_changed_fact_lists_and_unapproves_the_posts_that_rely_on_it(team):
    await team.teach(SHEET)
    for angle, copy in (
        ("Introduce", "Just $49."),
        ("Why it", "Cold for 24 hours."),
        ("One detail", "Solid steel."),
    ):
        team.model.script(Reply(copy), when=asked_of("creator", f"Angle: {angle}"))
    thread = await team.drafted("3 posts on X about our bottle. It costs $49.")
    await (await thread.card(button="Approve all")).click("Approve all")
    await team.quiet()

    change = await team.teach("the price is now $59")
    assert "This replaces “Price: $49”" in change.text
    await change.thread.card("1 post to check and approve again: post 1")
    await thread.card("The brand kit changed")
    card = await thread.posts()[0].shows("This has changed to: Price: $59")
    assert card.marked == ["$49"], "although the brief still says $49"

    kit = await (await team.mention("what do you remember about steel?")).card("From the brand kit")
    assert "The kit holds more" in kit.text
    await kit.fill("Correct", words="Made of glass")
    await team.quiet()
    states = [post.state for post in await thread_posts(team.store, thread.id)]
    assert states == ["draft", "scheduled", "draft"]
    team.clock.now = (await thread_posts(team.store, thread.id))[1].at
    await team.quiet()
    await team.pass_time(days=30)
    assert [reminder.copy for reminder in thread.reminders()] == ["Cold for 24 hours."]


async def test_a_change_reaches_what_only_a_brief_or_a_channels_kit_said(team):
    await team.teach("remember for this channel: the bottle is made of steel")
    cards = []
    for copy, brief in (("Just $49.", "It costs $49."), ("Solid steel.", "")):
        team.model.script(Reply(copy), when=asked_of("creator"))
        card = await team.written(f"one post on X about our bottle. {brief}")
        await card.click("Approve")
        cards.append(await card.shows("Approved by"))

    change = await team.teach("the price is now $59")
    assert "replaced nothing" in change.text
    await change.thread.card("1 post to check")
    assert (await cards[0].shows("has changed to")).marked == ["$49"]
    change = await team.teach("the bottle is now made of glass")
    assert "This replaces “the bottle is made of steel”" in change.text
    await change.thread.card("1 post to check")
    for card in cards:
        assert [post.state for post in await thread_posts(team.store, card.thread.id)] == ["draft"]


async def test_a_channels_fact_still_outranks_a_corrected_one_of_the_workspace(team):
    await team.teach(SHEET)
    await team.teach("remember for this channel: Price: $39")
    kit = await (await team.mention("show the brand kit")).card("*Brand kit*")
    await kit.fill("Correct", near="$49", words="Price: $59", scope="workspace")
    change = await team.teach("remember for this channel: the price is now $35")
    assert "This replaces “Price: $39”" in change.text
    team.model.script(Reply("Yours for $59."), times=None, when=asked_of("creator"))
    assert (await team.written()).marked == ["$59"]


async def test_a_fact_that_is_forgotten_and_taught_again_leaves_no_mark(team):
    await team.teach(SHEET)
    team.model.script(Reply("Just $49."), when=asked_of("creator"))
    card = await team.written()
    await (await team.mention("forget the price")).apply()
    await card.shows("no longer says")
    await team.teach("remember: our bottle costs $49")
    await team.quiet()
    (post,) = await thread_posts(team.store, card.thread.id)
    assert (post.kit_marks.corrections, post.problems) == ((), ())


async def test_only_a_change_that_could_matter_checks_a_post_again(team, monkeypatch):
    await team.approved()
    monkeypatch.delattr("copydesk.kit.rechecking.checked")
    await team.teach("remember: it is red. Never say epic.\nVoice: dry")
    await team.quiet()
    assert not await team.store.count(KitChange, "open")


async def test_a_newly_banned_word_unapproves_a_post_that_uses_it(team):
    card = await team.approved("A Game Changer has landed")
    await team.teach("never say game-changer")
    banned = await card.shows("bans this")
    assert (banned.marked, banned.buttons) == (["Game Changer"], ["Edit", "Rewrite"])


async def test_an_approver_can_raise_a_networks_limit(team):
    await team.start(copydesk_approvers=LEAD)
    card = await team.draft("word " * 70 + "end")
    assert "Approve" not in card.buttons
    await (await team.mention("X limit: 25,000", by=WRITER)).card("Only an approver")
    await team.teach("X limit: 25,000")
    assert "Approve" in (await card.shows("353 / 25,000")).buttons


async def test_a_lesson_from_an_edit_is_offered_and_later_campaigns_follow_it(team):
    team.model.script(Reply("Made for our customers."), times=None, when=asked_of("creator"))
    card = await team.written()
    await card.fill("Edit", copy0="Made for our members.")
    offer = await card.shows("Shall I learn")
    assert (await team.written()).copy == "Made for our customers.", "not until someone says so"
    await offer.fill("Remember")
    await card.thread.card("Write “members”, not “customers”.")
    assert (await team.written()).copy == "Made for our members."


async def test_a_rejected_draft_can_teach_a_lesson_too(team):
    card = await team.written()
    await card.click("Skip")
    await (await card.shows("Shall I learn")).fill("Remember", words="No greetings")
    await team.written()
    assert team.requests("creator", "Lessons: No greetings")


async def test_a_large_kit_is_paged_and_workers_get_the_part_that_matters(team):
    colours = [
        f"Mug {a}{b}{c} is glazed by hand."
        for a in "bcdfghjk"
        for b in "aeiou"
        for c in "lmnprstvxz"
    ]
    sheet = "\n\n".join(
        [*colours[:200], "The flask holds 750 ml.", *colours[200:], "Lids are cork."]
    )
    card = await team.teach("", files=[("range.txt", sheet.encode())])
    assert "Facts: 402" in card.text
    await card.click("Next")
    await card.shows(colours[12])

    team.model.script(
        Calls(ToolCall("search_brand_kit", '{"query": "cork"}')), when=asked_of("fact finder")
    )
    await team.start(copydesk_prompt_tokens=4000)
    team.reads_in_steps({"label": "write"}, {"count": 1})
    await team.written("one post on X about the flask")
    asked = prompt_of(team.requests("creator")[0])
    assert "750 ml" in asked
    assert "Lids are cork." in asked
    assert len(asked) < 3000


async def test_a_long_thread_is_summarised_for_a_small_model(team):
    await team.start(copydesk_prompt_tokens=4000)
    thread = await team.mention("help")
    for number in range(12):
        await team.slack.say(
            WRITER, thread.channel, f"Thought {number}. " + "Hmm, well. " * 25, thread.ts
        )
    await team.slack.say(WRITER, thread.channel, "Decided: it comes in teal.", thread.ts)
    team.reads_in_steps({"label": "write"}, {"count": 2})
    await thread.say("2 posts on the bottle")
    await thread.plan()
    asked = prompt_of(team.requests("manager")[0])
    assert "it comes in teal" in asked
    assert len(asked) < 1000


async def test_the_manuals_examples_of_teaching_asking_and_forgetting(team):
    await team.teach("remember: our bottle costs $49. The colour is red.")
    lesson = await team.teach('write "members", not "customers"')
    assert "Lessons" in lesson.text
    assert "Write “members”, not “customers”." in lesson.text
    found = await (await team.mention("what do you remember about price?")).card("From the brand")
    assert "$49" in found.text
    assert "red" not in found.text
    thread = await team.mention("forget the old colour")
    await thread.apply()
    await thread.card("I forgot “The colour is red.”")
