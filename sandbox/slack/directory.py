"""Who and what is in the workspace."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

TEAM = "T0SANDBOX"
APP = "A0COPYDESK"
BOT = "B0COPYDESK"
BOT_USER = "U0COPYDESK"
BOT_TOKEN = "xoxb-sandbox"
APP_TOKEN = "xapp-sandbox"

CHANNEL = "C0MARKETING"
CHANNEL_NAME = "marketing"
# These exist only when `more_channels` names them.
PRIVATE_CHANNEL = "G0PRIVATE"
GROUP_DM = "G0GROUPDM"

LEAD = "U0LEAD"
WRITER = "U0WRITER"
GUEST = "U0GUEST"
OUTSIDER = "U0OUTSIDER"
FORMER = "U0FORMER"
SLACKBOT = "USLACKBOT"


@dataclass(frozen=True)
class Member:
    name: str
    tz: str
    team: str = TEAM
    is_restricted: bool = False
    deleted: bool = False


MEMBERS = {
    LEAD: Member("Lead", "Europe/London"),
    WRITER: Member("Writer", "America/New_York"),
    GUEST: Member("Guest", "Europe/Berlin", is_restricted=True),
    OUTSIDER: Member("Outsider", "Asia/Tokyo", team="T0ELSEWHERE"),
    BOT_USER: Member("Copydesk", "America/Los_Angeles"),
    FORMER: Member("Former", "Europe/London", deleted=True),
    SLACKBOT: Member("Slackbot", "America/Los_Angeles"),
}
PEOPLE = (LEAD, WRITER, GUEST, OUTSIDER)
# Whom a menu of users offers.
PICKABLE = (*PEOPLE, BOT_USER)

Kind = Literal["public_channel", "private_channel", "mpim", "im"]
# How the names of the scopes for each kind begin.
SCOPE_FAMILY: dict[str, str] = {
    "public_channel": "channels",
    "private_channel": "groups",
    "mpim": "mpim",
    "im": "im",
}


def dm_channel(user: str) -> str:
    """The conversation between a person and the bot."""
    return "D" + user[1:]


def is_dm(channel: str) -> bool:
    return channel.startswith("D")


def name_of(channel: str) -> str:
    return "directmessage" if is_dm(channel) else CHANNEL_NAME


def channel_members(more_channels: Collection[str]) -> dict[str, set[str]]:
    return {
        **{channel: {LEAD, WRITER, GUEST, BOT_USER} for channel in (*more_channels, CHANNEL)},
        **{dm_channel(user): {user, BOT_USER} for user in PEOPLE},
    }


def first_kind(channel: str) -> Kind:
    kinds: dict[str, Kind] = {PRIVATE_CHANNEL: "private_channel", GROUP_DM: "mpim"}
    return "im" if is_dm(channel) else kinds.get(channel, "public_channel")


def is_shared(members: Collection[str]) -> bool:
    """With another organisation, through Slack Connect."""
    return any(MEMBERS[user].team != TEAM for user in members)
