"""Reading a thread."""

import re
from decimal import Decimal

from sandbox.slack.directory import is_dm
from sandbox.slack.methods.method import Method, channel_of
from sandbox.slack.protocol import Json, SlackError, is_true
from sandbox.slack.rate_limits import TIER_3
from sandbox.slack.site import Site

MAX_PAGE = 1000
_TS = r"\d+(\.\d+)?"


def replies(site: Site, args: Json) -> Json:
    channel = channel_of(args)
    site.require("im:history" if is_dm(channel) else "channels:history")
    root, *rest = site.workspace.thread(channel, args["ts"])
    oldest, latest = _bound(args, "oldest", "0"), _bound(args, "latest", "Infinity")
    edges = (oldest, latest) if is_true(args.get("inclusive")) else ()
    start = _cursor(args)
    rest = [
        reply
        for reply in rest
        if (ts := Decimal(reply["ts"])) >= start and (oldest < ts < latest or ts in edges)
    ]
    size = _page_size(args)
    # Slack puts the root at the top of every page, whatever the bounds.
    page, later = [root, *rest[:size]], rest[size:]
    if not is_true(args.get("include_all_metadata")):
        page = [{key: message[key] for key in message if key != "metadata"} for message in page]
    more = {"response_metadata": {"next_cursor": f"next_ts:{later[0]['ts']}"}} if later else {}
    return {"messages": page, "has_more": bool(later), **more}


def _bound(args: Json, name: str, default: str) -> Decimal:
    if args.get(name) and not re.fullmatch(_TS, str(args[name])):
        raise SlackError(f"invalid_ts_{name}")
    return Decimal(str(args.get(name) or default))


def _cursor(args: Json) -> Decimal:
    if not (found := re.fullmatch(f"next_ts:({_TS})", args.get("cursor") or "next_ts:0")):
        raise SlackError("invalid_cursor")
    return Decimal(found[1])


def _page_size(args: Json) -> int:
    if not (limit := str(args.get("limit", 0))).isdecimal():
        raise SlackError("invalid_arguments", "limit must be a whole number")
    return min(int(limit) or MAX_PAGE, MAX_PAGE)


METHODS = (
    Method(
        "conversations.replies",
        replies,
        TIER_3,
        required="channel ts",
        optional="cursor include_all_metadata inclusive latest limit oldest",
    ),
)
