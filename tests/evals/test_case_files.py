import subprocess
import sys

import pytest

from copydesk.errors import SetupError
from evals.options import Options
from evals.reading.__main__ import OWN_CASES
from evals.reading.cases import Case
from evals.times.phrases import Phrase
from tests.conftest import ROOT

GOOD = {"state": "drafts", "text": "bin 3", "expect": {"skips": [3]}}


def chosen(path, only=None):
    return Options(path, only).chosen(Case, lambda case: case.groups)


def test_our_own_cases_are_well_formed():
    assert len(chosen(OWN_CASES)) == 213


def test_the_sample_files_are_taken_as_they_are(samples):
    assert chosen(samples / "messages.jsonl")
    assert Options(samples / "times.jsonl").chosen(Phrase, lambda _: [])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"state": "live"}, "state: Input should be 'new', 'plan'"),
        ({"text": " "}, "text: "),
        ({"expect": {}}, "names no effect"),
        ({"expect": {"skip": [3]}}, "expect.skip: not a known key"),
        ({"expect": {"skips": [5]}}, "the state drafts has no post 5"),
        ({"expect": {"skips": [0]}}, "greater than or equal to 1"),
        ({"expect": {"skips": [3], "nothing": True}}, "nothing cannot be combined"),
        ({"expect": {"moves": {"1": "2027-01-26T09:00"}}}, "write a time as 2027-01-26 09:00"),
        ({"expect": {"adds": {"count": 1, "networks": ["twitter"]}}}, "'twitter' is not one of x"),
        ({"expect": {"releases": [1]}}, "releases needs an earlier message"),
        ({"expect": {"forgets": "teal"}}, "no entry under kit has 'teal'"),
        ({"now": "2027-01-01 09:00"}, "only the state new"),
        ({"state": "new", "zone": "Mars/Olympus"}, "zone: invalid timezone"),
    ],
)
def test_a_bad_case_is_named_with_its_line_and_its_fault(lines, change, words):
    with pytest.raises(SetupError, match="line 2: ") as refusal:
        chosen(lines(GOOD, GOOD | change))
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"\n", "has no cases"),
        (b"{\n[]\n\xff", r"(?s)line 1: not JSON.*line 2: not a JSON object.*line 3: not UTF-8"),
    ],
)
def test_a_file_that_holds_no_cases_is_refused(tmp_path, content, words):
    (path := tmp_path / "cases.jsonl").write_bytes(content)
    with pytest.raises(SetupError, match=words):
        chosen(path)


def test_only_takes_lines_and_groups(lines):
    pause = GOOD | {"expect": {"pause": True}}
    path = lines(GOOD, GOOD | {"language": "de"}, GOOD, pause, GOOD)
    assert list(chosen(path, "2-3")) == [2, 3]
    assert list(chosen(path, "stop everything, de,1")) == [1, 2, 4]
    with pytest.raises(SetupError, match=r"'6-9' matches no case.*de, skips, stop everything"):
        chosen(path, "1,6-9")


@pytest.mark.slow
def test_the_command_exits_with_2_for_a_missing_file(tmp_path):
    command = [sys.executable, "-m", "evals.reading", "--check", "--cases", tmp_path / "none"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 2
    assert "Cannot read" in done.stderr
