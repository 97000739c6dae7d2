"""What the doctor asks of the Slack workspace: its cards, channels and approvers."""

import asyncio
import json
from collections.abc import Collection
from contextlib import suppress

from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from bot.cli.samples import Samples
from bot.runtime.startup import authenticate
from bot.sending.slack_api import error_name, retry_after
from bot.slack.people import People
from copydesk.clock import system_clock
from copydesk.errors import SetupError
from copydesk.text.wording import counted, listed

# Slack does not publish the method's rate limit, and being slowed is no fault in the set-up.
_VALIDATING_SECONDS = 50
_FAULTS_SHOWN = 3


async def signed_in(slack: AsyncWebClient) -> AsyncSlackResponse:
    try:
        return await authenticate(slack)
    except SetupError:
        raise SetupError("Not checked. Fix the bot token first.") from None


async def cards(slack: AsyncWebClient) -> str:
    samples = Samples((await signed_in(slack))["user_id"])
    payloads = {
        f"{shows.replace('_', ' ')} card": {"blocks": json.dumps(message.blocks)}
        for shows, message in samples.cards().items()
    } | {name: {"view": json.dumps(view)} for name, view in samples.views().items()}
    verdicts: dict[str, str] = {}
    why_not = "Slack was too slow"
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(_VALIDATING_SECONDS):
                for name, payload in payloads.items():
                    verdicts[name] = await _fault_in(slack, payload)
    except SlackApiError as error:
        why_not = f"blocks.validate answered {error_name(error) or 'with an error'}"
    if faults := [f"the {name} ({fault})" for name, fault in verdicts.items() if fault]:
        raise SetupError(
            f"Slack refuses {counted(len(faults), 'sample')}, such as "
            f"{listed(faults[:_FAULTS_SHOWN])}. This is a fault in Copydesk: please report it."
        )
    if len(verdicts) < len(payloads):
        return f"Warning: only {len(verdicts)} of {len(payloads)} were checked, because {why_not}."
    return f"Slack accepts all {len(payloads)} sample cards and forms. None was posted."


async def _fault_in(slack: AsyncWebClient, payload: dict[str, str]) -> str:
    while True:
        try:
            # The SDK's own method would put the whole card in the query string.
            await slack.api_call("blocks.validate", data=payload)
        except SlackApiError as error:
            if error_name(error) in ("invalid_blocks", "invalid_view"):
                first = (error.response.get("errors") or [{}])[0]
                return f"{first.get('message', 'no reason given')}, at {first.get('pointer', '/')}"
            if not (seconds := retry_after(error)):
                raise
            await asyncio.sleep(seconds)
        else:
            return ""


async def channels(slack: AsyncWebClient) -> str:
    await signed_in(slack)
    try:
        pages = await slack.users_conversations(types="public_channel,private_channel", limit=200)
        joined = [channel async for page in pages for channel in page["channels"]]
    except SlackApiError as error:
        if error_name(error) != "missing_scope":
            raise
        return "Not checked: it lacks the scopes to list them."
    if not joined:
        return "Warning: it is in no channel. Type /invite @Copydesk in one."
    found = f"It is in {counted(len(joined), 'channel')}."
    if shared := sum(bool(channel.get("is_ext_shared")) for channel in joined):
        found += f" Another organisation can read its replies in {shared:,} of them."
    return found


async def approvers(slack: AsyncWebClient, ids: Collection[str]) -> str:
    if not ids:
        return "Every full member may approve, except for a brand that names its own approvers."
    auth = await signed_in(slack)
    people = People(slack, system_clock, {auth["team_id"], auth.get("enterprise_id") or ""} - {""})
    members = [await people.named(id) for id in ids]
    if strangers := [member.id for member in members if not member.is_full]:
        raise SetupError(
            f"COPYDESK_APPROVERS: Slack knows no full member with the id {listed(strangers)}. "
            "A profile's menu has Copy member ID."
        )
    return f"{listed(member.name for member in members)} may approve."
