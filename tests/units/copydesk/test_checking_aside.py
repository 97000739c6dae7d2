"""Large sources are checked in a second process, which must change no result."""

import os
from dataclasses import replace
from functools import partial

import pytest

from copydesk.checks import Copy, Rules, check
from copydesk.checks.aside import MOST_CHARACTERS_ON_A_THREAD, MOST_SOURCES_ON_A_THREAD, check_aside
from copydesk.checks.claims import Source
from copydesk.kit.entries import Entry
from copydesk.kit.subjects import Subjects
from copydesk.networks import NETWORKS

FACTS = [Entry("fact", f"Model {n} costs ${100 + n}.") for n in range(MOST_SOURCES_ON_A_THREAD + 1)]
LONG_FILE = Source("notes", "Model 8 costs $108.\n".ljust(MOST_CHARACTERS_ON_A_THREAD + 1, "\n"))
POST = Copy("Model 7 costs $17. Model 8 costs $108. So revolutionary!")
RULES = Rules(
    NETWORKS["x"],
    sources=[Source(fact.text, fact.text) for fact in FACTS],
    banned=["revolutionary"],
    corrections=[("Model 7 costs $17.", "Model 7 costs $107.")],
    may_be_true=Subjects(FACTS).may_be_true,
)


def end_another_process(ours, sign, *_):
    if os.getpid() != ours:
        sign.touch()
        os._exit(1)
    return False


async def test_a_large_kit_gives_the_same_marks_on_every_network():
    assert {problem.text for problem in check(POST, RULES).problems} == {"$17", "revolutionary"}
    for network in NETWORKS.values():
        rules = replace(RULES, network=network)
        assert await check_aside(POST, rules) == check(POST, rules)


@pytest.mark.parametrize(
    "sources", [RULES.sources, [LONG_FILE]], ids=["a large kit", "a long file"]
)
async def test_a_check_is_finished_though_its_process_is_ended(tmp_path, sources):
    rules = replace(RULES, sources=sources)
    ending = partial(end_another_process, os.getpid(), tmp_path / "ended")
    found = await check_aside(POST, replace(rules, may_be_true=ending))
    assert (tmp_path / "ended").exists()
    assert found == check(POST, rules) == await check_aside(POST, rules)
