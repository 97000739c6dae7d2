"""The loop that has the model work on each open proposal, outside any transaction."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

import structlog

from copydesk.campaigns.campaign import Turn
from copydesk.errors import Refused
from copydesk.keyed_tasks import KeyedTasks
from copydesk.kit import deciding, overtaken
from copydesk.kit.edits import Edit
from copydesk.kit.proposals import Part, Proposal, Source, parts_of, save, still_open
from copydesk.kit.records import entries_by_key
from copydesk.settings import CoreSettings
from copydesk.store import Store, Transaction
from copydesk.store.fence import LeaseLost
from copydesk.telemetry.tracing import Tracer, unexpected_failure
from copydesk.text.wording import shortened
from graph.kit.asking import Asker
from graph.kit.matching import entries_about, with_replacements
from graph.kit.parts import pieces
from graph.kit.sorting import sort_part
from graph.model.client import Model
from graph.model.failures import ModelFailure
from graph.web import Fetcher, WebFailure
from graph.web.readable import MAX_TEXT

# Characters. The reply repeats most of them, so it is the writing that takes the time.
_PART, _SMALL_PART = 5000, 400
_MATCHINGS = 3
_SWEEP_SECONDS = 2

log = structlog.get_logger()


class KitKeeper:
    def __init__(
        self, store: Store, model: Model, fetcher: Fetcher, tracer: Tracer, settings: CoreSettings
    ) -> None:
        self._store = store
        self._model = model
        self._fetcher = fetcher
        self._tracer = tracer
        self._settings = settings
        # Long documents leave some of the model's capacity for a sentence.
        self._for_documents = asyncio.Semaphore(max(1, settings.copydesk_model_concurrency // 2))

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            lanes = KeyedTasks(group, self._take_lane)
            async for proposals in self._store.queue(Proposal, "open", every=_SWEEP_SECONDS):
                for proposal in proposals:
                    lanes.start(proposal.lane)

    async def take(self, proposal: Proposal) -> None:
        """Leaves it applied, refused, failed or waiting for a click."""
        id, thread = proposal.id, proposal.thread
        turn = Turn(id=f"{id}:kit", thread=thread, by=proposal.by, at=proposal.at, kind="message")
        work = {"teach": self._teach, "compare": self._compare}.get(proposal.wants, self._find)
        try:
            async with self._tracer.recording(turn):
                await work(Asker(self._model, self._settings, self._store, proposal), proposal)
        except Refused as refusal:
            await self._store.run(deciding.refuse, id, str(refusal))
        except (ModelFailure, WebFailure) as failure:
            await self._store.run(deciding.fail, id, str(failure))
        except LeaseLost:
            raise
        except Exception:
            log.exception("could not work on the kit", proposal=id)
            await self._store.run(deciding.fail, id, unexpected_failure())

    async def _take_lane(self, lane: str) -> None:
        for proposal in await self._store.scan(Proposal, f"open:{lane}"):
            await self.take(proposal)

    async def _teach(self, asker: Asker, proposal: Proposal) -> None:
        if not proposal.parts:
            await self._cut_into_parts(asker, proposal)
        await self._read_parts(asker, proposal)
        found = [e for part in await parts_of(self._store, proposal.id) for e in part.found or ()]
        kept = {edit.new.text for edit in found if edit.new and edit.is_kept}
        edits = [e for e in dict.fromkeys(found) if e.is_kept or (e.new and e.new.text not in kept)]
        known = await deciding.replaceable(self._store, proposal)
        for _ in range(_MATCHINGS):
            matched = await with_replacements(asker, edits, known, proposal.message)
            # Something else may have been taught while the model was reading.
            seen, known = known, await deciding.replaceable(self._store, proposal)
            if known == seen:
                break
        await self._store.run(deciding.settle, proposal.id, matched)

    async def _compare(self, asker: Asker, proposal: Proposal) -> None:
        known = await overtaken.taught_meanwhile(self._store, proposal)
        matched = await with_replacements(asker, proposal.edits, known, "")
        await self._store.run(overtaken.show_conflicts, proposal.id, matched)

    async def _cut_into_parts(self, asker: Asker, proposal: Proposal) -> None:
        sources, remarks = list(proposal.sources), []
        for url in proposal.links:
            try:
                page = await self._fetcher.fetch(url)
            except WebFailure as failure:
                remarks.append(f"I could not read {shortened(url, 80)}. {failure}")
                continue
            sources.append(Source(name=f"{page.title} ({page.url})", text=page.text))
            is_cut = page.text.endswith("…") and len(page.text) > MAX_TEXT * 0.99
            extent = f"only the first {MAX_TEXT:,} characters of " * is_cut
            remarks.append(f"I read {extent}{shortened(page.url, 80)}, and followed no links.")
        if not sources:
            raise WebFailure(" ".join(remarks))
        size = _SMALL_PART if asker.is_small else _PART
        parts = await asyncio.to_thread(parts_from, proposal, sources, size)
        await self._store.run(_keep_parts, proposal.id, parts, remarks)

    async def _read_parts(self, asker: Asker, proposal: Proposal) -> None:
        parts = await parts_of(self._store, proposal.id)
        room = self._for_documents if len(parts) > 1 else asyncio.Semaphore()
        failures: list[Exception] = []

        async def read(part: Part) -> None:
            async with room:
                if failures:
                    return
                try:
                    found = await sort_part(asker, proposal, part)
                    await self._store.run(_keep_part, part.but(found=found))
                except Exception as error:
                    # Those that are under way are paid for, so they finish and are kept.
                    failures.append(error)

        await asyncio.gather(*(read(part) for part in parts if part.found is None))
        if failures:
            raise failures[0]

    async def _find(self, asker: Asker, proposal: Proposal) -> None:
        kit = await entries_by_key(self._store, proposal.thread)
        wish = "forget" if proposal.wants == "forget" else "see"
        found = kit and await entries_about(asker, kit, proposal.about, proposal.message, wish)
        if not found:
            raise Refused(
                f"The brand kit has nothing on “{proposal.about}”. "
                "To see it all, say “show the brand kit”."
            )
        if proposal.wants == "show":
            await self._store.run(deciding.list_found, proposal.id, list(found))
            return
        edits = [
            Edit(
                old=kit[key],
                new=replace(kit[key], text=str(rest)) if rest else None,
                scope=key.rpartition("/")[0],
            )
            for key, rest in found.items()
        ]
        await self._store.run(deciding.settle, proposal.id, edits)


def parts_from(proposal: Proposal, sources: Sequence[Source], size: int) -> list[Part]:
    cut = [(source.name, *piece) for source in sources for piece in pieces(source.text, size)]
    return [
        Part(
            id=f"{proposal.id}:{position}",
            proposal=proposal.id,
            position=position,
            at=proposal.at,
            source=name,
            headings=headings,
            text=text,
        )
        for position, (name, headings, text) in enumerate(cut)
    ]


async def _keep_parts(tx: Transaction, id: str, parts: Sequence[Part], remarks: list[str]) -> None:
    if (proposal := await still_open(tx, id)) and not proposal.parts:
        for part in parts:
            tx.put(part)
        said = [*proposal.remarks, *remarks]
        await save(tx, proposal.but(sources=(), links=(), parts=len(parts), remarks=said))


async def _keep_part(tx: Transaction, part: Part) -> None:
    proposal = await still_open(tx, part.proposal)
    if proposal and (await tx.get(Part, part.id)).found is None:
        tx.put(part)
        await save(tx, proposal.but(parts_read=proposal.parts_read + 1))
