"""A changed fact reaches every post, whenever it was written and whether or not it has a card."""

from datetime import timedelta

import pytest

from copydesk.calendar import thread_posts
from copydesk.kit.history import Corrections
from sandbox.model.faults import Reply
from tests.team import START, asked_of

OLD, NEW = "remember: our bottle costs $49", "our bottle now costs $59"


def sheet(rows):
    times = (START + timedelta(days=3, hours=3 * row) for row in range(rows))
    lines = [f"{at:%Y-%m-%d %H:%M},X,Our bottle costs $49. Day {at:%j}{at:%H}" for at in times]
    return [("spring.csv", "\n".join(["Date,Network,Text", *lines]).encode())]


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


async def test_a_forgotten_fact_leaves_the_record_of_corrections(team):
    await team.teach(OLD)
    await team.teach(NEW)
    assert "$59" in str(await team.store.get(Corrections, "workspace"))
    await (await team.mention("forget the bottle from the kit")).card("I forgot")
    assert not (await team.store.get(Corrections, "workspace")).latest
