"""What a conversation is, who is in it, and which ones the bot or a person is in."""

from sandbox.slack.directory import BOT_USER, MEMBERS, SCOPE_FAMILY, is_shared, name_of
from sandbox.slack.methods.method import Method, channel_of, page_size
from sandbox.slack.protocol import Json, SlackError
from sandbox.slack.rate_limits import TIER_3, TIER_4
from sandbox.slack.site import Site

# Slack may return fewer than were asked for, so a caller has to follow the cursor.
MAX_PAGE = 3


def info(site: Site, args: Json) -> Json:
    return {"channel": _conversation(site, _readable(site, args))}


def members(site: Site, args: Json) -> Json:
    page, more = _page(sorted(site.channel_members[_readable(site, args)]), args)
    return {"members": page, **more}


def of_a_user(site: Site, args: Json) -> Json:
    kinds = str(args.get("types") or "public_channel").split(",")
    if not set(kinds) <= SCOPE_FAMILY.keys():
        raise SlackError("invalid_types")
    for kind in kinds:
        site.require(f"{SCOPE_FAMILY[kind]}:read")
    joined = site.kinds.keys() - site.workspace.bot_removed_from
    if user := args.get("user"):
        if user not in MEMBERS:
            raise SlackError("user_not_found")
        # Of someone else's private conversations, only those that the bot is in too.
        public = {id for id, kind in site.kinds.items() if kind == "public_channel"}
        joined = {id for id in joined | public if user in site.channel_members[id]}
    page, more = _page(sorted(id for id in joined if site.kinds[id] in kinds), args)
    return {"channels": [_conversation(site, id) for id in page], **more}


def _readable(site: Site, args: Json) -> str:
    channel = channel_of(site, args)
    site.require(f"{SCOPE_FAMILY[site.kinds[channel]]}:read")
    return channel


def _conversation(site: Site, id: str) -> Json:
    kind, people = site.kinds[id], site.channel_members[id]
    if kind == "im":
        return {"id": id, "is_im": True, "user": min(people - {BOT_USER})}
    return {
        "id": id,
        "name": name_of(id),
        # True of a private channel too, unless it is old enough for its id to start with G.
        "is_channel": id.startswith("C"),
        "is_group": kind == "private_channel" and id.startswith("G"),
        "is_im": False,
        "is_mpim": kind == "mpim",
        "is_private": kind != "public_channel",
        "is_archived": False,
        "is_shared": is_shared(people),
        "is_ext_shared": is_shared(people),
        "is_pending_ext_shared": False,
    }


def _page(ids: list[str], args: Json) -> tuple[list[str], Json]:
    cursor = str(args.get("cursor") or "from:")
    if not cursor.startswith("from:"):
        raise SlackError("invalid_cursor")
    left = [id for id in ids if id >= cursor.removeprefix("from:")]
    size = page_size(args, default=MAX_PAGE, most=MAX_PAGE)
    following = f"from:{left[size]}" if left[size:] else ""
    return left[:size], {"response_metadata": {"next_cursor": following}}


METHODS = (
    Method("conversations.info", info, TIER_3, None, "channel", "include_locale"),
    Method("conversations.members", members, TIER_4, None, "channel", "cursor limit"),
    Method("users.conversations", of_a_user, TIER_3, None, "", "cursor limit types user"),
)
