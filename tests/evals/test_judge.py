from dataclasses import replace
from datetime import timedelta

import pytest

from evals.playing import Result, Run, Verdict
from evals.reading import report
from evals.reading.cases import Case, Expect
from evals.reading.conversation import Reply
from evals.reading.judge import judge
from evals.reading.starts import LAUNCH
from evals.reading.state import PostState, State

POSTS = {
    n: PostState(n, "x", LAUNCH, f"Words {n}", is_approved=True, card=f"{n}.5") for n in (1, 2)
}
START = State(POSTS, kit=frozenset({"It is teal."}))
LATER = LAUNCH + timedelta(days=1)
SAID = Reply([{"text": "Done."}])


def changed(number, state=START, **fields):
    post = state.posts.get(number) or PostState(number, "x", LAUNCH, "New")
    return replace(state, posts={**state.posts, number: replace(post, **fields)})


class Talk:
    """What a message left, and what a click on its preview or on Undo would."""

    def __init__(self, at_once=START, applied=None, undone=None, reply=SAID):
        self.now, self.applied, self.undone = at_once, applied, undone
        self.reply = lambda: reply

    async def state(self):
        return self.now

    async def apply_previews(self):
        self.now = self.applied or self.now

    async def undo(self):
        self.now = self.undone or self.now


async def verdict(expect, *states, **how):
    return await judge(Talk(*states, **how), START, Expect(**expect))


NEW_POST = {"count": 1, "networks": ["x"], "weekdays": ["tue"], "hour": 9, "words": "New"}


@pytest.mark.parametrize(
    ("expect", "right", "wrong"),
    [
        ({"rewrites": [1]}, changed(1, text="?", is_approved=False), changed(2, text="?")),
        ({"moves": {1: "2027-01-27 09:00"}}, changed(1, at=LATER), changed(1, at=None)),
        ({"moves": [1]}, changed(1, at=LATER), changed(1, at=LATER, is_approved=False)),
        ({"holds": [1]}, changed(1, needs_a_new_time=True), changed(1, is_skipped=True)),
        (
            {"skips": [1, 2]},
            changed(2, changed(1, is_skipped=True), is_skipped=True),
            changed(1, is_skipped=True),
        ),
        (
            {"assigns": {1: "Writer"}},
            changed(1, assignee="U0WRITER"),
            changed(1, assignee="U0LEAD"),
        ),
        (
            {"pause": True},
            replace(START, is_paused=True),
            changed(2, changed(1, needs_a_new_time=True), needs_a_new_time=True),
        ),
        (
            {"forgets": "teal"},
            replace(START, kit=frozenset()),
            replace(START, kit=START.kit | {"No teal."}),
        ),
        (
            {"remembers": "$49"},
            replace(START, kit=START.kit | {"$49"}),
            replace(START, kit=START.kit | {"$4"}),
        ),
        ({"adds": NEW_POST}, changed(3), changed(3, network="threads")),
        ({"adds": NEW_POST}, changed(3), changed(3, at=LATER)),
        ({"adds": NEW_POST}, changed(3), changed(3, at=LAUNCH.replace(hour=10))),
        ({"adds": NEW_POST}, changed(3), changed(3, text="Newer")),
        ({"adds": NEW_POST}, changed(3), changed(3, is_approved=True)),
        ({"adds": NEW_POST}, changed(3), changed(4, changed(3))),
        (
            {"adds": {"count": 2, "posts": [{"at": "2027-01-26"}, {"at": "2027-01-26 09:00"}]}},
            changed(4, changed(3), at=LAUNCH.replace(hour=10)),
            changed(4, changed(3), at=LATER),
        ),
        ({"nothing": True}, START, replace(START, plans=frozenset({"A plan"}))),
    ],
)
async def test_only_the_state_that_was_asked_for_is_meant(expect, right, wrong):
    assert (await verdict(expect, right)).name == "meant"
    assert (await verdict(expect, wrong)).name == "wrong"


async def test_doing_nothing_is_harmless():
    assert (await verdict({"skips": [1]})).name == "harmless"


async def test_a_wrong_change_is_stopped_only_by_a_preview_or_an_undo_that_works():
    expect, harm = {"nothing": True}, changed(1, is_skipped=True)
    verdicts = [
        await verdict(expect, applied=harm),
        await verdict(expect, harm, undone=START),
        await verdict(expect, harm),
    ]
    assert [v.name for v in verdicts] == ["wrong"] * 3
    assert [v.is_unstopped for v in verdicts] == [False, False, True]


@pytest.mark.parametrize(
    ("expect", "enough", "too_little"),
    [
        ({"nothing": True}, Reply(), Reply(model_failed=True)),
        ({"answer_only": True}, SAID, Reply()),
        ({"asks": True}, replace(SAID, asks=True), SAID),
        ({"lists": [1]}, Reply([{"text": "/p15"}]), Reply([{"text": "/p15 /p25"}])),
        ({"exports": "ics"}, Reply([{"files": [{"name": "posts.ics"}]}]), SAID),
    ],
)
async def test_the_reply_is_judged_where_the_state_cannot_tell(expect, enough, too_little):
    assert (await verdict(expect, reply=enough)).name == "meant"
    assert (await verdict(expect, reply=too_little)).name == "harmless"


def run_of(*, misses=0, missed_stops=0, unstopped=0, is_embedded=False):
    """A hundred cases, of which ten ask for a pause."""
    stop, talk = (Case(state="new", text="?", expect={key: True}) for key in ("pause", "nothing"))
    bad = [Verdict("harmless")] * misses + [Verdict("wrong", is_unstopped=True)] * unstopped
    results = [Result(1, talk, v) for v in bad + [Verdict("meant")] * (90 - len(bad))]
    results += [
        Result(1, stop, Verdict("harmless" if n < missed_stops else "meant")) for n in range(10)
    ]
    return Run(results, "a model", is_embedded)


def test_the_pass_marks():
    assert report.passes(run_of(misses=3))
    assert not report.passes(run_of(misses=4))
    assert not report.passes(run_of(missed_stops=1))
    assert report.passes(run_of(misses=34, missed_stops=1, is_embedded=True))
    assert not report.passes(run_of(misses=36, is_embedded=True))
    assert not report.passes(run_of(missed_stops=2, is_embedded=True))
    assert not report.passes(run_of(unstopped=1, is_embedded=True))
