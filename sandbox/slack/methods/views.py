"""Opening and changing modals, and publishing Home tabs."""

from sandbox.slack.methods.method import Method
from sandbox.slack.protocol import Json, SlackError
from sandbox.slack.rate_limits import TIER_4
from sandbox.slack.site import Site


def open_view(site: Site, args: Json) -> Json:
    return {"view": site.modals.open(args.get("trigger_id", ""), args["view"])}


def push_view(site: Site, args: Json) -> Json:
    return {"view": site.modals.open(args.get("trigger_id", ""), args["view"], on_top=True)}


def update_view(site: Site, args: Json) -> Json:
    for key, argument in (("id", "view_id"), ("external_id", "external_id")):
        if not (value := args.get(argument)):
            continue
        if user := site.homes.owner(key, value):
            return publish_view(site, args | {"user_id": user})
        return {"view": site.modals.update(key, value, args["view"], args.get("hash"))}
    raise SlackError("invalid_arguments", "must provide view_id or external_id")


def publish_view(site: Site, args: Json) -> Json:
    return {"view": site.homes.publish(args["user_id"], args["view"], args.get("hash"))}


METHODS = (
    Method("views.publish", publish_view, TIER_4, None, "user_id view", "hash"),
    Method("views.open", open_view, TIER_4, None, "view", "trigger_id interactivity_pointer"),
    Method("views.push", push_view, TIER_4, None, "view", "trigger_id interactivity_pointer"),
    Method("views.update", update_view, TIER_4, None, "view", "view_id external_id hash"),
)
