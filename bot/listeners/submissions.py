from typing import Any

import structlog
from slack_bolt.async_app import AsyncAck, AsyncApp

from bot import commands
from bot.inbox import Arrival, admit
from bot.people import People
from bot.slack_text import with_emoji
from bot.views import forms
from copydesk.errors import Refused
from copydesk.members import Member
from copydesk.store import Store, Transaction

log = structlog.get_logger()


def register(app: AsyncApp, store: Store, people: People) -> None:
    @app.view(forms.CALLBACK)
    async def on_submit(ack: AsyncAck, body: dict[str, Any], view: dict[str, Any]) -> None:
        """Commit before the ack: on a refusal the form stays open, with its text."""
        press, thread, typed = forms.submitted(view)
        values = {name: with_emoji(value) for name, value in typed.items()}

        async def commit(tx: Transaction, by: Member) -> None:
            seen = Arrival(id=view["id"], thread=thread, user=by.id, at=tx.now, handled=True)
            if await admit(tx, seen):
                await commands.submit(tx, seen.id, press, values, by)

        try:
            await store.run(commit, await people.get(body["user"]["id"]))
        except Exception as error:
            if not isinstance(error, Refused):
                log.exception("could not save a form", form=view["id"])
            words = str(error) if isinstance(error, Refused) else "That was not saved. Try again."
            await ack(response_action="errors", errors={next(iter(values)): words})
        else:
            await ack()
