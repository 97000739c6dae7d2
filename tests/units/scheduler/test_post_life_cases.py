"""Orders of events that random runs seldom reach, played on the same machine."""

import pytest

from bot.views.wrap_up import wrap_up_message
from tests.team import texts_in
from tests.units.post_life import LEAD, MEMBER, THREE_PARTS, PostLife


@pytest.fixture
def life():
    machine = PostLife()
    yield machine
    machine.teardown()


@pytest.mark.parametrize("ending", ["unsent", "failed", "landed", "not live", "paused"])
def test_a_fact_that_changes_during_a_publication_goes_no_further(life, ending):
    life.start("Bluesky", THREE_PARTS)
    life.pass_time(10)
    if ending != "unsent":
        life.publish("lost", is_slow=True)
    life.change_the_price()
    if ending == "paused":
        life.pause_or_resume(LEAD)
    life.publish({"not live": "lost", "paused": "failed"}.get(ending, ending))
    life.publish("lost", minutes=6)
    assert life.act("p1", "not_live") is (ending == "not live")
    post = life.posts["p1"]
    assert (post.approved_by, post.delivery.publication, post.delivery.reminder) == (
        None,
        None,
        None,
    )
    assert [problem.text for problem in post.open_problems] == ["$49"]


@pytest.mark.parametrize("via", ["Bluesky", ""])
@pytest.mark.parametrize("is_due", [False, True])
def test_a_post_that_awaits_its_recheck_does_not_go_out(life, via, is_due):
    life.start(via)
    life.pass_time(10 if is_due else 1)
    life.change_the_price(is_swept=False)
    life.pass_time(10)
    life.publish("landed")
    life.publish("landed")
    post = life.posts["p1"]
    assert (post.approved_by, life.parts_out["p1"], life.open_reminders("p1")) == (None, 0, [])


@pytest.mark.parametrize("verb", ["move", "skip"])
def test_only_the_asker_or_an_approver_can_hand_on_the_right_to_decide(life, verb):
    life.start()
    assert life.act("p1", "assign", MEMBER)
    assert not life.act("p1", verb, MEMBER)
    assert life.act("p1", "assign", LEAD)
    assert life.act("p1", verb, MEMBER)


@pytest.mark.parametrize("rings", [0, 2])
def test_a_post_whose_time_passed_on_hold_does_not_go_out_on_its_release(life, rings):
    life.start()
    life.hold("p1", MEMBER)
    life.pass_time(11, rings)
    assert life.act("p1", "release")
    life.pass_time(1)
    assert (life.posts["p1"].needs_a_new_time, life.open_reminders("p1")) == (True, [])


def test_only_a_move_changes_what_was_planned(life):
    life.start()
    life.act("p1", "move", choice=1)
    planned = life.posts["p1"].when
    for verb in ("post_now", "snooze", "assign", "posted"):
        assert life.act("p1", verb)
        life.pass_time(60 if verb == "snooze" else 1)
    assert f"Planned for {planned}" in "".join(
        texts_in(wrap_up_message([life.posts["p1"]], 0).blocks)
    )
