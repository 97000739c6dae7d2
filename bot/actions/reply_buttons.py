"""What the buttons under a reply do. Each goes the way that the same request in words would."""

import html
from datetime import date, time
from typing import get_args

from bot.actions import undo
from bot.actions.apply import apply
from bot.actions.asked import Asked
from bot.inbox.arrivals import Arrival, admit, readmit
from copydesk.access.members import Member, require_teammate
from copydesk.calendar.days import Day, Month
from copydesk.calendar.when import When
from copydesk.campaigns.campaign import Turn, ask_again
from copydesk.conversations.history import Said, conversation_in
from copydesk.errors import Refused
from copydesk.outbox.views import Notice, tell
from copydesk.requests import PostExactly
from copydesk.store import Transaction
from copydesk.text.passages import Passage


def clicked(tx: Transaction, id: str, thread: str, by: Member, text: str = "") -> Asked:
    return Asked(tx, id, thread, Said(by=by, at=tx.now, text=text), is_exact=True)


async def take_back(tx: Transaction, id: str, thread: str, done_id: str, by: Member) -> None:
    await undo.take_back(clicked(tx, f"{id}:undo", thread, by), [done_id])


async def say_as(tx: Transaction, id: str, thread: str, by: Member, words: str) -> None:
    """Words from a button or a form are read like a message. The inbox holds Slack's markup."""
    text = html.escape(words, quote=False)
    await admit(tx, Arrival(id=f"{id}:words", thread=thread, user=by.id, at=tx.now, text=text))


async def answer(
    tx: Transaction, id: str, thread: str, asked_id: str, choice: int, by: Member
) -> None:
    question = (await conversation_in(tx, thread, tx.now)).question
    notice = await tx.get(Notice, asked_id)
    if not (question and question.id == asked_id and notice.choices):
        raise Refused("That question is no longer open. Tell me what you want in a new message.")
    require_teammate(by, question.about.by.id)
    words = question.choices[choice]
    await tell(tx, thread, notice.but(text=f"{notice.text}\n{by.name}: {words}", choices=()))
    await say_as(tx, id, thread, by, words)


async def retry(tx: Transaction, id: str, seen_attempt: int, by: Member) -> None:
    if await tx.find(Turn, id):
        await ask_again(tx, id, seen_attempt=seen_attempt, by=by)
    else:
        await readmit(tx, id, seen_attempt=seen_attempt, by=by)


async def write_one(tx: Transaction, form: Arrival, by: Member) -> None:
    """The form for one post, which needs no model."""
    words, values = form.values["words"].strip(), form.values
    if not words:
        raise Refused("Enter some text.")
    days, times = [], [time.fromisoformat(values["time"])] if values["time"] else []
    if values["day"]:
        day = date.fromisoformat(values["day"])
        days.append(Day(day=day.day, month=get_args(Month)[day.month - 1], year=day.year))
    request = PostExactly(
        networks=[values["network"]], when=When(on=days, times=times), words=Passage(begins=words)
    )
    await apply(clicked(tx, form.id, form.thread, by, words), request)
