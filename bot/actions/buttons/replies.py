"""The buttons under a reply. Each is handled like the same request in words."""

import html
from datetime import date, time
from typing import get_args

from bot.actions import showing, undo
from bot.actions.apply import apply, decide_preview
from bot.actions.asked import Asked
from bot.inbox.arrivals import Arrival, admit, readmit
from bot.slack.verbs import Click, FormWanted, Submission, any_post, button, form
from bot.views import forms
from bot.views.blocks import Block
from copydesk.access.members import Member, require_teammate
from copydesk.calendar.days import Day, Month
from copydesk.calendar.when import When
from copydesk.campaigns.campaign import Campaign, Turn, retry_turn
from copydesk.campaigns.suggestions import Suggestions, hand_to_writers
from copydesk.conversations.history import Said, conversation_in
from copydesk.errors import Refused
from copydesk.outbox.views import Notice, tell
from copydesk.requests import PostExactly
from copydesk.store import Transaction
from copydesk.text.passages import Passage


def clicked(tx: Transaction, id: str, thread: str, by: Member, text: str = "") -> Asked:
    return Asked(tx, id, thread, Said(by=by, at=tx.now, text=text), is_exact=True)


async def say_as(tx: Transaction, id: str, thread: str, by: Member, words: str) -> None:
    """Words from a button or a form are read like a message. The inbox holds Slack's markup."""
    text = html.escape(words, quote=False)
    await admit(tx, Arrival(id=f"{id}:words", thread=thread, user=by.id, at=tx.now, text=text))


@button("apply_preview", stops=any_post)
async def apply_preview(click: Click) -> None:
    await decide_preview(click.tx, click.press.subject, click.by, accept=True)


@button("drop_preview")
async def drop_preview(click: Click) -> None:
    await decide_preview(click.tx, click.press.subject, click.by, accept=False)


@button("undo", stops=any_post)
async def take_back(click: Click) -> None:
    asked = clicked(click.tx, f"{click.id}:undo", click.thread, click.by)
    await undo.take_back(asked, [click.press.subject])


@button("answer")
async def answer(click: Click) -> None:
    tx, thread, by = click.tx, click.thread, click.by
    question = (await conversation_in(tx, thread, tx.now)).question
    notice = await tx.get(Notice, click.press.subject)
    if not (question and question.id == notice.id and notice.choices):
        raise Refused("That question is no longer open. Tell me what you want in a new message.")
    require_teammate(by, question.about.by.id)
    words = question.choices[int(click.press.seen)]
    await tell(tx, thread, notice.but(text=f"{notice.text}\n{by.name}: {words}", choices=()))
    await say_as(tx, click.id, thread, by, words)


@button("retry_turn")
async def retry(click: Click) -> None:
    tx, id, attempt = click.tx, click.press.subject, click.press.version
    if await tx.find(Turn, id):
        await retry_turn(tx, id, seen_attempt=attempt, by=click.by)
    else:
        await readmit(tx, id, seen_attempt=attempt, by=click.by)


@button("list_back")
@button("list_on")
async def turn_a_list(click: Click) -> None:
    await showing.turn_to(click.tx, click.press.subject, int(click.press.seen), click.by)


async def _make_posts_form(wanted: FormWanted) -> Block:
    suggestions = await wanted.store.get(Suggestions, wanted.press.subject)
    require_teammate(wanted.by, (await wanted.store.get(Campaign, suggestions.thread)).asker)
    return forms.make_posts_form(wanted.press, suggestions)


@form("make_posts", opens=_make_posts_form)
async def make_posts(sent: Submission) -> None:
    """The thread may have had other suggestions since these."""
    suggestions = await sent.tx.get(Suggestions, sent.press.subject)
    require_teammate(sent.by, (await sent.tx.get(Campaign, suggestions.thread)).asker)
    await hand_to_writers(sent.tx, suggestions)
    await say_as(sent.tx, sent.id, suggestions.thread, sent.by, sent.required_words())


async def _one_post_form(wanted: FormWanted) -> Block:
    require_teammate(wanted.by, wanted.by.id)
    return forms.one_post_form(wanted.press, wanted.thread, wanted.by.zone)


@form("write_one", opens=_one_post_form)
async def write_one(sent: Submission) -> None:
    """The form for one post, which needs no model."""
    words, values = sent.required_words(), sent.values
    days, times = [], [time.fromisoformat(values["time"])] if values["time"] else []
    if values["day"]:
        day = date.fromisoformat(values["day"])
        days.append(Day(day=day.day, month=get_args(Month)[day.month - 1], year=day.year))
    request = PostExactly(
        networks=[values["network"]], when=When(on=days, times=times), words=Passage(begins=words)
    )
    await apply(clicked(sent.tx, sent.id, sent.thread, sent.by, words), request)
