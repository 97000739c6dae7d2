"""What Slack's reference says about a method, beside the function that answers it."""

from collections.abc import Callable
from dataclasses import dataclass

from sandbox.slack.directory import BOT_TOKEN
from sandbox.slack.protocol import Json, SlackError
from sandbox.slack.rate_limits import Limit
from sandbox.slack.site import Site


@dataclass(frozen=True)
class Method:
    name: str
    answer: Callable[[Site, Json], Json]
    limit: Limit
    scope: str | None = None
    # Argument names, separated by spaces.
    required: str = ""
    optional: str = ""
    token: str = BOT_TOKEN


def channel_of(site: Site, args: Json) -> str:
    """To a bot that is not in it, a private channel does not exist."""
    kind = site.kinds.get(args["channel"])
    is_out = args["channel"] in site.workspace.bot_removed_from
    if kind is None or (is_out and kind != "public_channel"):
        raise SlackError("channel_not_found")
    return str(args["channel"])


def joined(site: Site, channel: str) -> str:
    """A channel that the bot must be a member of."""
    if channel_of(site, {"channel": channel}) in site.workspace.bot_removed_from:
        raise SlackError("not_in_channel")
    return channel


def page_size(args: Json, default: int, most: int) -> int:
    if not (limit := str(args.get("limit", 0))).isdecimal():
        raise SlackError("invalid_arguments", "limit must be a whole number")
    return min(int(limit) or default, most)
