"""The cache of quantised weights, on a pretend engine."""

import importlib
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from sandbox.model import machine


def pretend_runner(which, **options):
    if "write_uqff" in which:
        Path(which["write_uqff"]).write_text("quantised")
        return "quantised and saved"
    return "from the cache" if "from_uqff" in which else "quantised"


@pytest.fixture
def load(tmp_path, monkeypatch):
    engine = SimpleNamespace(Which=SimpleNamespace(Plain=dict), Runner=pretend_runner)
    monkeypatch.setitem(sys.modules, "mistralrs", engine)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "cache")
    loading = importlib.import_module("sandbox.model.loading")
    monkeypatch.setattr(loading, "version", lambda name: "1")
    (tmp_path / "config.json").write_text("{}")
    (tmp_path / "model.safetensors").write_text("w" * 1000)
    yield lambda: loading.load_runner(tmp_path, lambda event, **details: None)
    del sys.modules["sandbox.model.loading"]


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("model.uqff", "quantisex"),
        ("model.uqff", None),
        ("seal.json", "["),
        ("seal.json", None),
        ("model.safetensors", "new weights"),
    ],
)
def test_damaged_or_stale_weights_are_made_again(load, tmp_path, file, content):
    assert [load(), load()] == ["quantised and saved", "from the cache"]
    [path] = tmp_path.rglob(file)
    if content:
        path.write_text(content)
    else:
        path.unlink()
    assert [load(), load()] == ["quantised and saved", "from the cache"]


def test_a_cache_that_cannot_be_written_is_done_without(load, tmp_path):
    (tmp_path / "cache").write_text("a file, where the folder should be")
    assert load() == "quantised"


def test_nothing_is_saved_when_memory_is_tight(load, monkeypatch):
    monkeypatch.setattr(machine, "usable_memory", lambda: 2000)
    assert load() == "quantised"
