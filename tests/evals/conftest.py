import json

import pytest

from sandbox.model import standin
from sandbox.model.paced import PacedBackend
from sandbox.model.server import ModelServer


@pytest.fixture
def lines(tmp_path):
    def write(*objects):
        path = tmp_path / "cases.jsonl"
        path.write_text("".join(json.dumps(one) + "\n" for one in objects))
        return path

    return write


@pytest.fixture
async def model(monkeypatch, tmp_path):
    """The model under test. To the evaluations it is a hosted one."""
    server = ModelServer(PacedBackend(standin.reply))
    await server.start()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("COPYDESK_MODEL", "under-test")
    yield server
    await server.stop()
