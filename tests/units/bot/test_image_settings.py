"""`docker run --env-file` sets even the empty lines, over what the image's ENV says."""

import re
import subprocess

import pytest
from dotenv import dotenv_values

from bot.settings import load_settings
from copydesk.errors import SetupError
from tests.conftest import ROOT

DOCKERFILE = (ROOT / "Dockerfile").read_text()
IMAGE = dict(re.findall(r"(\w+)=(\S+)", " ".join(re.findall(r"^ENV (.*)", DOCKERFILE, re.M))))


def test_an_empty_setting_leaves_what_the_image_sets(tmp_path, monkeypatch):
    (writing,) = re.findall(r"^RUN (.*> \.env)$", DOCKERFILE, re.M)
    subprocess.run(["sh", "-c", writing], cwd=tmp_path, check=True)
    monkeypatch.chdir(tmp_path)
    for name in IMAGE:
        monkeypatch.setenv(name, "")
    settings = load_settings()
    assert "COPYDESK_DATA_DIR" in IMAGE
    assert {name: str(getattr(settings, name.lower())) for name in IMAGE} == IMAGE


def test_the_example_blanks_nothing_that_the_image_sets():
    assert not IMAGE.keys() & dotenv_values(ROOT / ".env.example").keys()


@pytest.mark.parametrize("blank", [" ", '""', "''", "\r"])
def test_a_blank_is_not_taken_for_a_folder(blank, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COPYDESK_DATA_DIR", blank)
    with pytest.raises(SetupError, match="COPYDESK_DATA_DIR: should name a folder"):
        load_settings()
