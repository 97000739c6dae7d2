"""What a person can do: talk, click, and fill in a form."""

import contextlib
import uuid
from collections.abc import Sequence

from sandbox.slack import attachments, forms, text
from sandbox.slack.block_kit import controls_of
from sandbox.slack.choosing import choose
from sandbox.slack.directory import APP, MEMBERS, TEAM, name_of
from sandbox.slack.files import Attachment
from sandbox.slack.protocol import AppDidNotRespond, Json, SlackError
from sandbox.slack.responses import Responses
from sandbox.slack.site import Site
from sandbox.slack.workspace import Entry

MAX_TYPED = 40_000
MAX_FILES = 10


class People:
    def __init__(self, site: Site, responses: Responses) -> None:
        self._site = site
        self._responses = responses
        self._workspace = site.workspace
        self._modals = site.modals

    async def say(
        self,
        user: str,
        channel: str,
        typed: str,
        thread_ts: str | None,
        files: Sequence[Attachment] = (),
        forward: str | None = None,
        table: Sequence[Sequence[str]] = (),
    ) -> str:
        if user not in self._site.channel_members.get(channel, ()):
            raise SlackError("channel_not_found")
        if len(files) > MAX_FILES:
            raise SlackError("too_many_files", f"a message holds at most {MAX_FILES}")
        attached = [attachments.pasted_table(table)] if table else []
        if forward:
            attached.append(attachments.forward(self._site, self._seen_by(user, forward)))
        team = MEMBERS[user].team
        message = {
            "type": "message",
            "user": user,
            "team": team,
            "user_team": team,
            "source_team": team,
            "client_msg_id": str(uuid.uuid4()),
            "ts": self._workspace.next_ts(),
            **({"text": ""} if (files or attached) and not typed.strip() else _content(typed)),
            **self._workspace.reply_fields(channel, thread_ts),
        }
        if files:
            message |= {"files": self._upload(user, files), "upload": False}
        if attached:
            message["attachments"] = [each | {"id": id} for id, each in enumerate(attached, 1)]
        entry = self._workspace.add(Entry(channel, message))
        self._site.events.posted(entry)
        await self._workspace.save()
        return entry.ts

    async def edit(self, user: str, channel: str, ts: str, typed: str) -> None:
        before = self._workspace.find(channel, ts)
        if before.message.get("user") != user:
            raise SlackError("cant_update_message")
        edited = {"edited": {"user": user, "ts": self._workspace.next_ts()}}
        after = self._workspace.revise(before, message=before.message | _content(typed) | edited)
        self._site.events.edited(before, after)
        await self._workspace.save()

    async def shortcut(self, user: str, ts: str, name: str) -> Json:
        """It reaches the app from any conversation, whether or not the bot is in it."""
        if name not in self._site.shortcuts:
            raise LookupError(f"No shortcut is named {name}.")
        if MEMBERS[user].team != TEAM:
            raise LookupError("An app's shortcuts exist only in the workspace that installed it.")
        entry = self._seen_by(user, ts)
        payload = self._payload("message_action", user) | {
            "callback_id": self._site.shortcuts[name],
            "action_ts": self._workspace.next_ts(),
            "channel": {"id": entry.channel, "name": name_of(entry.channel)},
            "message_ts": ts,
            "message": self._workspace.thread(entry.channel, ts)[0],
        }
        await self._site.sockets.send("interactive", payload)
        return payload

    def _seen_by(self, user: str, ts: str) -> Entry:
        entry = self._workspace.entries.get(ts)
        if not (entry and entry.is_public and user in self._site.channel_members[entry.channel]):
            raise SlackError("message_not_found")
        return entry

    async def open_app(self, user: str, tab: str) -> None:
        if tab != "messages" and not (tab == "home" and self._site.homes.enabled):
            raise LookupError(f"The app has no {tab} tab.")
        self._site.events.home_opened(user, tab)
        await self._workspace.save()

    async def click(self, user: str, shown: Json, label: str, near: str | None = None) -> Json:
        return await self.use(user, shown, *choose(shown, label, near))

    async def use(
        self,
        user: str,
        shown: Json,
        block_id: str,
        action_id: str,
        value: str,
        typed: forms.Answers | None = None,
    ) -> Json:
        """Use one control of a message or a view, as the person's screen shows it."""
        controls = {
            (block["block_id"], control["action_id"]): control
            for block in shown["blocks"]
            for control in controls_of(block)
        }
        control = controls[block_id, action_id]
        state: Json
        if control["type"] == "button":
            state = {k: control[k] for k in ("type", "text", "value", "style") if k in control}
        else:
            state = forms.state_of(control, value)
        ids = {"block_id": block_id, "action_id": action_id, "action_ts": self._workspace.next_ts()}
        payload = self._payload("block_actions", user) | {"actions": [state | ids]}
        if shown["type"] in ("modal", "home"):
            payload |= self._in_view(user, shown, typed or {})
        else:
            payload |= self._in_message(shown) | {"state": {"values": {}}}
        await self._site.sockets.send("interactive", payload)
        return payload

    async def submit(self, user: str, typed: forms.Answers) -> dict[str, str]:
        view = self.open_view(user)
        if "submit" not in view:
            raise LookupError("This modal has no submit button.")
        values, errors = forms.fill(view, typed)
        if errors:
            return errors
        for block_id, answer in typed.items():
            if not isinstance(answer, str):
                (state,) = values[block_id].values()
                state["files"] = self._upload(user, answer)
        await self._workspace.save()
        filled = {"view": view | {"state": {"values": values}}, "response_urls": []}
        payload = self._payload("view_submission", user) | filled
        ack = await self._site.sockets.send("interactive", payload)
        try:
            return self._follow(ack, user, view, inputs=values)
        except SlackError as refusal:
            raise AppDidNotRespond(f"The app's answer was refused: {refusal}") from refusal

    async def close_modal(self, user: str) -> None:
        view = self.open_view(user)
        cleared = view.get("clear_on_close", False)
        self._modals.close(user, view["id"], whole_stack=cleared)
        if view.get("notify_on_close"):
            payload = self._payload("view_closed", user) | {"view": view, "is_cleared": cleared}
            with contextlib.suppress(AppDidNotRespond):
                await self._site.sockets.send("interactive", payload)

    def open_view(self, user: str) -> Json:
        if (view := self._modals.top(user)) is None:
            raise LookupError(f"{MEMBERS[user].name} has no modal open.")
        return view

    def _follow(self, ack: Json, user: str, view: Json, inputs: Json) -> dict[str, str]:
        match ack:
            case {"response_action": "errors", "errors": dict(errors)} if errors:
                # Slack has nowhere to show an error for anything but an input block.
                if not all(key in inputs and isinstance(errors[key], str) for key in errors):
                    raise SlackError("invalid_response", f"errors must name inputs: {errors}")
                return errors
            case {"response_action": "update", "view": new}:
                self._modals.update("id", view["id"], new)
            case {"response_action": "push", "view": new}:
                self._modals.push(user, new)
            case {"response_action": "clear"}:
                self._modals.close(user, view["id"], whole_stack=True)
            case _ if ack:
                raise SlackError("invalid_response", f"not a response action: {ack}")
            case _:
                self._modals.close(user, view["id"])
        return {}

    def _payload(self, kind: str, user: str) -> Json:
        name = MEMBERS[user].name.lower()
        return {
            "type": kind,
            "token": "sandbox",
            "api_app_id": APP,
            "team": {"id": TEAM, "domain": "sandbox"},
            "enterprise": None,
            "is_enterprise_install": False,
            "user": {"id": user, "username": name, "name": name, "team_id": MEMBERS[user].team},
            "trigger_id": self._modals.new_trigger(user),
        }

    def _upload(self, user: str, files: Sequence[Attachment]) -> list[Json]:
        return [self._site.files.add(user, name, content) for name, content in files]

    def _in_view(self, user: str, shown: Json, typed: forms.Answers) -> Json:
        front = self._site.homes.of(user) if shown["type"] == "home" else self.open_view(user)
        if front is None or front["id"] != shown["id"]:
            raise LookupError(f"That view is not the one in front of {MEMBERS[user].name}.")
        values, _ = forms.fill(shown, typed)
        view = shown | {"state": {"values": values}}
        return {"container": {"type": "view", "view_id": shown["id"]}, "view": view}

    def _in_message(self, shown: Json) -> Json:
        entry = self._workspace.entries[shown["ts"]]
        container = {
            "type": "message",
            "message_ts": entry.ts,
            "channel_id": entry.channel,
            "is_ephemeral": entry.only_for is not None,
            **({"thread_ts": shown["thread_ts"]} if "thread_ts" in shown else {}),
        }
        channel = {"id": entry.channel, "name": name_of(entry.channel)}
        where: Json = {"container": container, "channel": channel}
        where["response_url"] = self._responses.new_url(entry.ts)
        # Slack keeps no ephemeral message, so it cannot send one back.
        return where if entry.only_for else where | {"message": shown}


def _content(typed: str) -> Json:
    if not typed.strip():
        raise SlackError("no_text")
    if len(typed) > MAX_TYPED:
        raise SlackError("msg_too_long")
    return text.from_typing(typed)
