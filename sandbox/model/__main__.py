"""The model server's own process. It reports on standard output, one line of JSON per event."""

import argparse
import asyncio
import json
import os
import platform
import sys
from functools import partial
from importlib.util import find_spec
from typing import Any

from sandbox.model import lifetime
from sandbox.model.chat import Backend
from sandbox.model.machine import default_model
from sandbox.model.startup import (
    Event,
    ModelUnavailable,
    NeedsDownload,
    Report,
    first_line,
)


def main() -> int:
    lifetime.die_on_signals()
    parser = argparse.ArgumentParser(prog="python -m sandbox.model", description=__doc__)
    parser.add_argument("kind", choices=["local", "stand-in"], nargs="?", default="stand-in")
    parser.add_argument("--source", default=default_model(), help="a Hugging Face id or a folder")
    parser.add_argument("--download", action="store_true", help="fetch the model if need be")
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--pace", type=float, help="the stand-in's tokens per second")
    parser.add_argument("--plant-faults", action="store_true", help="the stand-in makes mistakes")
    parser.add_argument("--end-with-parent", action="store_true", help="end when stdin closes")
    options = parser.parse_args()
    if options.end_with_parent:
        lifetime.end_with_parent()

    # mistral.rs logs to standard output, so events get a copy of it to themselves.
    events = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)

    def report(event: Event, **details: Any) -> None:
        print(json.dumps({"event": event, **details}), file=events, flush=True)

    try:
        _serve(options, report)
    except NeedsDownload as download:
        report("needs_download", size=download.size, folder=download.folder)
    except ModelUnavailable as error:
        report("unavailable", reason=error.reason)
    except Exception as error:
        report("unavailable", reason=f"it could not start ({first_line(error)})")
    return 1


def _serve(options: argparse.Namespace, report: Report) -> None:
    # Imports wait until here so that an early Ctrl-C is quiet, and each kind pays for its own.
    backend: Backend
    if options.kind == "local":
        _require_local_extra()
        os.environ.setdefault("RUST_LOG", "error")
        from sandbox.model.loading import cache_tokens, load_runner
        from sandbox.model.local import LocalBackend
        from sandbox.model.weights import find_weights

        folder = find_weights(options.source, may_download=options.download, report=report)
        backend = LocalBackend(partial(load_runner, folder, report), cache_tokens(folder))
    else:
        from sandbox.model.paced import PacedBackend
        from sandbox.model.standin import reply

        write = partial(reply, plant_faults=options.plant_faults)
        backend = PacedBackend(write, tokens_per_second=options.pace)

    from sandbox.model.server import ModelServer

    async def run() -> None:
        server = ModelServer(backend, name=options.kind)
        await server.start(options.port)
        report("ready", url=server.url)
        await asyncio.Future()

    asyncio.run(run())


def _require_local_extra() -> None:
    if find_spec("mistralrs") and find_spec("huggingface_hub"):
        return
    if (platform.system(), platform.machine()) == ("Darwin", "x86_64"):
        raise ModelUnavailable("its engine, mistral.rs, has no build for Intel Macs")
    raise ModelUnavailable("the 'local' extra is not installed (pip install '.[local]')")


if __name__ == "__main__":
    sys.exit(main())
