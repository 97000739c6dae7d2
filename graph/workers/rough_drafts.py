"""Several writers each draft a few posts whole. The creator makes its post from their best."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from copydesk.text.wording import listed
from graph.context.prompt_budget import room_beside, size
from graph.model.client import Call
from graph.model.failures import ModelFailure
from graph.model.thoughts import without_thoughts
from graph.prompts import approaches
from graph.workers.commission import Commission
from graph.workers.copywriting import limits_of, room_to_write

# Enough for an arc to have one author, and few enough that a long plan is written side by side.
POSTS_TOGETHER = 5
_MOST_TOKENS = 8000


async def with_rough_drafts(job: Commission) -> Commission:
    """For a post that stands alone."""
    return replace(job, rough_drafts=await rough_drafts(job, [job]))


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
    drafts = filter(None, await asyncio.gather(*(_draft(job, call) for call in calls)))
    # The creator has the same material, and then as many whole drafts as it has room for.
    room, fitting = room_beside(first.prompt.user, job.services), []
    for text in drafts:
        if size(text) <= room:
            room -= size(text)
            fitting.append(text)
    return "".join(f"\nWriter {number}: «{text}»" for number, text in enumerate(fitting, 1))


async def _draft(job: Commission, call: Call) -> str:
    try:
        return await job.services.model.write(call, without_thoughts)
    except ModelFailure:
        # The others are enough. If the model is down, the creator's own call will say so.
        return ""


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
