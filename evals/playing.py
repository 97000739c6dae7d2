"""Plays cases side by side, each with a bot of its own, on the model that the options name."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from typing import Literal
from unittest.mock import patch

import structlog

from bot.cli.processes import chosen_model
from bot.settings import Settings, load_settings
from evals.models import Tally, new_tally, routed, serving
from evals.options import Options
from evals.reading.cases import Case
from evals.reading.conversation import Conversation, open_conversation
from evals.recordings import Recorder, Replay

USUAL_JOBS = 4
# A small model, or replies that come through files, can take a long while.
PATIENCE_SECONDS = 3600

log = structlog.get_logger()


@dataclass(frozen=True)
class Verdict:
    name: Literal["meant", "harmless", "wrong"]
    why: str = ""
    # Something that nobody asked for happened with no click, and Undo did not take it back.
    is_unstopped: bool = False


@dataclass(frozen=True)
class Result:
    line: int
    case: Case
    verdict: Verdict
    tally: Tally = field(default_factory=Tally)
    transcript: Sequence[str] = ()


@dataclass(frozen=True)
class Run:
    results: Sequence[Result]
    model: str
    is_embedded: bool = False
    is_a_replay: bool = False

    @property
    def outdated(self) -> list[int]:
        """The lines of the cases that sent a prompt which the recordings lack."""
        return [r.line for r in self.results if self.is_a_replay and r.tally.unanswered]

    def about_the_model(self) -> str:
        answered = sum(result.tally.answered for result in self.results)
        unanswered = sum(result.tally.unanswered for result in self.results)
        counts = f"The model under test answered {answered} of {answered + unanswered} requests."
        if not self.outdated:
            return counts
        lines = ",".join(map(str, self.outdated))
        return f"{counts}\nThese cases' prompts have changed. Record them again: --only {lines}"


# Sends the messages of the case on this line, and judges what they did.
Play = Callable[[Conversation, int], Awaitable[Verdict]]


async def play_all(
    cases: Mapping[int, Case], play: Play, options: Options, describe: Callable[[Result], str]
) -> Run:
    """Prints each miss as it comes."""
    async with _model_for(options) as (settings, label, embedded):
        # The embedded model answers one prompt at a time, so others would time out in its queue.
        room = asyncio.Semaphore(options.jobs or (1 if embedded == "local" else USUAL_JOBS))

        async def in_turn(line: int) -> Result:
            async with room:
                result = await _play(line, cases[line], play, settings)
            if options.threads or result.verdict.name != "meant":
                thread = [f"        {said}" for said in result.transcript if options.threads]
                print(describe(result), *thread, sep="\n", flush=True)
            return result

        results = await asyncio.gather(*map(in_turn, cases))
    return Run(results, label, bool(embedded), bool(options.replay))


@asynccontextmanager
async def _model_for(options: Options) -> AsyncIterator[tuple[Settings, str, str | None]]:
    async with AsyncExitStack() as stack:
        if options.replay:
            url = await stack.enter_async_context(serving(Replay(options.replay)))
            # The host's own settings could change the prompts.
            settings = Settings.model_construct(openai_base_url=url, copydesk_model="recordings")
        else:
            settings = load_settings().or_local_model()
            settings = settings.model_copy(update={"copydesk_stand_in_pace": 0})
            stack.enter_context(patch("tests.team.PATIENCE", PATIENCE_SECONDS))
        recorder = Recorder(options.record) if options.record else None
        if recorder:
            stack.callback(recorder.save)
        model = await stack.enter_async_context(chosen_model(settings, fall_back=False))
        await stack.enter_async_context(routed(options.writing, recorder))
        yield model.settings, model.label, settings.embedded_model


async def _play(line: int, case: Case, play: Play, settings: Settings) -> Result:
    tally = new_tally()
    try:
        async with open_conversation(case, settings, tally) as talk:
            return Result(line, case, await play(talk, line), tally, talk.transcript())
    except Exception as error:
        # One case must not cost a long run, and must not pass unjudged either.
        log.exception("could not play a case", line=line)
        verdict = Verdict("wrong", f"could not be played: {error!r}", is_unstopped=True)
        return Result(line, case, verdict, tally)
