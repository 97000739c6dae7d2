"""A message that a person can make a request from: an app's mention, or one chosen by shortcut.

An app has no rights and cannot be reminded, and it may relay anybody's words. So its mention does
nothing until a person sends a request of their own, in the same form that the shortcut opens.
"""

from datetime import datetime, timedelta

import structlog

from bot.inbox.arrivals import KEPT_FOR, Arrival, SlackFile, admit
from bot.slack.manifest import SHORTCUT_NAME
from bot.views.blocks import escape
from copydesk.access.members import Member, require_teammate
from copydesk.access.visibility import Channel
from copydesk.campaigns.campaign import Campaign
from copydesk.conversations.places import channel_of, is_thread, top_of
from copydesk.errors import Refused
from copydesk.outbox.views import Choice, Notice, tell
from copydesk.store import Record, StoreReader, Transaction
from copydesk.text.wording import shortened

SHORTCUT_KEPT_FOR = timedelta(days=1)
# Answers to apps in an hour. One that mentions Copydesk whenever it speaks would never stop.
ANSWERS_IN_A_THREAD = 2
ANSWERS_IN_A_CHANNEL = 20
_HOUR = timedelta(hours=1)
_NEEDS_A_PERSON = (
    "An app sent this, so I have done nothing yet. Click Take this up to check the request, "
    "and send it as your own."
)
_LAST_ANSWER = (
    "Apps have mentioned me a lot here, so I will not answer more of them for up to an hour. "
    f"Use “{SHORTCUT_NAME}” in a message's menu instead."
)

log = structlog.get_logger()


class Offer(Record):
    """It has the id of the arrival that it will become."""

    table = "offer"
    # The message's own. Empty if the answer cannot go there.
    thread: str
    quoted: str
    files: tuple[SlackFile, ...] = ()
    # What an app asked for, as plain text.
    words: str = ""
    by_shortcut: bool = False
    # Of the message, which a private answer keeps.
    brand: str = ""
    at: datetime

    @property
    def notice(self) -> str:
        return f"{self.id}:offer"

    def indexes(self) -> dict[str, float]:
        kept_for = SHORTCUT_KEPT_FOR if self.by_shortcut else KEPT_FOR
        return {"expires": (self.at + kept_for).timestamp()}


class AnswersToApps(Record):
    """Its id is a thread's, or the top of a channel."""

    table = "answers_to_apps"
    times: tuple[datetime, ...]

    def indexes(self) -> dict[str, float]:
        return {"expires": (max(self.times) + _HOUR).timestamp()}


async def offer_to_people(tx: Transaction, offer: Offer) -> None:
    """Answers an app's mention, once. If the app edits it, the form will show the new words."""
    if await tx.find(Notice, offer.notice):
        if await tx.find(Offer, offer.id):
            tx.put(offer)
        return
    limits = {offer.thread: ANSWERS_IN_A_THREAD, top_of(channel_of(offer.id)): ANSWERS_IN_A_CHANNEL}
    recent = {place: await _recent_answers(tx, place) for place in limits}
    left = min(limit - len(recent[place]) for place, limit in limits.items())
    if left <= 0:
        log.warning("not answering an app that keeps mentioning me", thread=offer.thread)
        return
    for place, times in recent.items():
        tx.put(AnswersToApps(id=place, times=[*times, tx.now]))
    tx.put(offer)
    words = _NEEDS_A_PERSON if left > 1 else f"{_NEEDS_A_PERSON} {_LAST_ANSWER}"
    button = Choice(label="Take this up", verb="take_up", subject=offer.id)
    await tell(tx, offer.thread, Notice(id=offer.notice, text=words, choices=[button]))


async def _recent_answers(tx: Transaction, place: str) -> list[datetime]:
    answers = await tx.find(AnswersToApps, place)
    return [at for at in answers.times if at > tx.now - _HOUR] if answers else []


async def is_free_to_answer_in(reader: StoreReader, thread: str) -> bool:
    """Whether a shortcut may be answered in this thread.

    It must not show drafts to another organisation, or join a campaign by surprise.
    """
    channel = await reader.find(Channel, channel_of(thread))
    return bool(channel and not channel.is_shared and not await reader.find(Campaign, thread))


async def open_offer(reader: StoreReader, id: str, by: Member) -> Offer:
    """Refuses before the form opens what sending it would refuse."""
    if not (offer := await reader.find(Offer, id)):
        if await reader.find(Arrival, id):
            raise Refused("Someone has already taken this up.")
        raise Refused(f"I no longer have that message. Use “{SHORTCUT_NAME}” in its menu.")
    campaign = None if offer.by_shortcut else await reader.find(Campaign, offer.thread)
    require_teammate(by, campaign.asker if campaign else by.id)
    return offer


async def take_up(
    tx: Transaction, id: str, words: str, by: Member, *, direct: str, privately: bool
) -> None:
    """Makes it this person's message. `direct` is their DM, which only a shortcut needs."""
    if (before := await tx.find(Arrival, id)) and before.user == by.id:
        return
    offer = await open_offer(tx, id, by)
    if not words:
        raise Refused("Enter what you want me to write.")
    tx.delete(offer)
    arrival = Arrival(
        id=id,
        thread=offer.thread,
        user=by.id,
        at=tx.now,
        text=escape(words),
        quoted=offer.quoted,
        files=offer.files,
    )
    if offer.by_shortcut:
        is_in_its_thread = not privately and await is_free_to_answer_in(tx, offer.thread)
        thread = offer.thread if is_in_its_thread else top_of(direct)
        arrival = arrival.but(thread=thread, or_else_in=direct, brand=offer.brand)
        about = f"\nAbout this message: “{shortened(offer.quoted, 300)}”" if offer.quoted else ""
        # The mention makes them follow the thread, and sends this to their DM if Slack refuses it.
        mentions = [by.id] if is_thread(thread) else []
        said = Notice(id=arrival.quote, text=f"{by.name} asked: {words}{about}", mentions=mentions)
    else:
        said = Notice(id=offer.notice, text=f"{by.name} took this up, and asked: {words}")
    await tell(tx, arrival.thread, said)
    await admit(tx, arrival)
