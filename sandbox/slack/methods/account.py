"""Who the app is, how it connects, and who the members are."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from sandbox.slack.directory import APP_TOKEN, BOT, BOT_USER, MEMBERS, TEAM
from sandbox.slack.methods.method import Method, page_size
from sandbox.slack.protocol import Json, SlackError, is_true
from sandbox.slack.rate_limits import GENEROUS, TIER_2, TIER_3, TIER_4
from sandbox.slack.site import Site

MAX_PAGE = 1000


def auth_test(site: Site, args: Json) -> Json:
    return {
        "url": f"http://{site.sockets.origin}/",
        "team": "Sandbox",
        "team_id": TEAM,
        "user": MEMBERS[BOT_USER].name.lower(),
        "user_id": BOT_USER,
        "bot_id": BOT,
        "is_enterprise_install": False,
    }


def open_connection(site: Site, args: Json) -> Json:
    return {"url": site.sockets.url}


def user_info(site: Site, args: Json) -> Json:
    if args["user"] not in MEMBERS:
        raise SlackError("user_not_found")
    return {"user": _user(args["user"], args)}


def list_users(site: Site, args: Json) -> Json:
    """Everyone who ever joined, but nobody from another organisation."""
    users = sorted(user for user, member in MEMBERS.items() if member.team == TEAM)
    cursors = [f"user:{user}" for user in users]
    if (cursor := args.get("cursor") or cursors[0]) not in cursors:
        raise SlackError("invalid_cursor")
    start = cursors.index(cursor)
    end = start + page_size(args, default=MAX_PAGE, most=MAX_PAGE)
    return {
        "members": [_user(user, args) for user in users[start:end]],
        "response_metadata": {"next_cursor": cursors[end] if end < len(users) else ""},
    }


def _user(user_id: str, args: Json) -> Json:
    member = MEMBERS[user_id]
    user = {
        "id": user_id,
        "team_id": member.team,
        "name": member.name.lower(),
        "profile": {"real_name": member.name, "display_name": member.name, "team": member.team},
        "deleted": member.deleted,
        "is_bot": user_id == BOT_USER,  # false for Slackbot, as in Slack
    }
    if member.deleted:
        return user
    offset = datetime.now(ZoneInfo(member.tz)).utcoffset() or timedelta()
    return user | {
        "real_name": member.name,
        "tz": member.tz,
        "tz_offset": int(offset.total_seconds()),
        "is_restricted": member.is_restricted,
        "is_ultra_restricted": False,
        **({"locale": "en-US"} if is_true(args.get("include_locale")) else {}),
    }


METHODS = (
    Method("auth.test", auth_test, GENEROUS),
    Method("apps.connections.open", open_connection, TIER_3, token=APP_TOKEN),
    Method("users.info", user_info, TIER_4, "users:read", "user", "include_locale"),
    Method("users.list", list_users, TIER_2, "users:read", "", "cursor include_locale limit"),
)
