"""A strict local Slack: the Web API, Socket Mode and a web page, all on loopback."""

from sandbox.slack.directory import (
    CHANNEL,
    FORMER,
    GUEST,
    LEAD,
    OUTSIDER,
    SLACKBOT,
    TEAM,
    WRITER,
    dm_channel,
)
from sandbox.slack.protocol import AppDidNotRespond, SlackError
from sandbox.slack.server import LocalSlack
from sandbox.slack.web_api import Call

__all__ = [
    "CHANNEL",
    "FORMER",
    "GUEST",
    "LEAD",
    "OUTSIDER",
    "SLACKBOT",
    "TEAM",
    "WRITER",
    "AppDidNotRespond",
    "Call",
    "LocalSlack",
    "SlackError",
    "dm_channel",
]
