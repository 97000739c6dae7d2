"""Whether this machine has room for a model."""

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

from rich.filesize import decimal

from sandbox.model.startup import ModelUnavailable

# The larger one knows more languages.
LARGER_MODEL = "HuggingFaceTB/SmolLM3-3B"
SMALLER_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
MEMORY_FOR_THE_LARGER = 13e9

# Peak memory as a multiple of the size of the 16-bit weights, measured on SmolLM2 1.7B.
MEMORY_TO_RUN = 0.9
MEMORY_TO_QUANTISE = 1.3
MEMORY_TO_SAVE = 2.6  # 2.1 measured; saving is optional, so it should not crowd an 8 GB laptop
MOST_FOR_PROMPTS = 5e9


def usable_memory() -> float:
    """The tightest limit that the system will tell us, or infinity."""
    limits = [float("inf")]
    with suppress(AttributeError, ValueError, OSError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    with suppress(OSError):
        if free := re.search(r"MemAvailable:\s+(\d+)", Path("/proc/meminfo").read_text()):
            limits.append(int(free[1]) * 1024)
    for container_limit in ("memory.max", "memory/memory.limit_in_bytes"):
        with suppress(OSError, ValueError):
            limits.append(int(Path("/sys/fs/cgroup", container_limit).read_text()))
    return min(limits)


def default_model() -> str:
    return LARGER_MODEL if usable_memory() >= MEMORY_FOR_THE_LARGER else SMALLER_MODEL


def free_disk(folder: Path) -> int:
    return shutil.disk_usage(next(p for p in (folder, *folder.parents) if p.exists())).free


def require_memory(needed: float) -> None:
    if (usable := usable_memory()) < needed:
        raise ModelUnavailable(
            f"it needs {decimal(int(needed))} of memory and {decimal(int(usable))} is free"
        )


def require_disk(needed: int, folder: Path) -> None:
    if (free := free_disk(folder)) < needed:
        raise ModelUnavailable(
            f"it needs {decimal(needed)} of disk in {folder} and {decimal(free)} is free"
        )
