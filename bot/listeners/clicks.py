"""A click on a button or a menu: it goes to the inbox, or opens its form at once."""

import re
from typing import Any

import structlog
from slack_bolt.async_app import AsyncAck, AsyncApp

from bot.actions.submissions import form_for
from bot.home.overviews import Overviews
from bot.inbox.arrivals import Arrival, admit
from bot.inbox.subjects import with_its_brand
from bot.sending.slack_api import error_name
from bot.slack.buttons import Press
from bot.slack.people import People
from bot.slack.verbs import VERBS, Modal
from copydesk.conversations.places import address, direct_to, is_in_a_dm, top_of
from copydesk.errors import Refused
from copydesk.outbox.views import Notice, tell
from copydesk.store import Store

log = structlog.get_logger()


def register(app: AsyncApp, store: Store, people: People, overviews: Overviews) -> None:
    @app.action(re.compile(".*"))
    async def on_click(ack: AsyncAck, body: dict[str, Any], action: dict[str, Any]) -> None:
        if body["container"]["type"] == "view":
            overviews.opened(body["user"]["id"])
        # A link button has no value, and needs only the ack.
        if value := action.get("value") or action.get("selected_option", {}).get("value"):
            press, user = Press.unpack(value), body["user"]["id"]
            # The answer to /copydesk is for one person, and so is what its kit buttons bring.
            place = direct_to(user) if _is_for_one(press) else _place_of(body)
            click = Arrival(
                id=f"{user}:{body['container'].get('message_ts', 'home')}:{action['action_ts']}",
                thread=await with_its_brand(store, press, place),
                user=user,
                at=store.clock(),
                press=press,
            )
            if not isinstance(VERBS[press.verb], Modal):
                await store.run_now(admit, click)
            elif refusal := await open_form(body["trigger_id"], press, click):
                await store.run(
                    tell, click.thread, Notice(id=click.id, text=refusal, only_for=user)
                )
        await ack()

    async def open_form(trigger: str, press: Press, click: Arrival) -> str:
        """A trigger lasts three seconds, so a form cannot wait in the inbox."""
        try:
            form = await form_for(store, press, click.thread, await people.get(click.user))
            await app.client.views_open(trigger_id=trigger, view=form)
        except Refused as refusal:
            return str(refusal)
        except Exception as error:
            if error_name(error) != "exchanged_trigger_id":
                log.exception("could not open a form", click=click.id)
                return "I could not open the form. Please click again."
        return ""


def _is_for_one(press: Press) -> bool:
    return VERBS[press.verb].is_personal and not press.subject


def _place_of(body: dict[str, Any]) -> str:
    """Where an answer to the click belongs."""
    channel = (body.get("channel") or {}).get("id", "")
    if parent := (body.get("message") or {}).get("thread_ts") or body["container"].get("thread_ts"):
        return address(channel, parent)
    return top_of(channel) if channel and not is_in_a_dm(channel) else direct_to(body["user"]["id"])
