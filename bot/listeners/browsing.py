"""A filter or a page button, on the Home tab or in the answer to /copydesk."""

import re
from typing import Any

from slack_bolt.async_app import AsyncAck, AsyncApp, AsyncRespond

from bot.home.overviews import Overviews
from bot.views.browsing import ACTION, chosen_by


def register(app: AsyncApp, overviews: Overviews) -> None:
    @app.action(re.compile(f"^{ACTION}"))
    async def on_browse(
        ack: AsyncAck, respond: AsyncRespond, body: dict[str, Any], action: dict[str, Any]
    ) -> None:
        user, chosen = body["user"]["id"], chosen_by(action)
        if body["container"]["type"] == "view":
            await overviews.browse(user, chosen)
        else:
            # No Web API method can change a message that is for one person.
            page = await overviews.message(user, chosen)
            answer = await respond(text=page.summary, blocks=page.blocks, replace_original=True)
            if answer.status_code != 200:
                raise RuntimeError(f"Slack refused a page of the calendar: {answer.body}")
        await ack()
