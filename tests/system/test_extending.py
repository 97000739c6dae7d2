"""The examples of docs/extending.md, applied to a copy of the code."""

import re
import shutil
import sys

import pytest

from tests.conftest import ROOT
from tests.processes import finished

PACKAGES = ("bot", "copydesk", "graph", "sandbox", "scheduler", "tests")


@pytest.mark.long
async def test_the_examples_work(tmp_path):
    for package in PACKAGES:
        shutil.copytree(ROOT / package, tmp_path / package)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    page = (ROOT / "docs" / "extending.md").read_text("utf-8")
    for kind, name, text in re.findall(r"^```(\w+) (\S+)\n(.*?)^```", page, re.M | re.S):
        path = tmp_path / name
        if kind == "diff":
            lines = text.splitlines(keepends=True)
            anchor = "".join(line[1:] for line in lines if line.startswith(" "))
            before, after = path.read_text("utf-8").split(anchor)
            text = before + "".join(line[1:] for line in lines) + after
        path.write_text(text, "utf-8")

    story = ("-m", "pytest", "tests/system/extended_story.py")
    code, output, _ = await finished(*story, cwd=tmp_path, command=sys.executable)
    assert code == 0, output
