"""Buttons outlive releases, so a verb and what it holds back are stored data."""

import pytest

from bot.actions import buttons  # noqa: F401 (it fills VERBS)
from bot.slack.verbs import VERBS, any_post, button, its_post

RELEASED = """
approve_plan change_plan cancel_plan stop retry_tasks skip_tasks cancel_tasks retry_turn approve
edit rewrite move post_now skip posted snooze approve_all override picture versions remember
pick teach correct forget previous_page next_page show_kit assign copy add_link not_live
space_out skip_all apply_move drop_move pause resume date_order import drop_import more_cards
"""


def test_every_released_verb_is_still_declared():
    assert set(RELEASED.split()) <= VERBS.keys()


@pytest.mark.parametrize(
    ("stops", "verbs"),
    [
        (its_post, "skip snooze posted picture"),
        (any_post, "pause forget teach share share_card apply_preview undo"),
        (any_post, "move_to_brand apply_proposal"),
    ],
)
def test_a_click_that_could_stop_a_post_holds_it_back_until_it_is_handled(stops, verbs):
    assert {VERBS[verb].stops for verb in verbs.split()} == {stops}


def test_a_verb_cannot_be_declared_twice():
    with pytest.raises(ValueError, match="approve is declared twice"):
        button("approve")(VERBS["skip"].on_click)
