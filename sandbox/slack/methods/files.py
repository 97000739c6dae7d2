"""Looking a file up, and uploading one."""

from sandbox.slack.directory import BOT_USER, is_dm
from sandbox.slack.files import Upload
from sandbox.slack.methods.chat import add_message, checked_blocks, record_pings
from sandbox.slack.methods.method import Method, joined
from sandbox.slack.protocol import Json, SlackError, new_id
from sandbox.slack.rate_limits import TIER_4
from sandbox.slack.shapes import array, in_turn, record, string, unique
from sandbox.slack.site import Site

MAX_BYTES = 2**30
MAX_ALT_TEXT = 1000
_FILES = in_turn(
    array(record("id", id=string(), title=string(shortest=0), highlight_type=string())),
    unique("id"),
)


def info(site: Site, args: Json) -> Json:
    file = site.files.find(args["file"])
    shared_in = site.files.channels_with(file["id"])
    channels = [channel for channel in shared_in if not is_dm(channel)]
    ims = [channel for channel in shared_in if is_dm(channel)]
    shares = {"is_public": bool(channels), "channels": channels, "groups": [], "ims": ims}
    return {"file": file | shares, "comments": []}


def get_upload_url(site: Site, args: Json) -> Json:
    length = str(args["length"])
    if not args["filename"] or not length.isdecimal() or not int(length):
        raise SlackError("invalid_arguments", "must provide a filename and a length above 0")
    if int(length) > MAX_BYTES:
        raise SlackError("file_upload_size_restricted")
    if len(args.get("alt_txt", "")) > MAX_ALT_TEXT:
        raise SlackError("alt_txt_too_large")
    file_id = new_id("F")
    site.files.uploads[file_id] = Upload(args["filename"], int(length))
    return {"upload_url": f"http://{site.sockets.origin}/upload/v1/{file_id}", "file_id": file_id}


def complete_upload(site: Site, args: Json) -> Json:
    if complaints := list(_FILES(args["files"], "/files")):
        raise SlackError("invalid_arguments", *complaints)
    ready = []
    for file in args["files"]:
        upload = site.files.uploads.get(file["id"])
        if upload is None or upload.content is None:
            raise SlackError("file_not_found")
        ready.append((upload.name, upload.content, file["id"], file.get("title", "")))
    places = _places(site, args)
    content: Json = {"text": args.get("initial_comment", "")}
    if args.get("blocks") and not content["text"]:  # beside a comment, Slack ignores blocks
        content["blocks"] = checked_blocks(site, args["blocks"])

    files = [site.files.add(BOT_USER, *file) for file in ready]
    for file in files:
        del site.files.uploads[file["id"]]
    for channel, reply in places.items():
        entry = add_message(site, channel, content | reply | {"files": files, "upload": False})
        record_pings(site, entry, args)
        site.events.posted(entry)
    return {"files": files}


def _places(site: Site, args: Json) -> dict[str, Json]:
    """Each channel to share in, with its reply fields. With none, the file stays private."""
    named = filter(None, [args.get("channel_id"), *args.get("channels", "").split(",")])
    channels = {joined(site, channel) for channel in named}
    if args.get("thread_ts") and len(channels) != 1:
        raise SlackError("invalid_arguments", "thread_ts needs exactly one channel")
    return {c: site.workspace.reply_fields(c, args.get("thread_ts")) for c in sorted(channels)}


_UPLOAD = "alt_txt snippet_type"
_SHARE = "blocks channel_id channels icon_emoji icon_url initial_comment thread_ts username"

METHODS = (
    Method("files.info", info, TIER_4, "files:read", "file", "count cursor limit page"),
    Method(
        "files.getUploadURLExternal",
        get_upload_url,
        TIER_4,
        "files:write",
        "filename length",
        _UPLOAD,
    ),
    Method("files.completeUploadExternal", complete_upload, TIER_4, "files:write", "files", _SHARE),
)
