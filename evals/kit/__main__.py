"""Scores what guides and corrections turn into, on whichever model is set.

Each case goes through the kit's own queue and store, and its preview is applied. The reader is not
asked. Exits with 1 below the pass mark, and with 2 if the cases or the settings are at fault.
"""

import argparse
import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.cli.processes import chosen_model
from bot.settings import Settings, load_settings
from copydesk.access.members import Member
from copydesk.brands.brand import WORKSPACE
from copydesk.clock import system_clock
from copydesk.documents import read_document
from copydesk.errors import Refused, SetupError
from copydesk.kit import changes, deciding
from copydesk.kit.entries import KINDS, Entry
from copydesk.kit.proposals import Proposal, Source, propose
from copydesk.kit.records import load_kit
from copydesk.outbox.views import Notice
from copydesk.store.opening import open_store
from copydesk.telemetry.tracing import Tracer
from evals.kit.cases import Case
from evals.models import new_tally, routed, serving
from evals.options import Options, exit_code
from evals.recordings import Recorder, Replay
from graph.kit.keeper import KitKeeper
from graph.model.client import Model
from graph.web import Fetcher

OWN_CASES = Path(__file__).with_name("cases.jsonl")
PASS_MARK = 0.9
_THREAD, _ID = "C1:1", "case"
_AUTHOR = Member(id="U1", name="Author", zone="UTC", standing="approver")


async def play(case: Case, settings: Settings) -> tuple[list[Entry] | None, list[str]]:
    """The kit afterwards, unless the model failed, and what else the person was shown."""
    async with AsyncExitStack() as stack:
        enter, folder = stack.enter_async_context, Path(stack.enter_context(TemporaryDirectory()))
        settings = settings.model_copy(update={"copydesk_data_dir": folder, "redis_url": None})
        store = await enter(open_store(settings, system_clock, take_over=True))
        if known := [Entry(kind, text) for kind, texts in case.kit.items() for text in texts]:
            await store.run(changes.teach, "known", _THREAD, WORKSPACE, known, _AUTHOR)
        name, text = case.file or ("", case.says)
        proposal = Proposal(
            id=_ID, thread=_THREAD, by=_AUTHOR, at=store.clock(), wants="teach"
        ).but(
            wants="forget" if case.forget else "teach",
            message=case.says,
            about=case.forget,
            sources=[Source(name=name, text=text)],
            scope=WORKSPACE,
            needs_a_click=True,
        )
        await store.run(propose, proposal)
        model = await enter(Model(settings, store, has_a_budget=False))
        await KitKeeper(store, model, Fetcher(), Tracer(store, settings), settings).take(proposal)
        if not (shown := await store.find(Proposal, _ID)):
            remarks = [(await store.get(Notice, _ID)).text]
        elif shown.failure:
            return None, [shown.failure]
        else:
            remarks = [f"left out: {e.new.text!r}" for e in shown.edits if e.new and not e.is_kept]
            remarks += [f"removed: {edit.old.text!r}" for edit in shown.edits if edit.old]
            if any(edit.is_kept for edit in shown.edits):
                await store.run(deciding.accept, _ID, shown.version, _AUTHOR)
        return list((await load_kit(store, WORKSPACE)).entries), remarks


async def score(options: Options, *, guides: Path | None = None) -> bool:
    cases = _guides_in(guides) if guides else _own(options)
    async with _model(options) as (settings, name, is_embedded):
        room = asyncio.Semaphore(options.jobs or (1 if is_embedded else 4))

        async def judged(label: str, case: Case) -> bool:
            async with room:
                kit, remarks = await play(case, settings)
            faults = ["the model failed"] if kit is None else list(case.faults(kit))
            if faults or guides or options.threads:
                entries = sorted(kit or (), key=lambda entry: KINDS.index(entry.kind))
                lines = [f"{e.kind}: {e.text!r}" + f" ({e.topic})" * bool(e.topic) for e in entries]
                wrong = [f"WRONG: {fault}" for fault in faults]
                print(f"{label}  {case.says}", *lines, *remarks, *wrong, sep="\n    ", flush=True)
            return not faults

        right = sum(await asyncio.gather(*(judged(*each) for each in cases.items())))
    if guides:
        return right == len(cases)
    mark = "It has no mark." if is_embedded else f"The mark is {PASS_MARK:.0%}."
    print(f"\n{right} of {len(cases)} right on {name}. {mark}")
    return is_embedded or right >= PASS_MARK * len(cases)


def _own(options: Options) -> dict[str, Case]:
    return {
        f"Line {line}": case.model_copy(
            update={"file": case.file and _read(case.file[0], case.file[1].encode())}
        )
        for line, case in options.chosen(Case, lambda case: [case.group]).items()
    }


def _guides_in(folder: Path) -> dict[str, Case]:
    if not (paths := sorted(path for path in folder.glob("*") if path.is_file())):
        raise SetupError(f"--guides: {folder} is not a folder with files in it.")
    return {p.name: Case(group="guides", file=_read(p.name, p.read_bytes())) for p in paths}


def _read(name: str, content: bytes) -> tuple[str, str]:
    try:
        return name, read_document(name, content)
    except Refused as refusal:
        raise SetupError(str(refusal)) from None


@asynccontextmanager
async def _model(options: Options) -> AsyncIterator[tuple[Settings, str, bool]]:
    """Also its name, and whether it is an embedded one."""
    async with AsyncExitStack() as stack:
        enter, settings = stack.enter_async_context, load_settings().or_local_model()
        if options.replay:
            url = await enter(serving(Replay(options.replay)))
            settings = Settings.model_construct(openai_base_url=url, copydesk_model="recordings")
        if recorder := Recorder(options.record) if options.record else None:
            stack.callback(recorder.save)
        settings = settings.model_copy(update={"copydesk_stand_in_pace": 0})
        chosen = await enter(chosen_model(settings, fall_back=False))
        await enter(routed("model", recorder))
        new_tally()
        yield chosen.settings, chosen.label, bool(settings.embedded_model)


def main() -> int:
    parser = argparse.ArgumentParser("python -m evals.kit", description=__doc__)
    add, either = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("--cases", type=Path, default=OWN_CASES, metavar="FILE")
    add("--guides", type=Path, metavar="FOLDER", help="print what its files turn into, unscored")
    add("--only", metavar="WHICH", help="lines and groups, such as 1-5,corrections")
    add("--jobs", type=int, metavar="N", help="how many cases run side by side")
    add("--all", action="store_true", dest="threads", help="print the kit of every case")
    either("--record", type=Path, metavar="FILE", help="add the model's replies to this file")
    either("--replay", type=Path, metavar="FILE", help="answer from this file, with no model")
    given = vars(parser.parse_args())
    if given["jobs"] is not None and given["jobs"] < 1:
        parser.error("--jobs must be 1 or more")
    return exit_code(partial(score, guides=given.pop("guides")), Options(**given))


if __name__ == "__main__":
    sys.exit(main())
