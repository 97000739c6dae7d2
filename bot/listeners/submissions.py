"""A submitted form. It is carried out before its ack, unless that could take too long."""

import asyncio
from typing import Any

import structlog
from slack_bolt.async_app import AsyncAck, AsyncApp

from bot.actions.submissions import take
from bot.inbox.arrivals import Arrival, SlackFile
from bot.slack.emoji import with_emoji
from bot.slack.people import People
from bot.views import fields
from copydesk.errors import BadField, Refused
from copydesk.store import Store

log = structlog.get_logger()


def register(app: AsyncApp, store: Store, people: People) -> None:
    @app.view(fields.CALLBACK)
    async def on_submit(ack: AsyncAck, body: dict[str, Any], view: dict[str, Any]) -> None:
        """Commit before the ack: on a refusal the form stays open, with its text."""
        press, thread, typed, files = fields.submitted(view)
        shown = fields.opened_with(view)
        values = {name: with_emoji(typed[name], edited_from=shown[name]) for name in typed}
        form = Arrival(
            id=view["id"],
            thread=thread,
            user=body["user"]["id"],
            at=store.clock(),
            press=press,
            values=values,
            files=[SlackFile.of(file) for file in files],
        )

        try:
            picked = " ".join(values[name] for name in fields.people_fields(view))
            named = await asyncio.gather(*map(people.get, picked.split()))
            await store.run(take, form, press, await people.get(body["user"]["id"]), named)
        except Exception as error:
            if not isinstance(error, Refused):
                log.exception("could not save a form", form=view["id"])
            words = str(error) if isinstance(error, Refused) else "That was not saved. Try again."
            inputs = [block["block_id"] for block in view["blocks"] if block["type"] == "input"]
            usual = "link" if "link" in inputs else inputs[0]
            field = error.field if isinstance(error, BadField) else usual
            await ack(response_action="errors", errors={field: words})
        else:
            await ack()
