"""Who a Slack user is to us."""

from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from bot.sending.wire import error_name
from bot.settings import Settings
from copydesk.clock import Clock
from copydesk.members import Member

REMEMBER_FOR = timedelta(minutes=2)


class People:
    def __init__(
        self, client: AsyncWebClient, settings: Settings, clock: Clock, organisation: set[str]
    ) -> None:
        self._client = client
        self._settings = settings
        self._clock = clock
        self._organisation = organisation
        self._known: dict[str, tuple[datetime, Member]] = {}

    async def get(self, user_id: str) -> Member:
        now = self._clock()
        if (known := self._known.get(user_id)) and now - known[0] < REMEMBER_FOR:
            return known[1]
        try:
            user = (await self._client.users_info(user=user_id))["user"]
        except SlackApiError as error:
            if error_name(error) not in ("user_not_found", "user_not_visible"):
                raise
            user = {"id": user_id}
        member = Member(
            id=user_id,
            name=user.get("real_name") or user.get("name") or "someone",
            zone=self._settings.copydesk_timezone or _zone(user.get("tz")),
            standing=self._standing(user),
        )
        self._known[user_id] = now, member
        return member

    def _standing(self, user: dict[str, Any]) -> str:
        homes = {user.get("team_id"), (user.get("enterprise_user") or {}).get("enterprise_id")}
        if not homes & self._organisation or any(
            map(user.get, ("is_stranger", "is_bot", "deleted"))
        ):
            return "outsider"
        if user.get("is_restricted") or user.get("is_ultra_restricted"):
            return "guest"
        approvers = self._settings.copydesk_approvers
        return "approver" if not approvers or user["id"] in approvers else "member"


def _zone(name: str | None) -> str:
    try:
        return ZoneInfo(name or "UTC").key
    except (ZoneInfoNotFoundError, ValueError):
        return "UTC"
