"""Starting the server's process, with a pretend engine and a Hugging Face of our own."""

import asyncio
import hashlib
import io
import os
import signal
import sys
from importlib.util import find_spec

import openai
import pytest
from aiohttp import web
from rich.console import Console

from sandbox.model import machine
from sandbox.model.launch import ModelUnavailable, launch

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses signals and a pty")
needs_hub = pytest.mark.skipif(not find_spec("huggingface_hub"), reason="needs the local extra")

FILES = {"config.json": b"{}", "tokenizer.json": b"{}", "model.safetensors": b"w" * 1996}

STAND_IN = """
import os, sys, types
standin = sys.modules["sandbox.model.standin"] = types.ModuleType("standin")
standin.reply = lambda request, plant_faults: f"{os.getpid()} {plant_faults}"
"""
ENGINE = """
import os, pathlib, types
Which = types.SimpleNamespace(Plain=dict)
def Runner(which, **options):
    exec(os.environ.get("WHILE_LOADING", ""))
    if "write_uqff" in which:
        pathlib.Path(which["write_uqff"]).write_text("quantised")
"""
PARENT = """
import asyncio, sys
from rich.console import Console
from sandbox.model.launch import launch
async def main():
    async with launch("local", source=sys.argv[1], console=Console()):
        pass
asyncio.run(main())
"""


@pytest.fixture(autouse=True)
def modules(tmp_path, monkeypatch):
    """A folder that the server's process imports from first."""
    modules = tmp_path / "modules"
    (modules / "mistralrs-0.dist-info").mkdir(parents=True)
    (modules / "mistralrs-0.dist-info/METADATA").write_text("Name: mistralrs\nVersion: 0\n")
    (modules / "mistralrs.py").write_text(ENGINE)
    (modules / "sitecustomize.py").write_text(STAND_IN)
    monkeypatch.syspath_prepend(modules)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.delenv("HF_TOKEN", raising=False)
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    return modules


@pytest.fixture
def console():
    return Console(file=io.StringIO(), force_terminal=False)


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "Tiny-Instruct"
    folder.mkdir()
    for name, content in FILES.items():
        (folder / name).write_bytes(content)
    return folder


class Hub:
    def __init__(self):
        self.asked = []
        self.weights_status = 200
        self.weights_size = len(FILES["model.safetensors"])

    async def answer(self, request):
        name = request.path.rpartition("/")[2]
        self.asked.append((request.method, name))
        if request.path.startswith("/api/"):
            siblings = [{"rfilename": name} for name in [*FILES, "README.md"]]
            return web.json_response({"id": "acme/Tiny", "sha": "a" * 40, "siblings": siblings})
        headers = {"x-repo-commit": "a" * 40, "etag": hashlib.sha256(name.encode()).hexdigest()}
        if name == "model.safetensors" and request.method == "HEAD":
            return web.Response(headers=headers | {"content-length": str(self.weights_size)})
        status = self.weights_status if name == "model.safetensors" else 200
        return web.Response(body=FILES[name], headers=headers, status=status)


@pytest.fixture
async def hub(monkeypatch):
    hub = Hub()
    runner = web.ServerRunner(web.Server(hub.answer))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{runner.addresses[0][1]}")
    monkeypatch.delenv("HF_HUB_OFFLINE")
    yield hub
    await runner.cleanup()


@pytest.fixture
def keyboard(monkeypatch):
    keys, terminal = os.openpty()
    with os.fdopen(terminal) as stdin, os.fdopen(keys, "wb", buffering=0) as keyboard:
        monkeypatch.setattr(sys, "stdin", stdin)
        yield keyboard


async def ask(running):
    async with openai.AsyncOpenAI(base_url=running.url, api_key="any") as client:
        messages = [{"role": "user", "content": "Hello"}]
        reply = await client.chat.completions.create(model=running.name, messages=messages)
    return reply.choices[0].message.content


async def start(source, console):
    async with launch("local", source=str(source), fall_back=False, console=console) as running:
        return running


@pytest.mark.parametrize(("memory", "model"), [(8e9, "SmolLM2-1.7B"), (16e9, "SmolLM3-3B")])
def test_the_default_model_fits_the_machine(memory, model, monkeypatch):
    monkeypatch.setattr(machine, "usable_memory", lambda: memory)
    assert model in machine.default_model()


async def test_without_the_extra_the_stand_in_answers(modules, console, tmp_path, monkeypatch):
    (modules / "sitecustomize.py").write_text(STAND_IN + "sys.modules['mistralrs'] = None")
    (tmp_path / "sandbox").mkdir()
    (tmp_path / "sandbox/__init__.py").write_text("raise SystemExit('the wrong sandbox')")
    monkeypatch.chdir(tmp_path)

    async with launch("local", plant_faults=True, console=console) as running:
        pid, plant_faults = (await ask(running)).split()

    assert (running.name, running.label, plant_faults) == ("stand-in", "stand-in", "True")
    assert "B cannot run because the 'local' extra is not installed" in running.note
    assert "Going on with the stand-in" in console.file.getvalue()
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid), 0)


@needs_hub
async def test_a_model_is_fetched_with_consent_and_only_once(hub, keyboard, console, tmp_path):
    keyboard.write(b"\n")
    running = await start("acme/Tiny", console)
    assert (running.name, running.label) == ("local", "Tiny")
    said = console.file.getvalue()
    assert f"Download Tiny (2.0 kB) to {tmp_path / 'hub'}?" in said
    assert "2.0 kB of 2.0 kB" in said
    assert "Preparing" in said

    hub.asked.clear()
    await start("acme/Tiny", console)
    assert hub.asked == []
    assert console.file.getvalue() == said + "Tiny: Loading\n"


@needs_hub
async def test_a_declined_download_fetches_nothing(hub, keyboard, console):
    keyboard.write(b"n\n")
    with pytest.raises(ModelUnavailable, match="declined"):
        await start("acme/Tiny", console)
    assert not any(("GET", name) in hub.asked for name in FILES)


@needs_hub
@pytest.mark.parametrize(
    ("setting", "value", "reason"),
    [("weights_status", 403, "download failed.*403"), ("weights_size", 10**16, "PB of disk")],
)
async def test_a_download_that_cannot_work_says_why(hub, console, setting, value, reason):
    setattr(hub, setting, value)
    with pytest.raises(ModelUnavailable, match=reason):
        await start("acme/Tiny", console)
    assert "[Y/n]" not in console.file.getvalue()


@needs_hub
async def test_a_model_too_large_for_memory_is_not_loaded(folder, console):
    os.truncate(folder / "model.safetensors", 10**13)  # sparse, so it takes no room
    with pytest.raises(ModelUnavailable, match="TB of memory"):
        await start(folder, console)


@needs_hub
async def test_a_crash_while_loading_is_explained(folder, console, monkeypatch):
    crash = "import resource; resource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n"
    monkeypatch.setenv("WHILE_LOADING", f"{crash}os.kill(os.getpid(), {signal.SIGILL:d})")
    with pytest.raises(ModelUnavailable, match="an instruction that this processor lacks"):
        await start(folder, console)


@needs_hub
async def test_a_loading_server_ends_when_its_parent_is_killed(folder, modules):
    connection = asyncio.Future()
    listener = await asyncio.start_server(lambda *ends: connection.set_result(ends), "127.0.0.1", 0)
    # Like the real engine, this holds the GIL. Its socket closes only when its process ends.
    loading = (
        "import ctypes, socket\n"
        f"alive = socket.create_connection({listener.sockets[0].getsockname()})\n"
        "ctypes.PyDLL(None).sleep(30)"
    )
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), "WHILE_LOADING": loading}
    parent = await asyncio.create_subprocess_exec(
        sys.executable, "-c", PARENT, folder, env=environment, stdin=asyncio.subprocess.DEVNULL
    )
    async with listener, asyncio.timeout(20):
        reader, writer = await connection
        parent.kill()
        await parent.wait()
        assert await reader.read() == b""
        writer.close()


async def test_ctrl_c_is_quiet():
    server = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "sandbox.model"),
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    assert b'"ready"' in await server.stdout.readline()
    server.send_signal(signal.SIGINT)
    assert await server.communicate() == (b"", b"")
