"""Requests that change something. Each takes the way that a mention, click or form would."""

import html
import re
from uuid import uuid4

from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from bot.actions import clicks
from bot.actions.submissions import submit
from bot.inbox.arrivals import Arrival, Opening, admit
from bot.inbox.attached import Attached
from bot.sending.slack_api import error_name
from bot.slack.buttons import Press
from bot.web.api import shapes
from bot.web.api.calls import Call, Failure
from copydesk.access.members import Member
from copydesk.access.visibility import may_show
from copydesk.campaigns.plans import Plan, thread_plans
from copydesk.conversations.places import top_of
from copydesk.errors import Refused
from copydesk.outbox.views import Notice, tell
from copydesk.store import Transaction
from copydesk.text.wording import shortened

QUOTED_CHARACTERS = 2000


async def start_campaign(call: Call, body: shapes.Start) -> shapes.Accepted:
    """Start a campaign in a channel."""

    async def require_invited() -> None:
        try:
            history = await call.client.conversations_history(channel=body.channel, limit=100)
        except SlackApiError as error:
            if error_name(error) not in ("not_in_channel", "channel_not_found"):
                raise
            raise Failure(409, "not_in_channel", "Invite Copydesk to that channel first.") from None
        await call.channels.look(top_of(body.channel))
        if not await may_show(call.store, top_of(body.channel), call.by, _speakers(history)):
            advice = "They have to join it, and may have to say something there first."
            raise Failure(403, "forbidden", f"I cannot see {call.by.id} in that channel. {advice}")

    async def change(tx: Transaction) -> shapes.Accepted:
        id = await _say(tx, top_of(body.channel), call.by, body.text)
        tx.put(Opening(id=id, asker=call.by.id))
        return shapes.Accepted(campaign=id, card=id)

    return await call.once(body, shapes.Accepted, change, require_invited)


async def continue_campaign(call: Call, body: shapes.Say) -> shapes.Accepted:
    """Say anything that a mention in the campaign's thread could say."""
    campaign = await call.campaign()

    async def change(tx: Transaction) -> shapes.Accepted:
        if not campaign.thread:
            raise Refused("That campaign has no thread yet. Try again in a moment.")
        card = await _say(tx, campaign.thread, call.by, body.text)
        return shapes.Accepted(campaign=campaign.id, card=card)

    return await call.once(body, shapes.Accepted, change)


async def decide_plan(call: Call, body: shapes.Decide) -> shapes.Plan:
    """Approve, cancel or change the version of the plan that was seen."""
    thread = (await call.campaign()).thread
    if (body.choice == "change") != bool(body.text):
        raise Failure(422, "invalid_body", "text: `change` needs it, and no other choice takes it")

    async def change(tx: Transaction) -> shapes.Plan:
        plans = {plan.version: plan for plan in await thread_plans(tx, thread)}
        if not (plan := plans.get(body.version)):
            raise Refused(f"This campaign's plan has no version {body.version}.")
        press = Press(verb=f"{body.choice}_plan", subject=plan.id)
        arrival = _arrival(tx, thread, call.by).but(values={"words": body.text or ""})
        if body.text:
            await _quote(tx, arrival, call.by, body.text)
            await submit(tx, arrival, press, Attached(), call.by)
        else:
            await clicks.click(tx, arrival.id, press, thread, call.by)
        return shapes.Plan.model_validate(await tx.get(Plan, plan.id))

    return await call.once(body, shapes.Plan, change)


def _speakers(history: AsyncSlackResponse) -> list[str]:
    """Who has lately spoken in a channel, and not left it since. The newest message is first."""
    last = {message.get("user"): message.get("subtype") for message in history["messages"][::-1]}
    return [user for user, did in last.items() if did not in ("channel_leave", "group_leave")]


async def _say(tx: Transaction, thread: str, by: Member, text: str) -> str:
    # The inbox holds text as Slack sends it. Of Slack's markup, only a member's mention is meant.
    as_sent = re.sub(r"&lt;(@[UW][A-Z0-9]+)&gt;", r"<\1>", html.escape(text, quote=False))
    arrival = _arrival(tx, thread, by).but(text=as_sent)
    await _quote(tx, arrival, by, text)
    await admit(tx, arrival)
    return arrival.id


def _arrival(tx: Transaction, thread: str, by: Member) -> Arrival:
    return Arrival(id=f"api_{uuid4().hex}", thread=thread, user=by.id, at=tx.now, by_api=True)


async def _quote(tx: Transaction, arrival: Arrival, by: Member, text: str) -> None:
    """Colleagues would otherwise see a reply to nothing."""
    words = f"{by.name} asked, through the API:\n{shortened(text, QUOTED_CHARACTERS)}"
    await tell(tx, arrival.thread, Notice(id=arrival.quote, text=words))
