"""Makes a turn of each request in a message, and completes one that leans on the last."""

import re

from bot.reception.kit_talk import read_teaching
from bot.reception.second_thoughts import UNDO
from copydesk.calendar import thread_posts
from copydesk.campaigns import Campaign, Turn
from copydesk.outbox import Notice
from copydesk.plans import thread_plans
from copydesk.store import Transaction
from graph.reading.clauses import is_a_command, is_only_a_remark, requests_in
from graph.reading.exact import read_exact
from graph.reading.holds import asks_to_pause
from graph.reading.intents import QUESTION, WHICH_POST, post_numbers, without_post_numbers
from graph.reading.manners import KINDLY
from graph.reading.moves import is_a_brief, is_a_move
from graph.request import plan_meant

_NUMBERS = r"(?:(?:posts? |#)?(?P<numbers>\d+(?:(?:, ?| and )\d+)*)|(?P<nth>the \w+ (?:one|post)))"
_ONLY_POSTS = re.compile(rf"(?:(?:all|both)(?: of them)?|{_NUMBERS}){KINDLY}\W*+", re.I)
_MEANT_ANOTHER = re.compile(
    rf"(?:\W|sorry|oops|no|wait)*+(?:i )?meant? {_NUMBERS}{KINDLY}\W*+", re.I
)


async def parts_of(tx: Transaction, turn: Turn) -> list[Turn]:
    requests = await _following_on(tx, turn) or await _requests(tx, turn)
    return [
        turn.but(id=f"{turn.id}:part{position}" if position else turn.id, text=request)
        for position, request in enumerate(requests)
    ]


async def _following_on(tx: Transaction, turn: Turn) -> list[str]:
    """The answer to "Which post do you mean?", and "sorry, I meant post 3"."""
    answer, correction = _ONLY_POSTS.fullmatch(turn.text), _MEANT_ANOTHER.fullmatch(turn.text)
    if not (named := answer or correction):
        return []
    numbers = named["numbers"] or "".join(map(str, post_numbers(named["nth"] or "")))
    posts = f"post {numbers}" if numbers else named["nth"] or "all"
    campaign = await tx.find(Campaign, turn.thread)
    for asked_id in campaign.last_asked if campaign else ():
        asked, reply = await tx.find(Turn, asked_id), await tx.find(Notice, asked_id)
        if asked and reply and reply.text == WHICH_POST:
            return [f"{posts}, {asked.text}"]
        if asked and asked.claimed and correction:
            return ["undo", f"{posts}, {without_post_numbers(asked.text)}"]
    return []


async def _requests(tx: Transaction, turn: Turn) -> list[str]:
    text = turn.text
    first, *others = requests = requests_in(text)
    if requests == [text] or read_exact(text) or UNDO.fullmatch(text):
        return [text]
    if read_teaching(text, has_documents=False):
        return [text]
    is_writing = any(plan.is_working for plan in await thread_plans(tx, turn.thread))
    if await plan_meant(tx, turn.thread, text):
        # A change to a waiting plan is one request, however much it changes.
        if not (QUESTION.search(first) or any(map(_stands_apart, others))):
            return [text]
    elif not (is_writing or await thread_posts(tx, turn.thread)):
        is_for_the_calendar = any(is_a_command(other) or is_a_move(other) for other in others)
        if is_a_brief(text) or not is_for_the_calendar:
            return [text]
    is_a_reason = is_only_a_remark(first) and not read_teaching(first, has_documents=False)
    return others if others and is_a_reason else requests


def _stands_apart(request: str) -> bool:
    return asks_to_pause(request) or bool(read_teaching(request, has_documents=False))
