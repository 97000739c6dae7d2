"""The message shortcut, the button under an app's mention, and the form that both open."""

import re
from collections.abc import Awaitable
from typing import Any

import structlog
from slack_bolt.async_app import AsyncAck, AsyncApp, AsyncBoltContext

from bot.inbox.arrivals import SlackFile, bounded
from bot.inbox.offers import Offer, is_free_to_answer_in, open_offer, take_up
from bot.sending.slack_api import error_name
from bot.slack.buttons import Press
from bot.slack.emoji import with_emoji
from bot.slack.manifest import SHORTCUT
from bot.slack.material import files_in, whole_text
from bot.slack.people import People
from bot.views import fields
from bot.views.blocks import Block
from bot.views.offer import CALLBACK, offer_form, refusal_form
from copydesk.access.members import require_teammate
from copydesk.brands.belonging import brand_id_of
from copydesk.brands.brand import WORKSPACE
from copydesk.conversations.places import address, direct_to, is_in_a_dm
from copydesk.errors import Refused
from copydesk.outbox.views import Notice, tell
from copydesk.store import Store, Transaction
from copydesk.store.backend import Unavailable

log = structlog.get_logger()


def register(app: AsyncApp, store: Store, people: People) -> None:
    @app.message_shortcut(SHORTCUT)
    async def on_shortcut(ack: AsyncAck, body: dict[str, Any], context: AsyncBoltContext) -> None:
        await open_form(body, form_for_a_message(body, context.bot_user_id or ""))
        await ack()

    # A notice numbers its buttons.
    @app.action(re.compile(r"^take_up\d+$"))
    async def on_click(ack: AsyncAck, body: dict[str, Any], action: dict[str, Any]) -> None:
        await open_form(body, form_for_a_mention(Press.unpack(action["value"]), body["user"]["id"]))
        await ack()

    @app.view(CALLBACK)
    async def on_submit(ack: AsyncAck, body: dict[str, Any], view: dict[str, Any]) -> None:
        press, _, values, _ = fields.submitted(view)
        words, privately = with_emoji(values["words"]).strip(), values.get("place") != "thread"
        try:
            by, direct = await people.get(body["user"]["id"]), ""
            if (offer := await store.find(Offer, press.subject)) and offer.by_shortcut:
                direct = (await app.client.conversations_open(users=by.id))["channel"]["id"]
            await store.run_now(
                take_up, press.subject, words, by, direct=direct, privately=privately
            )
        except Refused as refusal:
            await ack(response_action="errors", errors={"words": str(refusal)})
        except Exception:
            log.exception("could not save a form", form=view["id"])
            await ack(response_action="errors", errors={"words": "That was not sent. Try again."})
        else:
            await ack()

    async def form_for_a_message(body: dict[str, Any], bot_user_id: str) -> Block:
        by, message = await people.get(body["user"]["id"]), body["message"]
        require_teammate(by, by.id)
        thread = address(body["channel"]["id"], message.get("thread_ts") or message["ts"])
        offer = Offer(
            id=f"shortcut_{by.id}_{body['action_ts']}",
            thread=thread if await is_free_to_answer_in(store, thread) else "",
            quoted=bounded(whole_text(message, bot_user_id)),
            files=[SlackFile.of(file) for file in files_in(message)],
            by_shortcut=True,
            brand=await _brand_of_message(store, thread),
            at=store.clock(),
        )
        if not (offer.quoted or offer.files):
            raise Refused("That message has no words or files that I can read.")
        # A form can carry only 3,000 characters, and the bot may not be able to read it again.
        await store.run_now(_keep, offer)
        return offer_form(offer)

    async def form_for_a_mention(press: Press, user: str) -> Block:
        return offer_form(await open_offer(store, press.subject, await people.get(user)))

    async def open_form(body: dict[str, Any], form: Awaitable[Block]) -> None:
        """A trigger lasts three seconds, so a form cannot wait in the inbox."""
        trigger, user = body["trigger_id"], body["user"]["id"]
        try:
            try:
                view = await form
            except Refused as refusal:
                view = refusal_form(str(refusal))
            await app.client.views_open(trigger_id=trigger, view=view)
        except Unavailable:
            raise
        except Exception as error:
            if error_name(error) != "exchanged_trigger_id":
                log.exception("could not open a form", user=user)
                words = "I could not open the form for that message. Please try again."
                await store.run(tell, direct_to(user), Notice(id=f"{user}:{trigger}", text=words))


async def _brand_of_message(store: Store, thread: str) -> str:
    """Empty for one in a DM with a colleague, which says nothing of a brand."""
    brand = await brand_id_of(store, thread)
    return "" if is_in_a_dm(thread) and brand == WORKSPACE else brand


async def _keep(tx: Transaction, offer: Offer) -> None:
    if not await tx.find(Offer, offer.id):
        tx.put(offer)
