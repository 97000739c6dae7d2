"""Opening and changing modals."""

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
        if args.get(argument):
            return {"view": site.modals.update(key, args[argument], args["view"], args.get("hash"))}
    raise SlackError("invalid_arguments", "must provide view_id or external_id")


METHODS = (
    Method("views.open", open_view, TIER_4, None, "view", "trigger_id interactivity_pointer"),
    Method("views.push", push_view, TIER_4, None, "view", "trigger_id interactivity_pointer"),
    Method("views.update", update_view, TIER_4, None, "view", "view_id external_id hash"),
)
