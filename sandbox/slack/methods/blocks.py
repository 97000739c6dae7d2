"""Checking blocks and views without showing them. Slack's `message` argument is not served."""

from sandbox.slack.block_kit import HOME, MODAL, accept_blocks, accept_view
from sandbox.slack.methods.method import Method
from sandbox.slack.protocol import Json, SlackError
from sandbox.slack.rate_limits import TIER_3
from sandbox.slack.site import Site


def validate(site: Site, args: Json) -> Json:
    if ("blocks" in args) == ("view" in args):
        raise SlackError("invalid_arguments", "must provide exactly one of `blocks` or `view`")
    kind = "blocks" if "blocks" in args else "view"
    try:
        if kind == "blocks":
            accept_blocks(args[kind])
        else:
            is_home = isinstance(args[kind], dict) and args[kind].get("type") == "home"
            accept_view(HOME if is_home else MODAL, args[kind])
    except SlackError as refusal:
        invalid = SlackError(f"invalid_{kind}")
        invalid.body["errors"] = [_error(each, kind) for each in refusal.details or [refusal.name]]
        raise invalid from None
    return {}


def _error(complaint: str, kind: str) -> Json:
    message, _, pointer = complaint.removesuffix("]").partition(f" [json-pointer:/{kind}")
    return {"code": "failed_constraint", "message": message, "pointer": pointer}


# Slack gives no figure for this method's limit.
METHODS = (Method("blocks.validate", validate, TIER_3, None, "", "blocks view"),)
