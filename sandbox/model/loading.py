"""Loads a model into mistral.rs, and keeps its quantised weights so that later starts are quick."""

import hashlib
import json
import shutil
import zlib
from contextlib import ExitStack, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import mistralrs
import platformdirs
from filelock import FileLock

from sandbox.model import machine
from sandbox.model.startup import Report

SEAL = "seal.json"


def load_runner(folder: Path, report: Report) -> Any:
    size = sum(file.stat().st_size for file in folder.glob("*.safetensors"))
    name = hashlib.sha256(bytes(folder)).hexdigest()[:16]
    saved = platformdirs.user_cache_path("copydesk", appauthor=False) / "models" / name
    machine.require_memory(size * machine.MEMORY_TO_RUN)
    report("loading", doing="Loading")

    with ExitStack() as stack:
        try:
            saved.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(saved.with_suffix(".lock")))
        except OSError:
            can_save = False
        else:
            # Whatever is wrong with the saved weights, the originals can replace them.
            with suppress(Exception):
                if (saved / SEAL).read_text() == _seal(folder, saved):
                    return _runner(saved, from_uqff=sorted(map(str, saved.glob("*.uqff"))))
            shutil.rmtree(saved, ignore_errors=True)
            can_save = (
                machine.usable_memory() >= size * machine.MEMORY_TO_SAVE
                and machine.free_disk(saved) >= size
            )

        machine.require_memory(size * machine.MEMORY_TO_QUANTISE)
        if can_save:
            report("loading", doing="Preparing (slow, but only this once)")
            with suppress(OSError):
                return _quantise_and_save(folder, saved)
        report("loading", doing="Preparing (slow, with no room to keep the result)")
        return _runner(folder, _quantisation(folder))


def cache_tokens(folder: Path) -> float:
    """How many tokens of earlier prompts there is room to remember."""
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    config = config.get("text_config", config)
    heads = config.get("num_attention_heads", 1)
    width = config.get("hidden_size", 4096) * config.get("num_key_value_heads", heads) / heads
    # A key and a value in each layer, at two bytes a number.
    bytes_each: float = config.get("num_hidden_layers", 32) * width * 2 * 2
    return min(machine.usable_memory() / 4, machine.MOST_FOR_PROMPTS) / bytes_each


def _quantise_and_save(folder: Path, saved: Path) -> Any:
    saved.mkdir()
    runner = _runner(folder, _quantisation(folder), write_uqff=str(saved / "model.uqff"))
    # The seal is the commit: until it is written whole, nothing here is trusted.
    with suppress(OSError):
        (saved / SEAL).write_text(_seal(folder, saved))
    return runner


def _seal(folder: Path, saved: Path) -> str:
    """What was saved and from what. Damaged weights would load, and then write nonsense."""
    originals = {f.name: (f.stat().st_size, f.stat().st_mtime_ns) for f in folder.glob("*.*")}
    checksums = {f.name: _checksum(f) for f in saved.iterdir() if f.name != SEAL}
    made_with = (version("mistralrs"), _quantisation(folder))
    return json.dumps([made_with, originals, checksums], sort_keys=True)


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            checksum = zlib.crc32(block, checksum)
    return checksum


def _quantisation(folder: Path) -> str:
    # Q4K reads prompts five times as fast as Q8_0, but needs rows that divide by 256.
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    return "Q8_0" if config.get("hidden_size", 0) % 256 else "Q4K"


def _runner(folder: Path, quantisation: str | None = None, **uqff: Any) -> Any:
    which: Any = mistralrs.Which.Plain(model_id=str(folder), **uqff)
    return mistralrs.Runner(which=which, in_situ_quant=quantisation, token_source="none")
