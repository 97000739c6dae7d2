import re

from evals.claims.__main__ import score
from evals.options import Options
from sandbox.model import faults
from tests.verifying import Finds, part

FACTS = "The Fell flask is made of steel.\nIt costs £30."
CASES = [
    {"facts": FACTS, "post": "Made of titanium.", "flag": "titanium"},
    {"facts": FACTS, "post": "Yours for £25.", "flag": "£25"},
    {"facts": FACTS, "post": "Now with 200% more swagger.", "flag": None},
]
TITANIUM = part("contradicted", "of titanium", "made of steel")
SWAGGER = part("no_claim", "Now with 200% more swagger.")


def row(group, printed):
    return re.findall(r"(\d+) \(", re.search(rf"^{group}  .*", printed, re.M)[0])


async def test_each_column_is_scored_and_a_recording_plays_again(model, lines, tmp_path, capsys):
    model.script(Finds(TITANIUM, SWAGGER), times=3)
    cases, recording = lines(*CASES), tmp_path / "recording.jsonl"
    assert await score(Options(cases, record=recording))
    printed = capsys.readouterr().out
    assert row("faults", printed) == ["1", "1", "2", "2"]
    assert row("clean", printed) == ["1", "0", "0", "0"]
    assert await score(Options(cases, replay=recording))


async def test_a_miss_fails_and_so_does_a_case_that_was_not_verified(model, lines, capsys):
    model.script(Finds(SWAGGER), times=3)
    assert not await score(Options(lines(*CASES)))
    model.script(faults.HttpError(401))
    assert not await score(Options(lines(CASES[1])))
    assert "--only 1" in capsys.readouterr().out
