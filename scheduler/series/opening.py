"""Once Slack has an instalment's message, makes its thread a campaign and hands it to the graph."""

from datetime import timedelta

from copydesk.brands.belonging import brand_id_of, settle_brand
from copydesk.campaigns.campaign import Campaign, Turn, queue_turn
from copydesk.checks.sources import (
    OUR_ANSWER,
    THE_THREAD,
    document_id,
    save_documents,
    thread_documents,
)
from copydesk.conversations.places import address, channel_of
from copydesk.outbox.views import View
from copydesk.series.records import Instalment, Series
from copydesk.store import Transaction
from copydesk.text.wording import shortened

_ASKS_AGAIN = timedelta(days=1)


async def open_thread(tx: Transaction, instalment_id: str) -> None:
    instalment, view = await tx.get(Instalment, instalment_id), await tx.get(View, instalment_id)
    if instalment.thread:
        return
    if not view.pages:
        if view.refusals and not (view.retry_at or view.is_changed):
            # The sender has given up, but the bot may yet be invited back.
            tx.put(view.but(retry_at=tx.now + _ASKS_AGAIN))
        return
    series, plan = await tx.get(Series, instalment.series), instalment.plan
    thread = address(channel_of(view.thread), view.pages[0].ts)
    tx.put(instalment := instalment.but(thread=thread))
    await settle_brand(tx, thread, await brand_id_of(tx, series.thread))
    # Someone may have been quick to reply.
    known = await tx.find(Campaign, thread)
    repeats, article = series.repeats, instalment.article
    tx.put(
        Campaign(
            id=thread,
            asker=instalment.by.id,
            briefed_on=repeats.briefed_on if repeats else plan.timing.day_of(tx.now),
            brief=plan.brief,
            posting_times=[(words, "…") for words in plan.posting_times],
            kit_change=series.kit_change,
            title=shortened(article.title, 60) if article else plan.title,
            tokens=known.tokens if known else 0,
        )
    )
    for document in await thread_documents(tx, series.thread):
        if document.name not in (THE_THREAD, OUR_ANSWER):
            id = document_id(thread, document.id)
            await save_documents(tx, document.but(id=id, thread=thread))
    turn = Turn(
        id=instalment.turn,
        thread=thread,
        by=instalment.by,
        at=tx.now,
        kind="instalment",
        subject=instalment.id,
        text=plan.brief,
    )
    await queue_turn(tx, turn)
