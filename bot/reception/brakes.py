"""Messages that want something not to go out. Each is obeyed, or told plainly that it was not."""

import re

from bot.reception.kit_talk import FORGET, read_teaching
from copydesk import runs
from copydesk.calendar import coming_up
from copydesk.campaigns import MAX_BRIEF_CHARACTERS, Turn
from copydesk.outbox import Notice, tell
from copydesk.plans import thread_plans
from copydesk.store import Transaction
from graph.reading.clauses import requests_in
from graph.reading.holds import asks_to_hold, asks_to_pause, asks_to_resume
from graph.reading.manners import KINDLY, POLITELY
from graph.reading.moves import is_a_move
from graph.reading.spelling import respelled
from graph.request import plan_meant
from scheduler import pausing

_STOP = re.compile(
    rf"{POLITELY}(?:(?:stop|cancel|停止?)\b\W*+)+(?:it)?{KINDLY}(?:please|now)?\W*+", re.I
)
_NAMED = 5
_SKIP = "To drop a post, choose Skip in the ⋯ menu on its card."


def could_stop_posts(text: str) -> bool:
    """Whether it asks for a pause, or for a change to the kit, which can withdraw approvals."""
    return len(text) <= MAX_BRIEF_CHARACTERS and any(
        asks_to_pause(respelled(request))
        or FORGET.fullmatch(request)
        or read_teaching(request, has_documents=False)
        for request in {text, *requests_in(text)}
    )


async def handle_brakes(tx: Transaction, turn: Turn) -> bool:
    """False if the message is about something else."""
    text = respelled(turn.text)
    running = [plan for plan in await thread_plans(tx, turn.thread) if plan.state == "running"]
    if running and _STOP.fullmatch(text):
        await runs.stop(tx, running[0].id, turn.by)
    elif asks_to_pause(text):
        for words in await pausing.pause(tx, turn.id, turn.thread, turn.by, turn.at):
            await tell(tx, turn.thread, Notice(id=turn.id, text=words))
    elif asks_to_resume(text):
        await pausing.resume(tx, turn.by, turn.at)
        await tell(tx, turn.thread, Notice(id=turn.id, text="Resumed."))
    elif asks_to_hold(text) and not (is_a_move(text) or await plan_meant(tx, turn.thread, text)):
        await tell(tx, turn.thread, await _what_still_goes_out(tx, turn))
    else:
        return False
    return True


async def _what_still_goes_out(tx: Transaction, turn: Turn) -> Notice:
    posts = await coming_up(tx, turn.thread, turn.by.id)
    if await pausing.current_pause(tx):
        words = f"Everything is paused, so nothing goes out until an approver resumes. {_SKIP}"
    elif posts:
        lines = [f"• {post.name}, {post.when}" for post in posts[:_NAMED]]
        lines += [f"• and {len(posts) - _NAMED:,} more"] * (len(posts) > _NAMED)
        advice = f"{_SKIP} To hold them all at once, say “pause everything”."
        words = "\n".join(["⚠️ I have not stopped anything. Still to go out:", *lines, advice])
    else:
        words = (
            f"I have not stopped anything, and I see no approved post coming up here. {_SKIP} "
            "One that is live has to be deleted on its network. To hold every campaign, say "
            "“pause everything”."
        )
    return Notice(id=turn.id, text=words, about=posts[0].card if posts else "")
