"""A changed fact reaches every post, whenever it was written and whether or not it has a card."""

from datetime import timedelta

import pytest

from copydesk.kit.history import Corrections
from copydesk.posts.saving import thread_posts
from sandbox.model.faults import Reply
from sandbox.slack import LEAD, WRITER, dm_channel
from tests.history import past_post, remember
from tests.privacy import SALES, add_channels
from tests.team import START, Thread, asked_of

pytestmark = pytest.mark.slow

OLD, NEW = "remember: our bottle costs $49", "our bottle now costs $59"
DAY = timedelta(days=1)


def sheet(rows):
    times = (START + timedelta(days=3, hours=3 * row) for row in range(rows))
    lines = [f"{at:%Y-%m-%d %H:%M},X,Our bottle costs $49. Day {at:%j}{at:%H}" for at in times]
    return [("spring.csv", "\n".join(["Date,Network,Text", *lines]).encode())]


async def imported(team, *texts, days=3, **options):
    times = (START + timedelta(days=days, hours=3 * row) for row in range(len(texts)))
    lines = [f'{at:%Y-%m-%d %H:%M},X,"{text}"' for at, text in zip(times, texts, strict=True)]
    files = [("rows.csv", "\n".join(["Date,Network,Text", *lines]).encode())]
    thread = await team.mention("import this", files=files, **options)
    label = f"Import {len(texts)} drafts"
    await (await thread.card(button=label)).click(label)
    await team.quiet()
    return thread.posts()


async def test_a_new_price_reaches_imported_drafts_that_have_no_card_yet(team):
    await team.teach(OLD)
    thread = await team.mention("import this", files=sheet(25))
    await (await thread.card(button="Import 25 drafts")).click("Import 25 drafts")
    await team.quiet()
    await team.teach(NEW)
    await team.quiet()
    (file,) = thread.cards("spring.csv")
    await file.click(file.buttons[0])
    await team.quiet()
    assert [card.marked for card in thread.posts()] == [["$49"]] * 25
    assert not any(card.buttons for card in thread.cards("*Calendar*"))


async def test_a_new_price_reaches_a_file_that_was_still_a_preview(team):
    await team.teach(OLD)
    thread = await team.mention("import this", files=sheet(2))
    preview = await thread.card(button="Import 2 drafts")
    await team.teach(NEW)
    await team.quiet()
    await preview.click("Import 2 drafts")
    await team.quiet()
    assert [card.marked for card in thread.posts()] == [["$49"]] * 2


@pytest.mark.parametrize("is_in_the_kit", [True, False])
async def test_a_post_written_after_the_change_cannot_quote_the_briefs_old_price(
    team, is_in_the_kit
):
    if is_in_the_kit:
        await team.teach(OLD)
    thread = await team.mention("2 posts on X about our bottle. It costs $49.")
    plan = await thread.plan()
    await team.teach(NEW)
    await team.quiet()
    team.model.script(Reply("Our bottle costs $49."), when=asked_of("creator"), times=12)
    await plan.click("Approve plan")
    await thread.card("*Calendar*")
    await team.quiet()
    assert [card.marked for card in thread.posts()] == [["$49"]] * 2
    assert team.requests("creator", "This has changed to"), "the creator hears of it first"


async def test_a_brief_written_after_the_change_is_believed(team):
    await team.teach(OLD)
    await team.teach(NEW)
    team.model.script(Reply("Today our bottle costs $49."), when=asked_of("creator"))
    card = await team.written("one post on X. Today only, our bottle costs $49.")
    assert "Approve" in card.buttons


async def test_a_figure_worked_out_from_a_changed_fact_loses_its_approval(team):
    await team.teach("remember: The bottle costs $49. The lid costs $10.")
    team.model.script(Reply("Get both together for $59."), when=asked_of("creator"))
    card = await team.written("one post on X about the bottle and the lid")
    await card.click("Approve")
    await card.shows("Approved by")
    await team.teach("the lid now costs $15")
    await team.quiet()
    assert [post.state for post in await thread_posts(team.store, card.thread.id)] == ["draft"]


async def test_so_does_one_in_words_that_were_given_word_for_word(team):
    await team.teach("remember: Feeding one cub costs $9 a day.")
    card = await team.approved("A week of meals for one cub costs $63.")
    await team.teach("feeding one cub now costs $28 a day")
    await team.quiet()
    assert card.thread.approvals() == [False]


async def test_a_forgotten_fact_leaves_the_record_of_corrections(team):
    await team.teach(OLD)
    await team.teach(NEW)
    assert "$59" in str(await team.store.get(Corrections, "workspace"))
    await (await team.mention("forget the bottle from the kit")).apply()
    assert not (await team.store.get(Corrections, "workspace")).latest


MAY_BE_ANOTHER = (
    "Gift cards from $49",
    "Our bestseller costs $49.",
    "Just $49.",
    "Yours for $49 with free shipping.",
    "Our tent: $49",
    "Yours for $49. Free shipping on orders over $49.",
)
ABOUT_THE_BOTTLE = (
    "Meet the bottle. Our bestseller costs $49.",
    "Our backpack costs $80, and our bottle costs $49.",
)


async def test_an_old_price_is_marked_or_questioned_and_never_approved_in_bulk(team):
    await team.teach(OLD)
    await team.teach("remember: Free shipping on orders over $49. Our tent costs $499.")
    await team.teach(NEW)
    fine = "Free shipping on orders over $49."
    cards = await imported(team, fine, *MAY_BE_ANOTHER, *ABOUT_THE_BOTTLE)
    assert [bool(card.marked) for card in cards] == [False] * 7 + [True] * 2
    assert all("Is “$49” still right?" in card.text for card in cards[1:7])
    await (await cards[0].thread.card(button="Approve all")).click("Approve all")
    await team.quiet()
    assert cards[0].thread.approvals() == [True] + [False] * 8


async def test_the_preview_names_a_post_in_doubt_and_apply_alone_withdraws_its_approval(team):
    await team.teach(OLD)
    approved = await team.approved("Our bestseller costs $49.")
    await team.approved("Hello!")
    thread = await team.mention(NEW)
    preview = await thread.card("Approved posts that give the old value: 1", "Apply")
    assert "Will need approval again: post 1 on X" in preview.text
    assert "Our bestseller costs $49." in preview.text
    await thread.apply()
    card = await approved.shows("Is “$49” still right?")
    assert (card.marked, card.buttons[0]) == ([], "Approve")


async def test_a_preview_that_could_not_look_at_every_post_says_so(team):
    await team.teach(OLD)
    text = "The backpack costs $49."
    await remember(team, *(past_post(START + DAY, None, text, state="draft") for _ in range(200)))
    preview = await (await team.mention(NEW)).card(button="Apply")
    assert "give the old value:" not in preview.text
    assert "too many posts" in preview.text


async def test_an_approver_keeps_the_stoves_approval_and_only_for_those_words(team):
    await team.start(copydesk_approvers=LEAD)
    await team.teach("remember: the kettle costs $79")
    cards = []
    for thing in ("stove", "kettle"):
        team.model.script(Reply(f"The {thing} is just $79."), when=asked_of("creator"))
        cards.append(await team.written(f"one post on X tomorrow about our {thing}. It costs $79."))
        await cards[-1].click("Approve")
        await cards[-1].shows("Approved by")
    thread = await team.mention("the kettle now costs $89", by=WRITER)
    preview = await thread.card("give the old value: 2", "Apply")
    assert "Only an approver" in await preview.refusal("Keep approved", by=WRITER, near="stove")
    await preview.click("Keep approved", near="stove")
    await preview.shows("Keeps its approval")
    await thread.apply(by=WRITER)
    await team.teach("never say epic")
    await team.quiet()
    assert [card.thread.approvals() for card in cards] == [[True], [False]]

    stove = cards[0].thread.posts()[0]
    await stove.fill("Edit", copy0="The kettle is $79.")
    assert (await stove.shows("edited by")).marked == ["$79"]


async def test_a_preview_does_not_quote_a_post_from_a_private_place(team):
    await team.teach(OLD)
    dm = dm_channel(LEAD)
    words = "post this on X tomorrow: Our secret bottle costs $49."
    private = Thread(team.slack, dm, await team.slack.say(LEAD, dm, words))
    await (await private.card(button="Approve")).click("Approve")
    await private.card("Approved by")
    thread = await team.mention(NEW)
    assert "secret" not in (await thread.card(button="Apply")).text
    await thread.apply()
    await private.card("approve again")


async def test_a_price_that_the_kit_never_held_reaches_only_rows_that_name_its_product(team):
    await team.teach("our mug now costs $14")
    cards = await imported(team, "A backpack, at a price of $80.", "Our mug: $12.")
    assert [(card.marked, "Look first" in card.text) for card in cards] == [
        ([], False),
        (["$12"], False),
    ]


async def test_a_price_that_names_no_product_is_a_question_on_rows(team):
    await team.teach("the price is now $20")
    cards = await imported(team, "Hello! The price is $18.", "Hello!")
    assert ["Is “$18” still right?" in card.text for card in cards] == [True, False]


async def test_a_figure_that_another_fact_gives_keeps_its_approval_and_is_not_marked(team):
    await team.teach(OLD)
    await team.teach("remember: our backpack costs $49")
    words = "The backpack costs $49, and fits a laptop."
    approved = await team.approved(words)
    await team.teach(NEW)
    cards = await imported(team, words, "Our bottle costs $49.", "Just $49.")
    assert [card.marked for card in cards] == [[], ["$49"], []]
    assert ["Look first" in card.text for card in cards] == [False, False, True]
    assert "Approved by" in approved.thread.posts()[0].text


async def test_a_shared_correction_follows_its_fact(team):
    await team.teach(OLD)
    card = await team.teach("remember for this channel: our bottle now costs $39")
    await card.click("Share with the workspace")
    await card.shows("Remembered for the workspace")
    await team.teach("our bottle now costs $49")
    cards = await imported(team, "Our bottle costs $49.", "Our bottle costs $39.")
    assert [card.marked for card in cards] == [[], ["$39"]]


async def test_a_channels_own_price_outranks_the_workspaces_correction(team):
    add_channels(team.slack)
    await team.teach(OLD)
    await team.teach(NEW)
    await team.teach("remember for this channel: our bottle costs $49")
    rows = "Our bottle costs $49.", "Our bottle costs $59."
    assert [card.marked for card in await imported(team, *rows)] == [[], ["$59"]]
    elsewhere = await imported(team, *(f"{row} Hi!" for row in rows), days=4, channel=SALES)
    assert [card.marked for card in elsewhere] == [["$49"], []]


async def test_a_changed_material_is_a_concern_in_a_post_written_later(team):
    await team.teach("remember: our bottle is made of steel")
    thread = await team.mention("2 posts on X about our bottle. It is made of steel.")
    plan = await thread.plan()
    await team.teach("our bottle is now made of titanium")
    team.model.script(Reply("Our bottle is made of steel."), when=asked_of("creator"), times=12)
    await plan.click("Approve plan")
    await thread.card("*Calendar*")
    await team.quiet()
    assert ["Is “steel” still right?" in card.text for card in thread.posts()] == [True] * 2
    assert not any(card.buttons for card in thread.cards("*Calendar*"))

    await thread.posts()[0].fill("Edit", copy0="Our bottle is made of titanium.")
    assert "Look first" not in (await thread.posts()[0].shows("edited by")).text
    cards = await imported(team, "A steel bottle for life.", "A titanium bottle.")
    assert ["Look first" in card.text for card in cards] == [True, False]
