"""Who the app is, how it connects, and who the members are."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from sandbox.slack.directory import APP_TOKEN, BOT, BOT_USER, MEMBERS, TEAM
from sandbox.slack.methods.method import Method
from sandbox.slack.protocol import Json, SlackError, is_true
from sandbox.slack.rate_limits import GENEROUS, TIER_3, TIER_4
from sandbox.slack.site import Site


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
    if (member := MEMBERS.get(args["user"])) is None:
        raise SlackError("user_not_found")
    offset = datetime.now(ZoneInfo(member.tz)).utcoffset() or timedelta()
    user = {
        "id": args["user"],
        "team_id": member.team,
        "name": member.name.lower(),
        "real_name": member.name,
        "profile": {"real_name": member.name, "display_name": member.name, "team": member.team},
        "tz": member.tz,
        "tz_offset": int(offset.total_seconds()),
        "deleted": False,
        "is_bot": args["user"] == BOT_USER,
        "is_restricted": member.is_restricted,
        "is_ultra_restricted": False,
    }
    return {"user": user | ({"locale": "en-US"} if is_true(args.get("include_locale")) else {})}


METHODS = (
    Method("auth.test", auth_test, GENEROUS),
    Method("apps.connections.open", open_connection, TIER_3, token=APP_TOKEN),
    Method("users.info", user_info, TIER_4, "users:read", "user", "include_locale"),
)
