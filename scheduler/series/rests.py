"""What can keep a series from drafting, and how its people are told."""

from copydesk.access.visibility import may_show
from copydesk.accounts.records import Account
from copydesk.brands.belonging import brand_id_of, place_for_news
from copydesk.conversations.places import is_in_a_dm, is_thread
from copydesk.outbox.views import Choice, Notice, tell
from copydesk.series.records import MOST_WAITING, Rest, Series
from copydesk.series.waiting import spending, unanswered
from copydesk.store import Transaction
from scheduler.pauses.pausing import what_is_paused


async def reason_to_rest(tx: Transaction, series: Series) -> Rest | None:
    if paused := await what_is_paused(tx, series.thread):
        return Rest(
            cause="pause", words=f"{paused} is paused, so I draft nothing until it resumes."
        )
    if not await _has_its_owner(tx, series):
        words = (
            f"{series.owner.name} can no longer look after it. Whoever resumes it takes it over."
        )
        return Rest(cause="owner", words=words)
    if not is_in_a_dm(series.thread) and is_thread(await place_for_news(tx, series.thread)):
        words = (
            "This channel now belongs to another brand. To move it there, type /copydesk brand. "
            "Otherwise end it, and start it again in its own brand's channel."
        )
        return Rest(cause="brand", words=words)
    for post in series.plan.posts:
        if post.account and (account := await tx.get(Account, post.account.id)).is_removed:
            words = (
                f"The account {account.label} was removed. Tell me which to use, or click Resume "
                "for the usual one."
            )
            return Rest(cause="account", words=words)
    if len(await unanswered(tx, series)) >= MOST_WAITING:
        words = (
            f"Nobody has answered {MOST_WAITING} of its drafts, so I write no more. Approve or "
            "skip one, and it goes on."
        )
        return Rest(cause="unanswered", words=words)
    spent, budget = await spending(tx, series, tx.now)
    if spent >= budget:
        words = (
            f"It has used its {budget:,} tokens for this month, and goes on next month. Your admin "
            "can raise COPYDESK_SERIES_TOKEN_BUDGET."
        )
        return Rest(cause="budget", words=words)
    return None


async def _has_its_owner(tx: Transaction, series: Series) -> bool:
    owner = series.owner
    place = await brand_id_of(tx, series.thread) if is_in_a_dm(series.thread) else series.thread
    return owner.is_full and await may_show(tx, place, owner, [owner.id])


async def say_it_rests(tx: Transaction, series: Series, rest: Rest) -> None:
    """Once for each rest. A pause has been announced already."""
    if rest.cause == "pause" or (series.rest and series.rest.cause == rest.cause):
        return
    can_resume = rest.cause in ("owner", "account", "unanswered")
    verbs = {"Resume": "series_resume"} if can_resume else {}
    choices = [
        Choice(label=label, verb=verb, subject=series.id)
        for label, verb in (verbs | {"End": "series_end"}).items()
    ]
    waiting = await unanswered(tx, series) if rest.cause == "unanswered" else []
    is_gone = rest.cause == "owner"
    people = dict.fromkeys([series.owner.id, series.approved_by])
    notice = Notice(
        id=f"{series.id}:rest{tx.now.timestamp():.0f}:{series.version}:{rest.cause}",
        text=f"💤 I am resting {series.name}. {rest.words}",
        mentions=[id for id in people if not (is_gone and id == series.owner.id)],
        about=waiting[-1].id if waiting else "",
        choices=choices,
    )
    await tell(tx, await place_for_news(tx, series.thread), notice)
