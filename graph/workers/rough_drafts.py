"""Several writers each draft a few posts whole, and a chooser tells the creator what is best."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

import structlog

from copydesk.telemetry.tracing import span
from copydesk.text.wording import listed
from graph.context.prompt_budget import room_beside, size
from graph.model.client import Call
from graph.model.failures import ModelFailure, UnusableReply
from graph.model.thoughts import without_thoughts
from graph.prompts import approaches
from graph.workers.commission import Commission
from graph.workers.copywriting import limits_of, room_to_write

# Enough for an arc to have one author, and few enough that a long plan is written side by side.
POSTS_TOGETHER = 5
_MOST_TOKENS = 8000
_ROOM_FOR_NOTES = 5000

log = structlog.get_logger()


async def with_rough_drafts(job: Commission) -> Commission:
    """For a post that stands alone."""
    return given(job, await rough_drafts(job, [job]))


def given(job: Commission, drafts: str) -> Commission:
    lost_them = job.services.drafts > 1 and not drafts
    return replace(job, rough_drafts=drafts, lost_its_rough_drafts=lost_them)


async def rough_drafts(job: Commission, together: Sequence[Commission]) -> str:
    """`job` gives what they have in common. Empty if the creator is to write alone."""
    if job.services.drafts == 1:
        return ""
    has_one_voice = all(other.briefing.voice == job.briefing.voice for other in together)
    wanted = "".join(_wanted(other, with_its_voice=not has_one_voice) for other in together)
    voice = job.briefing.voice if has_one_voice else ""
    prompts = [
        job.prompt("drafter", voice=voice, posts=wanted, approach=approach)
        for approach in approaches()[: job.services.drafts]
    ]
    tokens = min(sum(map(room_to_write, together)), _MOST_TOKENS)
    first, *others = [Call(job.thread, one, tokens) for one in prompts]
    calls = [replace(first, on_text=job.on_text), *others]
    written = await asyncio.gather(*(_if_it_comes(job, call) for call in calls))
    # The creator has the same material, and then as many whole drafts as it has room for.
    room = room_beside(first.prompt.user, job.services) - _ROOM_FOR_NOTES
    fitting = []
    for text in written:
        if size(text) > max(room, 0):
            _note_loss(f"A draft of {size(text):,} bytes does not fit in COPYDESK_PROMPT_TOKENS.")
        elif text:
            room -= size(text)
            fitting.append(text)
    drafts = "".join(f"\nWriter {number}: «{text}»" for number, text in enumerate(fitting, 1))
    if not fitting[1:]:
        return drafts
    # One choice for all these posts, or each creator would follow a different writer's story.
    asked = job.prompt("chooser", voice=voice, posts=wanted, rough_drafts=drafts)
    notes = await _if_it_comes(job, job.call(asked, 2500))
    return drafts + (notes and f"\nThe head of social's notes: «{notes}»")


async def _if_it_comes(job: Commission, call: Call) -> str:
    try:
        return await job.services.model.write(call, _some_words)
    except ModelFailure as failure:
        # The creator can do without. If the model is down, its own call will say so.
        _note_loss(f"A {call.prompt.name} failed. {failure}")
        return ""


def _some_words(reply: str) -> str:
    if not (words := without_thoughts(reply)):
        raise UnusableReply("was empty")
    return words


def _note_loss(reason: str) -> None:
    log.warning("going on without part of the rough drafts", reason=reason)
    with span("node", "rough_drafts") as lost:
        lost.outcome, lost.note = "failed", reason


def _wanted(job: Commission, *, with_its_voice: bool) -> str:
    order, network = job.order, job.rules.network
    what = f"{network.name} {'thread' if job.is_thread else 'post'}"
    lines = {
        "With": listed(job.extras) if job.extras else "",
        "Goes out": job.when,
        "Language": job.language,
        "Voice": job.briefing.voice if with_its_voice else "",
        "Angle": order.angle,
        "Direction": order.direction,
        "Hard limits": limits_of(job),
    }
    said = "".join(f"\n- {label}: {value}" for label, value in lines.items() if value)
    return f"\n{f'Post {order.number}' if order.number else 'The post'}: one {what}{said}"
