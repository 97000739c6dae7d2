"""Carries out requests, whether a message, a click or the API brought them."""

import json
from collections.abc import Sequence
from dataclasses import replace

from bot.actions import (  # noqa: F401 (handlers)
    accounts,
    brakes,
    kit,
    moves,
    posted,
    posts,
    reports,
    series,
    showing,
    talk,
    undo,
    work,
)
from bot.actions.asked import Asked
from bot.actions.handlers import HANDLERS
from copydesk import requests
from copydesk.access.members import Member, require_teammate
from copydesk.campaigns.campaign import MAX_BRIEF_CHARACTERS, Campaign
from copydesk.conversations.history import (
    EXCHANGES_KEPT,
    Exchange,
    OpenQuestion,
    Said,
    conversation_in,
)
from copydesk.conversations.request_records import Done, Preview
from copydesk.errors import Question, Refused
from copydesk.outbox.previews import close_preview
from copydesk.outbox.views import Choice, Notice, tell
from copydesk.requests import Request
from copydesk.store import Transaction
from copydesk.text.wording import shortened

if _unhandled := [kind.__name__ for kind in requests.KINDS if kind not in HANDLERS]:
    raise TypeError(f"{_unhandled[0]} needs a @handler, in a module that this one imports.")

_LABEL = 60
_REMEMBERED = 2000
_Look = requests.ShowAccounts | requests.ShowKit | requests.ShowSeries | requests.ListPosts


async def apply(asked: Asked, request: Request) -> None:
    await HANDLERS[type(request)](asked, request)


async def apply_message(message: Asked, wanted: Sequence[Request]) -> None:
    """Each request gets its own reply, and one that is refused does not hold up the others."""
    tx = message.tx
    before = await conversation_in(tx, message.thread, tx.now)
    unfinished = await _unfinished(message, before.question)
    message = replace(message, own_words=before.own_words(message.said.text), unfinished=unfinished)
    asking = [request for request in wanted if not isinstance(request, requests.Nothing)]
    if not asking:
        await apply(message, wanted[0])
        return
    # People look something up in order to answer, and their brief must still be there afterwards.
    is_a_look = all(isinstance(request, _Look) for request in asking)
    stays_open = is_a_look and before.question and not before.question.may_be_about_a_look
    asks = await tx.find(Notice, before.question.id) if before.question else None
    if asks and asks.choices and not stays_open:
        await tell(tx, message.thread, asks.but(choices=()))
    message = replace(message, comes_with_work=any(isinstance(r, requests.Work) for r in asking))
    question, outcomes = None, list[str]()
    for position, (request, earlier) in enumerate(moves.together(asking)):
        id = f"{message.id}:part{position}" if position else message.id
        asked = replace(message, id=id, earlier_moves=earlier)
        if isinstance(request, requests.Write | requests.Research | requests.ChangePlan):
            asked = replace(
                asked, said=asked.said.but(text=kit.without_taught_passages(message, asking))
            )
        outcomes += map(_as_json, [*earlier, request])
        roll_back = tx.savepoint()
        try:
            await apply(asked, request)
        except Refused as refusal:
            roll_back()
            outcomes.append(f"and was not done: {refusal}")
            choices = await _tell_why(asked, refusal)
            if isinstance(refusal, Question) or isinstance(request, requests.Write):
                question = OpenQuestion(
                    id=asked.id,
                    words=str(refusal),
                    choices=choices,
                    about=_together(asked),
                    may_be_about_a_look=isinstance(request, _Look | requests.Unclear),
                )
    if stays_open and not question:
        return
    # What the kit is later told to forget must not linger here.
    is_for_the_kit = not question and any(
        isinstance(r, requests.Teach | requests.Forget) for r in asking
    )
    exchange = Exchange(
        name=message.by.name,
        text="" if is_for_the_kit else message.said.text,
        outcome="a change to the brand kit" if is_for_the_kit else " ".join(outcomes)[:_REMEMBERED],
    )
    kept = [e for e in before.exchanges if not kit.is_a_source(e.text, message.said.text, asking)]
    done = [
        record.id
        for record in tx.written.values()
        if isinstance(record, Done) and not record.is_undone
    ]
    tx.put(
        before.but(
            at=tx.now,
            exchanges=[*kept, exchange][-EXCHANGES_KEPT:],
            question=question,
            last_done=done or before.last_done,
        )
    )


async def decide_preview(tx: Transaction, id: str, by: Member, *, accept: bool) -> None:
    preview = await tx.get(Preview, id)
    require_teammate(by, preview.said.by.id)
    if preview.applied_by or preview.dropped_by:
        raise Refused(f"That was already {'done' if preview.applied_by else 'cancelled'}.")
    if accept:
        said = preview.said.but(by=by, at=tx.now)
        asked = Asked(
            tx, preview.result, preview.thread, said, preview.own_words, previewed=preview
        )
        await apply(asked, preview.request)
        talk = await conversation_in(tx, preview.thread, tx.now)
        tx.put(talk.but(last_done=[preview.result if d == id else d for d in talk.last_done]))
    tx.put(preview.decided(by, is_applied=accept))
    await close_preview(tx, id)


async def _unfinished(message: Asked, question: OpenQuestion | None) -> Said | None:
    """The earlier message that the open question is about, which this one may complete.

    A guest's is left out in someone else's campaign, so that their words and files cannot reach it.
    """
    if not question:
        return None
    author, campaign = question.about.by, await message.tx.find(Campaign, message.thread)
    owner = campaign.asker if campaign else message.by.id
    return question.about if author.is_full or author.id == owner else None


def _as_json(request: Request) -> str:
    given = request.model_dump(mode="json", exclude_defaults=True)
    return json.dumps({"kind": request.kind, **given}, ensure_ascii=False)


async def _tell_why(asked: Asked, refusal: Refused) -> list[str]:
    """Replies with the refusal, and a button for each choice. Returns the buttons' labels."""
    labels = [shortened(c, _LABEL) for c in getattr(refusal, "choices", ()) if c.strip()]
    buttons = (
        Choice(label=label, verb="answer", subject=asked.id, seen=str(position))
        for position, label in enumerate(labels)
    )
    none = "I moved nothing. " * bool(asked.earlier_moves)
    await asked.say(f"{none}{refusal}", *buttons)
    return labels


def _together(asked: Asked) -> Said:
    """This message joined to the one that it completes, so that a second question keeps both."""
    texts = [asked.unfinished.text] if asked.unfinished else []
    return asked.material.but(text="\n".join([*texts, asked.said.text])[-MAX_BRIEF_CHARACTERS:])
