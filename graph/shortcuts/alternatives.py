"""Alternatives: several creators pitch, criticise each other once, and the reviewer ranks them."""

import asyncio
from dataclasses import replace
from typing import Any

from langgraph.func import task

from copydesk.campaigns.campaign import Turn, is_wanted
from copydesk.campaigns.sketches import Sketch
from copydesk.conversations.history import KEPT_FOR
from copydesk.outbox.previews import open_preview
from copydesk.outbox.views import show
from copydesk.posts.post import Draft
from copydesk.posts.singles import Pitch, Pitches
from copydesk.requests import Rewrite, Write
from copydesk.store import Transaction
from copydesk.text.wording import shortened
from graph.model.contracts import Contract, at_most
from graph.model.failures import UnusableReply
from graph.model.prose import plain_words
from graph.runtime.live_text import LiveFeed
from graph.shortcuts.single_post import order_for, request_for_writers, source_post
from graph.state import Context, State
from graph.workers.commission import Commission
from graph.workers.copywriting import write_copy
from graph.workers.creator import create, problems_in

APPROACHES = (
    "Lead with the main benefit",
    "Open with a question",
    "Paint a small scene",
    "Be short and direct",
    "Be playful",
)


class Ranking(Contract):
    reason: str
    order: list[int] = at_most(len(APPROACHES), at_least=1)


async def alternatives(state: State, runtime: Context) -> None:
    services = runtime.context
    turn = await services.store.get(Turn, state["turn"])
    sketch = Sketch.model_validate(state["sketch"])
    order = await order_for(services.store, turn, sketch)
    if post := await source_post(services.store, turn):
        asked = await request_for_writers(services.store, turn)
        how = Rewrite(
            language=order.language, as_threads=order.is_thread or None, add_extras=order.extras
        )
        base = await Commission.to_rewrite(services, post, asked, how)
    else:
        base = await Commission.new(services, order)

    async with LiveFeed(services.store, turn.id) as live:
        jobs = [
            replace(
                base,
                order=base.order.but(angle=approach),
                earlier=None,
                instruction="",
                on_text=live.writer(approach),
            )
            for approach in APPROACHES[: Write.model_validate(turn.request).options]
        ]

        @task
        async def pitch(position: int) -> dict[str, Any]:
            return (await write_copy(jobs[position])).model_dump(mode="json")

        @task
        async def improve(position: int) -> dict[str, Any]:
            rival = jobs[position - 1]
            asked = base.prompt(
                "critic", approach=rival.order.angle, post=first[position].words.laid_out
            )
            try:
                criticism = await services.model.write(base.call(asked, 120), plain_words)
            except UnusableReply:
                criticism = "Tighten it."
            job = replace(jobs[position], earlier=first[position], instruction=criticism)
            return (await create(job)).model_dump(mode="json")

        positions = range(len(jobs))
        first = [Draft.model_validate(d) for d in await asyncio.gather(*map(pitch, positions))]
        drafts = [Draft.model_validate(d) for d in await asyncio.gather(*map(improve, positions))]

    options = [
        Pitch(draft=draft, approach=job.order.angle, problems=await problems_in(draft, job))
        for draft, job in zip(drafts, jobs, strict=True)
    ]
    ranked, reason = await _ranked(base, options)
    pitches = Pitches(
        notes=sketch.outline.notes,
        id=turn.id,
        order=order.but(network=base.rules.network.id),
        options=ranked,
        reason=reason,
        replaces=post and post.id,
        replaces_version=post.text_version if post else 0,
    )
    await services.store.run(_offer, turn, pitches)


async def _ranked(job: Commission, options: list[Pitch]) -> tuple[list[Pitch], str]:
    share = job.services.prompt_tokens * 2 // len(options)
    listing = "".join(
        f"\n{n}. {shortened(o.draft.words.laid_out, share)}" for n, o in enumerate(options, 1)
    )
    asked = job.prompt("judge", posts=listing)
    try:
        ranking = await job.services.model.ask(job.call(asked, 150), Ranking)
    except UnusableReply:
        ranking = Ranking(reason="The reviewer gave no usable ranking.")
    # Whatever the reviewer thinks, one that fails a check comes after those that pass.
    places = [*ranking.order, *range(1, len(options) + 1)]
    numbered = sorted(
        enumerate(options, 1), key=lambda o: (bool(o[1].problems), places.index(o[0]))
    )
    is_its_choice = numbered[0][0] == places[0]
    return [option for _, option in numbered], shortened(
        ranking.reason, 300
    ) if is_its_choice else ""


async def _offer(tx: Transaction, turn: Turn, pitches: Pitches) -> None:
    if await is_wanted(tx, turn) and not await tx.find(Pitches, pitches.id):
        tx.put(pitches)
        if pitches.replaces:
            open_preview(tx, pitches.id, [turn.thread], tx.now + KEPT_FOR)
        await show(tx, pitches.id, pitches.order.thread, "pitches", pitches.id)
