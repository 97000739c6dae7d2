"""Reading a channel or a thread, and opening a DM."""

import re
from decimal import Decimal

from sandbox.slack.directory import MEMBERS, PEOPLE, SCOPE_FAMILY, dm_channel, is_dm
from sandbox.slack.methods.method import Method, channel_of, joined, page_size
from sandbox.slack.protocol import Json, SlackError, is_true
from sandbox.slack.rate_limits import TIER_3
from sandbox.slack.site import Site

_TS = r"\d+(\.\d+)?"


def replies(site: Site, args: Json) -> Json:
    root, *rest = site.workspace.thread(_readable(site, args), args["ts"])
    page, more = _page(rest, args, page_size(args, default=1000, most=1000), forwards=True)
    # Slack puts the root at the top of every page, whatever the bounds.
    return {"messages": _shown([root, *page], args), **more}


def history(site: Site, args: Json) -> Json:
    channel = _readable(site, args)
    messages = [
        site.workspace.thread(channel, entry.ts)[0]
        for entry in site.workspace.entries.values()
        if entry.channel == channel
        and entry.is_public
        and ("thread_ts" not in entry.message or entry.message.get("subtype") == "thread_broadcast")
    ]
    # Given `oldest` alone, Slack pages on from there. Each page still has its newest first.
    forwards = bool(_bound(args, "oldest", "0")) and not args.get("latest")
    page, more = _page(messages, args, page_size(args, default=100, most=999), forwards=forwards)
    return {"messages": _shown(page[::-1] if forwards else page, args), **more}


def open_dm(site: Site, args: Json) -> Json:
    if args.get("users"):
        user, *others = args["users"].split(",")
        if others:
            site.require("mpim:write")
            raise SlackError("not_implemented", "the sandbox cannot open a group DM")
        if user not in MEMBERS:
            raise SlackError("user_not_found")
        if user not in PEOPLE:
            raise SlackError("user_disabled" if MEMBERS[user].deleted else "cannot_dm_bot")
    elif not args.get("channel"):
        raise SlackError("users_list_not_supplied")
    elif is_dm(channel := channel_of(site, args)):
        user = next(person for person in PEOPLE if dm_channel(person) == channel)
    else:
        raise SlackError("method_not_supported_for_channel_type")
    details = {"is_im": True, "user": user} if is_true(args.get("return_im")) else {}
    return {"channel": {"id": dm_channel(user), **details}}


def _readable(site: Site, args: Json) -> str:
    channel = channel_of(site, args)
    site.require(f"{SCOPE_FAMILY[site.kinds[channel]]}:history")
    return joined(site, channel)


def _page(
    messages: list[Json], args: Json, size: int, *, forwards: bool
) -> tuple[list[Json], Json]:
    """One page in the order of travel, and the fields that lead to the next."""
    oldest, latest = _bound(args, "oldest", "0"), _bound(args, "latest", "Infinity")
    edges = (oldest, latest) if is_true(args.get("inclusive")) else ()
    start = _cursor(args)
    left = [
        message
        for message in (messages if forwards else reversed(messages))
        if (oldest < (ts := Decimal(message["ts"])) < latest or ts in edges)
        and (not start or (ts >= start if forwards else ts <= start))
    ]
    later = left[size:]
    more = {"response_metadata": {"next_cursor": f"next_ts:{later[0]['ts']}"}} if later else {}
    return left[:size], {"has_more": bool(later), **more}


def _shown(messages: list[Json], args: Json) -> list[Json]:
    if is_true(args.get("include_all_metadata")):
        return messages
    return [{key: message[key] for key in message if key != "metadata"} for message in messages]


def _bound(args: Json, name: str, default: str) -> Decimal:
    if args.get(name) and not re.fullmatch(_TS, str(args[name])):
        raise SlackError(f"invalid_ts_{name}")
    return Decimal(str(args.get(name) or default))


def _cursor(args: Json) -> Decimal:
    if not (found := re.fullmatch(f"next_ts:({_TS})", args.get("cursor") or "next_ts:0")):
        raise SlackError("invalid_cursor")
    return Decimal(found[1])


_PAGING = "cursor include_all_metadata inclusive latest limit oldest"

METHODS = (
    Method("conversations.replies", replies, TIER_3, None, "channel ts", _PAGING),
    Method("conversations.history", history, TIER_3, None, "channel", _PAGING),
    Method("conversations.open", open_dm, TIER_3, "im:write", "", "channel return_im users"),
)
