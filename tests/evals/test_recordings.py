"""A strong model's recorded readings, replayed through today's code."""

import pytest

from evals.options import Options
from evals.reading.__main__ import OWN_CASES, score


@pytest.mark.long
async def test_the_recorded_readings_still_do_what_was_meant(capsys):
    passed = await score(Options(OWN_CASES, replay=OWN_CASES.with_name("recordings.jsonl")))
    assert passed, capsys.readouterr().out
