"""Finds a model's files: in a folder, in the Hugging Face cache, or by downloading them."""

import json
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub.constants import HF_HUB_CACHE
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils.tqdm import tqdm

from sandbox.model import machine
from sandbox.model.lifetime import unwinding_on_signals
from sandbox.model.startup import ModelUnavailable, NeedsDownload, Report, first_line

WANTED = (
    "config.json",
    "generation_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "chat_template.jinja",
    "model.safetensors.index.json",
    "model*.safetensors",
)
NOT_A_MODEL = "lacks config.json, tokenizer.json or safetensors weights"


def find_weights(source: str, *, may_download: bool, report: Report) -> Path:
    folder = Path(source).expanduser()
    if not folder.is_dir():
        try:
            config = hub.try_to_load_from_cache(source, "config.json")
        except HFValidationError:
            raise ModelUnavailable(f"{source} is neither a folder nor a Hugging Face id") from None
        if isinstance(config, str) and _is_complete(Path(config).parent):
            return Path(config).parent
        folder = _download(source, may_download, report)
    if not _is_complete(folder):
        raise ModelUnavailable(f"{folder} {NOT_A_MODEL}")
    return folder.resolve()


def _is_complete(folder: Path) -> bool:
    needed = {"config.json", "tokenizer.json"}
    index = folder / "model.safetensors.index.json"
    if index.exists():
        needed.update(json.loads(index.read_text(encoding="utf-8"))["weight_map"].values())
    return any(folder.glob("*.safetensors")) and all((folder / name).exists() for name in needed)


def _download(repo: str, may_download: bool, report: Report) -> Path:
    try:
        sizes = _missing_files(repo)
        total = sum(sizes.values())
        machine.require_disk(total, Path(HF_HUB_CACHE))
        machine.require_memory(total * machine.MEMORY_TO_QUANTISE)
        if not may_download:
            raise NeedsDownload(total, HF_HUB_CACHE)
        done = 0
        # Weights come last, so that a folder which has them has everything.
        for name in sorted(sizes, key=lambda name: name.endswith(".safetensors")):
            report("downloading", done=done, total=total)
            with unwinding_on_signals():
                hub.hf_hub_download(repo, name, tqdm_class=_meter(report, done, total))
            done += sizes[name]
        report("downloading", done=total, total=total)
        return Path(hub.hf_hub_download(repo, "config.json", local_files_only=True)).parent
    except (ModelUnavailable, NeedsDownload):
        raise
    except Exception as error:
        raise ModelUnavailable(f"the download failed ({first_line(error)})") from error


def _missing_files(repo: str) -> dict[str, int]:
    listing = hub.model_info(repo, timeout=20)
    names = [
        file.rfilename
        for file in listing.siblings or []
        if "/" not in file.rfilename and any(fnmatch(file.rfilename, glob) for glob in WANTED)
    ]
    if not {"config.json", "tokenizer.json"} <= {*names} or not any(
        name.endswith(".safetensors") for name in names
    ):
        raise ModelUnavailable(f"{repo} {NOT_A_MODEL}")
    # Mirrors leave sizes out of the listing, so ask for each file's own.
    return {
        name: hub.get_hf_file_metadata(hub.hf_hub_url(repo, name)).size or 0
        for name in names
        if not isinstance(hub.try_to_load_from_cache(repo, name, revision=listing.sha), str)
    }


def _meter(report: Report, before: int, total: int) -> type[tqdm]:
    """A progress bar class for one file, which reports where it would draw."""
    furthest = before

    class Meter(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**{**options, "disable": True})  # type: ignore[no-untyped-call]
            self.done = before

        def update(self, n: float | None = 1) -> None:
            # One file may have two bars, for bytes received and for bytes written.
            nonlocal furthest
            self.done += int(n or 0)
            if self.done > furthest:
                furthest = self.done
                report("downloading", done=min(furthest, total), total=total)

    return Meter
