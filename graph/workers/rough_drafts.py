"""Several writers each draft a few posts whole. The creator makes its post from their best."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from copydesk.text.wording import listed
from graph.model.client import Call
from graph.model.failures import ModelFailure
from graph.prompts import approaches
from graph.workers.commission import Commission
from graph.workers.copywriting import limits_of, room_to_write

# Enough for an arc to have one author, and few enough that a long plan is written side by side.
POSTS_TOGETHER = 5


async def with_rough_drafts(job: Commission) -> Commission:
    """For a post that stands alone."""
    return replace(job, rough_drafts=await rough_drafts(job, [job]))


async def rough_drafts(job: Commission, together: Sequence[Commission]) -> str:
    """`job` gives what they have in common. Empty if the creator is to write alone."""
    if job.services.drafts == 1:
        return ""
    has_one_voice = all(other.briefing.voice == job.briefing.voice for other in together)
    wanted = "".join(_wanted(other, with_its_voice=not has_one_voice) for other in together)

    async def draft(approach: str, *, is_shown: bool) -> str:
        asked = job.prompt(
            "drafter",
            voice=job.briefing.voice if has_one_voice else "",
            posts=wanted,
            approach=approach,
        )
        call = Call(job.thread, asked, max(map(room_to_write, together)) + 1000 * len(together))
        try:
            return await job.services.model.write(
                replace(call, on_text=job.on_text) if is_shown else call, str.strip
            )
        except ModelFailure:
            # The others are enough. If the model is down, the creator's own call will say so.
            return ""

    chosen = approaches()[: job.services.drafts]
    drafts = await asyncio.gather(*(draft(one, is_shown=not n) for n, one in enumerate(chosen)))
    return "".join(
        f"\nWriter {n}: «{text.replace('»', '”')}»" for n, text in enumerate(drafts, 1) if text
    )


def _wanted(job: Commission, *, with_its_voice: bool) -> str:
    order, network = job.order, job.rules.network
    what = f"{network.name} {'thread' if job.is_thread else 'post'}"
    lines = {
        "With": listed(job.extras) if job.extras else "",
        "Goes out": job.when,
        "Language": job.language,
        "Voice": job.briefing.voice if with_its_voice else "",
        "Asked of it": order.brief if order.plan else "",
        "Angle": order.angle,
        "Direction": order.direction,
        "Hard limits": limits_of(job),
    }
    said = "".join(f"\n- {label}: {value}" for label, value in lines.items() if value)
    return f"\n{f'Post {order.number}' if order.number else 'The post'}: one {what}{said}"
