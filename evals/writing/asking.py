"""Asks a model outside any campaign."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

from bot.settings import Settings
from copydesk.store.opening import open_store
from evals.writing.cases import Case
from graph.model.client import Call, Model
from graph.prompts import Prompt
from tests.team import START

# Replies that come through files can take hours, and all of them must be asked for at once.
PATIENCE_SECONDS = 6 * 3600
PATIENT = {
    "copydesk_model_timeout": PATIENCE_SECONDS,
    "copydesk_reader_timeout": PATIENCE_SECONDS,
    "copydesk_stand_in_pace": 0,
}


@asynccontextmanager
async def model_alone(settings: Settings) -> AsyncIterator[Model]:
    with TemporaryDirectory() as folder:
        apart = settings.model_copy(update={"copydesk_data_dir": Path(folder), "redis_url": None})
        async with open_store(apart) as store, Model(settings, store, has_a_budget=False) as model:
            yield model


def call_about(case: Case, instructions: str, work: str = "") -> Call:
    """It is named for the creator, so that it goes to the same model at the same temperature."""
    system = Path(__file__).with_name(instructions).read_text("utf-8").strip()
    today = f"Today is {START.astimezone(ZoneInfo(case.zone)):%A %d %B %Y}."
    asked = Prompt("creator", system, f"{today}\n\n{case.material}\n\n{work}".strip())
    return Call("", asked, 8000, on_spent=lambda _: None)
