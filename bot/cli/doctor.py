"""`copydesk doctor`: runs every check at once, and prints a line for each."""

import asyncio
from collections.abc import Collection
from functools import partial
from pathlib import Path

import aiohttp

from bot.cli.probes import Check, checks
from bot.settings import Settings, load_settings
from copydesk.errors import SetupError
from copydesk.telemetry.redaction import Redactor
from copydesk.text.wording import listed, printable
from graph.model.failures import ModelFailure
from scheduler.publishers import Failed

TIMEOUT_SECONDS = 20


async def examine(seconds: float = TIMEOUT_SECONDS) -> tuple[str, bool]:
    """The report, and whether all is well."""
    settings, faults = _usable_settings()
    async with aiohttp.ClientSession() as session:
        every = [
            Check("Settings", partial(_settings, settings, faults)),
            *checks(settings, session, faults),
        ]
        results = await asyncio.gather(*(_outcome(check, faults, seconds) for check in every))
    width, redactor = max(len(check.name) for check in every), Redactor(settings)
    lines = [
        f"{'ok' if passed else 'FAIL':4}  {check.name:{width}}  {words}"
        for check, (passed, words) in zip(every, results, strict=True)
    ]
    report = "\n".join(printable(redactor.text(line)) for line in lines)
    return report, all(passed for passed, _ in results)


def _usable_settings() -> tuple[Settings, dict[str, str]]:
    """The settings with each malformed one at its default, and what is wrong with those."""
    try:
        return load_settings(), {}
    except SetupError as error:
        faults = {line.partition(":")[0]: line for line in str(error).splitlines()}
    fields = Settings.model_fields
    malformed = {name.lower().partition("__")[0] for name in faults}
    if not malformed <= set(fields):
        # The file itself cannot be read, so any setting may be missing.
        return Settings.model_construct(), faults
    defaults = {
        name: field.get_default(call_default_factory=True)
        for name, field in fields.items()
        if name in malformed
    }
    return Settings(**defaults), faults


async def _settings(settings: Settings, faults: dict[str, str]) -> str:
    lines = list(faults.values())
    try:
        settings.or_local_model().require(slack=False)
    except SetupError as error:
        # The model and each publisher have a line of their own.
        lines += [line for line in str(error).splitlines() if line not in settings.half_given]
    file = Path.cwd() / ".env"
    source = f"Read {file}." if file.is_file() else f"There is no .env in {file.parent}."
    if lines:
        raise SetupError(" ".join([*lines, source]))
    return f"All are well formed. {source}"


async def _outcome(check: Check, faults: Collection[str], seconds: float) -> tuple[bool, str]:
    # With a default in a malformed address's place, a key would go to the wrong server.
    if check.needs and (bad := [name for name in faults if name.startswith((*check.needs, "."))]):
        return False, f"Not checked. Fix {listed(bad)} first."
    seconds, said = seconds * check.slowness, ""
    try:
        async with asyncio.timeout(seconds):
            return True, await check.run()
    except (SetupError, Failed) as error:
        return False, str(error)
    except ModelFailure as failure:
        words, said = str(failure), failure.detail and f" The server said: {failure.detail}"
    except TimeoutError:
        words = f"No answer in {seconds:g} seconds."
    except Exception as error:
        # Its text may quote a server.
        words = f"It failed with {type(error).__name__}."
    advice = "" if "check " in words.lower() else f" Check {check.suspects}."
    return False, words + advice + said
