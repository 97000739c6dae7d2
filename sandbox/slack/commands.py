"""Slash commands: the envelope that typing one sends, and the answer in its acknowledgement."""

import re

from sandbox.slack import text
from sandbox.slack.directory import APP, MEMBERS, TEAM, name_of
from sandbox.slack.methods.chat import add_message, content_of
from sandbox.slack.protocol import AppDidNotRespond, Json, SlackError
from sandbox.slack.site import Site

COMMAND = re.compile(r"(/[\w-]+)(?:\s+(.*))?", re.DOTALL)


async def run(
    site: Site, user: str, channel: str, typed: str, thread_ts: str | None
) -> Json | None:
    """The ephemeral message that the app answers with, if it does."""
    if user not in site.channel_members.get(channel, ()):
        raise SlackError("channel_not_found")
    found = COMMAND.fullmatch(typed.strip())
    # An app's commands exist only in the workspace that installed it.
    if not found or (name := found[1].lower()) not in site.commands or MEMBERS[user].team != TEAM:
        raise SlackError("invalid_command", f"{found[1] if found else typed} is not a command.")
    if thread_ts:
        raise SlackError("not_in_threads", f"{name} is not supported in threads.")
    words = found[2] or ""
    payload = {
        "token": "sandbox",
        "team_id": TEAM,
        "team_domain": "sandbox",
        "channel_id": channel,
        "channel_name": name_of(channel),
        "user_id": user,
        "user_name": MEMBERS[user].name.lower(),
        "command": name,
        "text": _escaped(words) if site.commands[name].get("should_escape") else words,
        "api_app_id": APP,
        "is_enterprise_install": "false",
        "trigger_id": site.modals.new_trigger(user),
    }
    try:
        if not (ack := await site.sockets.send("slash_commands", payload)):
            return None
        entry = add_message(site, channel, _answer(site, ack), only_for=user)
    except AppDidNotRespond as silence:
        raise AppDidNotRespond(f"{name} failed because the app did not respond.") from silence
    except SlackError as refusal:
        raise AppDidNotRespond(f"{name} failed: its answer was refused: {refusal}") from refusal
    await site.workspace.save()
    return entry.message


def _escaped(words: str) -> str:
    # Unlike in a message, a mention carries the person's name.
    tokens = text.from_typing(words)["text"]
    return re.sub(r"<@(\w+)>", lambda at: f"<@{at[1]}|{MEMBERS[at[1]].name.lower()}>", tokens)


def _answer(site: Site, ack: object) -> Json:
    if not isinstance(ack, dict) or not isinstance(ack.get("text", ""), str):
        raise SlackError("invalid_command_response")
    if ack.get("response_type", "ephemeral") != "ephemeral":
        raise SlackError("not_implemented", "the sandbox shows only ephemeral answers")
    return content_of(site, ack)
