"""The verifier reads every version by meaning, and its result follows the words and their facts."""

import json

import pytest

from copydesk.posts.saving import thread_posts
from sandbox.model.faults import Hold, HttpError, Reply
from sandbox.slack import LEAD
from tests.conftest import on_every_store
from tests.stories.test_kit_changes import imported
from tests.team import asked_of
from tests.verifying import Finds, part

STEEL = "remember: our bottle is made of steel"
TITANIUM = part("contradicted", "titanium", "made of steel")
VERIFIER = asked_of("verifier")


@pytest.fixture(autouse=True)
async def verifying(team):
    await team.start(copydesk_verify=None)


def finds(team, *parts):
    team.model.script(Finds(*parts), times=None, when=VERIFIER)


def writes(team, *texts):
    for text in texts:
        team.model.script(Reply(text), when=asked_of("creator"))


async def test_marks_go_back_to_the_creator_and_no_version_is_verified_twice(team):
    await team.teach(STEEL)
    swagger = "Steel, with 200% more swagger."
    finds(team, TITANIUM, part("no_claim", swagger))
    writes(team, "Pure titanium.", swagger)
    card = await team.written()
    assert team.requests("creator", "This conflicts with the brand kit: “made of steel”")
    assert (card.copy, card.buttons[0]) == (swagger, "Approve"), "a rule's mark was lifted"
    assert len(team.requests("verifier")) == 2

    thread = await team.drafted()
    assert len(team.requests("verifier")) == 2 + len(thread.posts())
    assert all("rules and the verifier" in card.text for card in thread.posts())


async def test_a_rewrite_does_not_turn_an_imported_rows_false_claim_into_a_source(team):
    await team.teach(STEEL)
    finds(team, TITANIUM)
    card, _ = await imported(team, "Pure titanium.", "Hello!")
    writes(team, "Pure steel.")
    await card.fill("Rewrite", words="Shorter")
    await card.shows("rewritten")
    await team.quiet()
    (request,) = team.requests("verifier", "Pure steel.")
    assert "titanium" not in request.messages[-1]["content"]


async def test_a_persons_edit_is_marked_with_the_fact_that_it_conflicts_with(team):
    await team.teach(STEEL)
    finds(team, TITANIUM, part("supported", "Acero puro", "made of steel"))
    writes(team, "Acero puro.")
    card = await (await team.written()).shows("Checked by the rules and the verifier")
    await card.click("Sources")
    shown = await card.thread.until(lambda: team.slack.modal(LEAD))
    assert "“our bottle is made of steel”" in json.dumps(shown, ensure_ascii=False)

    await card.fill("Edit", copy0="Pure titanium, for life.")
    card = await card.shows("This conflicts with the brand kit: “made of steel”")
    assert (card.marked, card.buttons[0]) == (["titanium"], "Approve anyway")
    await card.fill("Approve anyway", words="The new batch is")
    await card.shows("Approved by")


@on_every_store
async def test_approve_all_waits_for_an_imported_row_even_across_a_restart(team):
    await team.teach(STEEL)
    team.model.script(slow := Hold(), when=asked_of("verifier", "titanium"))
    finds(team, TITANIUM)
    rows = b"Date,Network,Text\n2027-04-01 10:00,X,Pure titanium.\n2027-04-02 10:00,X,Hello!"
    thread = await team.mention("import this", files=[("rows.csv", rows)])
    await (await thread.card(button="Import 2 drafts")).click("Import 2 drafts")
    await slow.reached()
    await (await thread.card("being verified", "Approve all")).click("Approve all")
    await thread.card("Approved by")
    await thread.card("The verifier is still reading it")

    await team.start(copydesk_verify=None)
    await team.quiet()
    assert thread.approvals() == [False, True]
    assert thread.posts()[0].marked == ["titanium"]


async def test_a_mark_that_comes_after_an_approval_withdraws_it_and_says_so(team):
    await team.teach(STEEL)
    team.model.script(HttpError(401), when=VERIFIER)
    finds(team, TITANIUM)
    card = await team.draft("Pure titanium.", when="on X in 90 minutes")
    card = await card.shows("The verifier could not run")
    await card.click("Approve")
    await card.shows("Approved by")
    await team.pass_time(minutes=2)
    await card.thread.card("needs approval again")
    await team.pass_time(hours=2)
    assert card.thread.posts()[0].marked == ["titanium"]
    assert not card.thread.reminders()


async def test_delivery_does_not_wait_and_a_result_for_older_words_is_dropped(team):
    team.model.script(slow := Hold(), times=None, when=VERIFIER)
    card = await team.draft("First words.")
    await slow.reached()
    await card.fill("Edit", copy0="Second words.")
    await (await card.shows("edited by")).click("Approve")
    await card.shows("Approved by")
    team.advance(minutes=6)
    await card.thread.until(card.thread.reminders)
    slow.release()
    await team.quiet()
    assert len(team.requests("verifier", '1. "Second words."')) == 1


async def test_a_changed_fact_unapproves_what_rested_on_it_in_any_language(team):
    await team.teach(STEEL)
    finds(team, part("supported", "Acero puro", "made of steel"))
    cards = await imported(team, "Acero puro.", "¡Hola!")
    thread = cards[0].thread
    await (await thread.card(button="Approve all")).click("Approve all")
    await team.quiet()

    team.model.clear_script()
    team.model.script(HttpError(401), when=VERIFIER)
    finds(team, part("contradicted", "Acero", "made of glass"))
    await team.teach("our bottle is now made of glass")
    await team.quiet()
    assert thread.approvals() == [False, True], "with no help from the model"
    await team.pass_time(minutes=2)
    assert "conflicts with the brand kit: “made of glass”" in thread.posts()[0].text
    assert len(team.requests("verifier", "Hola")) == 1


@pytest.mark.parametrize("then", ["agrees", "disagrees", "is down", "has no time"])
async def test_a_post_about_another_product_stays_approved_while_the_verifier_says_so(team, then):
    await team.teach("remember: the kettle costs $79")
    stove = "The stove costs $79"
    finds(team, part("supported", stove, stove))
    card = await team.approved(stove, "on X in 5 minutes" if "time" in then else "on X tomorrow")
    await team.quiet()
    if then in ("disagrees", "is down"):
        team.model.clear_script()
        answer = HttpError(401) if then == "is down" else Finds(part("unsupported", "$79"))
        team.model.script(answer, times=None, when=VERIFIER)
    await team.teach("the kettle now costs $89")
    await team.quiet()
    assert team.requests("verifier", 'No longer true: "the kettle costs $79"')
    assert card.thread.approvals() == [then == "agrees"]
    assert bool(card.thread.cards("again")) == (then != "agrees")


async def test_teaching_the_missing_fact_clears_its_mark(team):
    finds(team, part("unsupported", "Dishwasher safe", reason="Nothing says how to wash it."))
    card = await team.draft()
    await card.fill("Edit", copy0="Dishwasher safe!")
    await card.shows("”: Nothing says how to wash it.")
    await team.quiet()
    team.model.clear_script()
    finds(team, part("supported", "Dishwasher safe", "goes in the dishwasher"))
    await team.teach("remember: our bottle goes in the dishwasher")
    await team.quiet()
    assert card.thread.posts()[0].buttons[0] == "Approve"


async def test_turning_it_off_releases_what_waits_and_the_card_says_so(team):
    team.model.script(slow := Hold(), times=None, when=VERIFIER)
    card = await team.draft()
    await slow.reached()
    await team.start(copydesk_verify=False)
    await card.shows("Checked by the rules only")
    (post,) = await thread_posts(team.store, card.thread.id)
    assert post.is_ready(team.clock())


async def test_an_edit_is_still_verified_when_the_thread_has_spent_its_budget(team):
    await team.teach(STEEL)
    finds(team, TITANIUM)
    card = await team.written()
    await team.start(copydesk_verify=None, copydesk_token_budget=1)
    await card.fill("Edit", copy0="Pure titanium.")
    await card.shows("This conflicts with the brand kit")
