import json
import sys

from tests.processes import start

# In a process of its own, because logging is set up for a whole process.
CRASH = """
import logging, structlog
from pydantic import SecretStr
from bot.runtime.logs import configure_logs
from bot.settings import Settings

class Later(Settings):
    new_url: SecretStr = SecretStr("redis://:hunter%222@cache/0")

configure_logs(Later(openai_api_key="sk-hunter\\\\3"))
structlog.contextvars.bind_contextvars(run="abc")
structlog.get_logger("graph").info("ours", detail={"password": ['hunter"2']})
logging.getLogger("library").warning("theirs %s", "https://me:hunter@4@example.com/")
try:
    raise ValueError({"key": "sk-hunter\\\\3"})
except ValueError:
    structlog.get_logger("graph").exception("caught")
    raise
"""


async def test_every_line_is_json_with_the_ids_and_without_secrets(tmp_path):
    process = await start("-c", CRASH, cwd=tmp_path, env={}, command=sys.executable)
    _, errors = await process.communicate()
    assert b"hunter" not in errors
    ours, theirs, caught, crash = map(json.loads, errors.splitlines())
    assert ours["run"] == theirs["run"] == "abc"
    assert theirs["event"] == "theirs https://me:[redacted]@example.com/"
    for line in (caught, crash):
        assert line["exception"].endswith("ValueError: {'key': '[redacted]'}")
