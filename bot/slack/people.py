"""Who a Slack user is to us. Whether they approve is for each brand to say."""

import asyncio
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import structlog
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from bot.sending.refusals import is_permanent
from bot.sending.slack_api import error_name
from copydesk.access.members import Member
from copydesk.clock import Clock
from copydesk.errors import Refused

REMEMBER_FOR = timedelta(minutes=2)
_UNKNOWABLE = (
    "Slack will not tell me about that account, so nothing was changed or stopped. "
    "Ask a colleague to do it, and your admin to look in the log."
)
# A form has three seconds in all.
_CHANNELS_SECONDS = 1

log = structlog.get_logger()


class People:
    def __init__(self, client: AsyncWebClient, clock: Clock, organisation: set[str]) -> None:
        self._client = client
        self._clock = clock
        self._organisation = organisation
        self._known: dict[str, tuple[datetime, Member]] = {}

    async def get(self, user_id: str) -> Member:
        """Raises `Refused` if asking again would not help, and Slack's error if it might."""
        now = self._clock()
        if (known := self._known.get(user_id)) and now - known[0] < REMEMBER_FOR:
            return known[1]
        try:
            user = (await self._client.users_info(user=user_id))["user"]
        except SlackApiError as error:
            if error_name(error) not in ("user_not_found", "user_not_visible"):
                if is_permanent(error) and error_name(error) != "missing_scope":
                    log.warning("Slack will not describe a member", reason=error_name(error))
                    raise Refused(_UNKNOWABLE) from None
                raise
            user = {"id": user_id}
        member = Member(
            id=user_id,
            name=user.get("real_name") or user.get("name") or "someone",
            zone=_zone(user.get("tz")),
            standing=self._standing(user),
        )
        if member.standing == "guest":
            member = member.but(channels=await self._public_channels(user_id))
        self._known[user_id] = now, member
        return member

    async def named(self, user_id: str) -> Member:
        """Like `get`, but never refuses: an unknown person's mention must not block a pause."""
        try:
            return await self.get(user_id)
        except Refused:
            return Member(id=user_id, name="someone", zone="UTC", standing="outsider")

    async def _public_channels(self, user_id: str) -> list[str] | None:
        try:
            async with asyncio.timeout(_CHANNELS_SECONDS):
                pages = await self._client.users_conversations(user=user_id, limit=200)
                return [channel["id"] async for page in pages for channel in page["channels"]]
        except Exception as error:
            log.warning(
                "could not list a guest's channels", reason=error_name(error) or repr(error)
            )
            return None

    def _standing(self, user: dict[str, Any]) -> str:
        homes = {user.get("team_id"), (user.get("enterprise_user") or {}).get("enterprise_id")}
        if not homes & self._organisation or any(
            map(user.get, ("is_stranger", "is_bot", "deleted"))
        ):
            return "outsider"
        if user.get("is_restricted") or user.get("is_ultra_restricted"):
            return "guest"
        return "member"


def _zone(name: str | None) -> str:
    try:
        return ZoneInfo(name or "UTC").key
    except (ZoneInfoNotFoundError, ValueError):
        return "UTC"
