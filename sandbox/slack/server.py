"""The local Slack as its users see it: start it, act as a person, look at what happened."""

import asyncio
import json
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import TypeVar, cast

from aiohttp import web

from sandbox.slack import attachments, commands, other_apps
from sandbox.slack.directory import APP_TOKEN, BOT_TOKEN, BOT_USER, CHANNEL, OUTSIDER, Kind
from sandbox.slack.faults import Failure, Hold, When
from sandbox.slack.files import Attachment
from sandbox.slack.forms import Answers
from sandbox.slack.methods import METHODS
from sandbox.slack.page import Page, same_origin_only
from sandbox.slack.people import People
from sandbox.slack.protocol import Json
from sandbox.slack.responses import Responses
from sandbox.slack.site import ALL_SCOPES, Site
from sandbox.slack.transfers import Transfers
from sandbox.slack.web_api import Call, WebApi

T = TypeVar("T")
CALLS_KEPT_WHEN_LONG_LIVED = 1000


class LocalSlack:
    bot_token = BOT_TOKEN
    app_token = APP_TOKEN
    bot_user_id = BOT_USER

    def __init__(
        self,
        state_file: Path | None = None,
        model_label: str = "",
        model_note: str = "",
        scopes: Collection[str] | None = None,
        bot_events: Collection[str] = ("app_mention", "message.im"),
        rate_limits: bool = False,
        features: Json | None = None,
        more_channels: Collection[str] = (),
    ) -> None:
        """`scopes`, `bot_events` and `features` are those of the app's manifest."""
        scopes = ALL_SCOPES if scopes is None else scopes
        self._site = Site(state_file, scopes, bot_events, features or {}, more_channels)
        self._workspace = self._site.workspace
        calls_kept = CALLS_KEPT_WHEN_LONG_LIVED if state_file else None
        self._api = WebApi(self._site, rate_limits=rate_limits, calls_kept=calls_kept)
        self._responses = Responses(self._site)
        self._people = People(self._site, self._responses)
        self._page = Page(self._site, self._people)
        self._runner: web.AppRunner | None = None
        self.set_model(model_label, model_note)

    async def start(self, port: int = 0) -> None:
        await self._workspace.load()
        app = web.Application(middlewares=[same_origin_only])
        app.router.add_route("*", "/api/{method}", self._api.serve)
        app.add_routes([web.get("/link", self._site.sockets.serve), *self._page.routes()])
        app.add_routes([*Transfers(self._site).routes(), *self._responses.routes()])
        app.on_shutdown.append(self._hang_up)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", port).start()
        except OSError:
            await runner.cleanup()
            raise
        self._runner = runner
        self._site.sockets.origin = f"127.0.0.1:{runner.addresses[0][1]}"
        self._site.files.readdress()
        self._site.events.resume()

    async def stop(self) -> None:
        if runner := self._runner:
            self._runner = None
            await runner.cleanup()
            await self._site.events.close()
            await self._workspace.save()

    async def _hang_up(self, app: web.Application) -> None:
        for hold in self._api.holds:
            hold.release()
        await asyncio.gather(self._site.sockets.close(), self._page.close())

    @property
    def url(self) -> str:
        return f"http://{self._site.sockets.origin}/"

    @property
    def api_url(self) -> str:
        return f"{self.url}api/"

    def set_model(self, label: str, note: str = "") -> None:
        """Name the model that answers from now on. Earlier messages keep their label."""
        self._site.model_label, self._site.model_note = label, note
        self._workspace.changed()

    # What people do

    async def say(
        self,
        user: str,
        channel: str,
        text: str,
        thread_ts: str | None = None,
        files: Sequence[Attachment] = (),
        *,
        forward: str | None = None,
        table: Sequence[Sequence[str]] = (),
    ) -> str:
        """Send text as typed and return its `ts`. Its events are delivered in the background.

        `forward` is the `ts` of a message to share with it, and `table` has rows to paste.
        """
        return await self._people.say(user, channel, text, thread_ts, files, forward, table)

    async def app_says(
        self, channel: str, text: str, thread_ts: str | None = None, **fields: object
    ) -> str:
        """Post as a workflow or another app. `text` is in Slack's markup."""
        return await other_apps.post(self._site, channel, text, thread_ts, fields)

    async def unfurl(self, channel: str, ts: str, url: str, text: str) -> None:
        """Add a link's preview to a message, as Slack does a moment after it is sent."""
        before = self._workspace.find(channel, ts)
        shown = [*before.message.get("attachments", ()), attachments.preview(url, text)]
        after = self._workspace.revise(before, message=before.message | {"attachments": shown})
        self._site.events.unfurled(before, after)
        await self._workspace.save()

    async def shortcut(self, user: str, ts: str, name: str) -> Json:
        """Use a shortcut in a message's menu, and return the payload sent."""
        return await self._people.shortcut(user, ts, name)

    async def edit(self, user: str, channel: str, ts: str, text: str) -> None:
        await self._people.edit(user, channel, ts, text)

    async def command(
        self, user: str, channel: str, text: str, thread_ts: str | None = None
    ) -> Json | None:
        """Type a slash command, and return the ephemeral message that its ack carried, if any."""
        return _copied(await commands.run(self._site, user, channel, text, thread_ts))

    async def open_home(self, user: str, tab: str = "home") -> None:
        """Open the app's `home` or `messages` tab. The event is delivered in the background."""
        await self._people.open_app(user, tab)

    async def click(self, user: str, message: Json, label: str, near: str | None = None) -> Json:
        """Use a button or menu option of this copy of a message or view; return the payload sent.

        Where a label repeats, `near` is part of the text of the block that holds the right one.
        """
        return await self._people.click(user, message, label, near)

    async def submit(self, user: str, values: Answers) -> dict[str, str]:
        """Submit the open modal with these inputs changed, and return the errors by block id."""
        return await self._people.submit(user, values)

    async def close_modal(self, user: str) -> None:
        await self._people.close_modal(user)

    def set_channel(self, channel: str, kind: Kind, members: Collection[str]) -> None:
        """Create a channel with the bot in it, or change one. Slack sends Copydesk no event."""
        self._site.kinds[channel] = kind
        self._site.channel_members[channel] = {*members, BOT_USER}

    def share(self, channel: str = CHANNEL) -> None:
        """Add a member of another organisation, as through Slack Connect."""
        self._site.channel_members[channel].add(OUTSIDER)

    def remove_bot(self, channel: str = CHANNEL) -> None:
        self._workspace.bot_removed_from.add(channel)

    def invite_bot(self, channel: str = CHANNEL) -> None:
        self._workspace.bot_removed_from.discard(channel)

    # What happened

    def thread(self, channel: str, thread_ts: str) -> list[Json]:
        return _copied(self._workspace.thread(channel, thread_ts))

    def messages(self, channel: str) -> list[Json]:
        """Everything in a channel, replies included, oldest first."""
        entries = self._workspace.entries.values()
        return _copied([e.message for e in entries if e.channel == channel and e.is_public])

    def ephemerals(self, user: str) -> list[Json]:
        entries = self._workspace.entries.values()
        return _copied([entry.message for entry in entries if entry.only_for == user])

    def modal(self, user: str) -> Json | None:
        return _copied(self._site.modals.top(user))

    def home(self, user: str) -> Json | None:
        return _copied(self._site.homes.of(user))

    def file_content(self, file_id: str) -> bytes:
        return self._site.files.content(file_id)

    @property
    def pings(self) -> list[tuple[str, str]]:
        """Each bot message's `ts` with whom it notifies, counting mentions that an update adds."""
        return self._workspace.pings

    @property
    def calls(self) -> list[Call]:
        return self._api.calls

    @property
    def scopes_needed(self) -> set[str]:
        """By the Web API calls so far."""
        return set(self._site.scopes_needed)

    @property
    def connections(self) -> int:
        return len(self._site.sockets.connections)

    @property
    def unacked(self) -> int:
        """How many events still wait for the app's acknowledgement."""
        return len(self._workspace.unacked)

    async def until(self, predicate: Callable[[], T | None], timeout: float = 10) -> T:  # noqa: ASYNC109
        """Ask again after each change in this Slack, and return the first truthy answer."""
        async with asyncio.timeout(timeout):
            return await self._workspace.until(predicate)

    # What goes wrong

    async def redeliver(self, channel: str, ts: str) -> None:
        self._site.events.repeat(self._workspace.find(channel, ts))

    async def send_interaction(self, payload: Json) -> Json:
        """Send a payload again, and return its acknowledgement's payload."""
        return await self._site.sockets.send("interactive", payload)

    def fail(self, method: str, how: str, times: int = 1, when: When | None = None) -> None:
        """Fail calls by `drop_request`, `drop_response`, `ratelimited`, `http_500` or an error."""
        self._api.failures.append(Failure(METHODS[method].name, when, times, how))

    def hold(self, method: str, when: When | None = None) -> Hold:
        """Apply the next such call, but withhold its response until the hold is released."""
        hold = Hold(METHODS[method].name, when, times=1)
        self._api.holds.append(hold)
        return hold

    def delay(self, method: str, when: When | None = None) -> Hold:
        """Keep the next such call on its way, with no effect, until the hold is released."""
        hold = Hold(METHODS[method].name, when, times=1)
        self._api.delays.append(hold)
        return hold


def _copied(value: T) -> T:
    """Several times as fast as deepcopy, which matters to a test that reads at every change."""
    return cast(T, json.loads(json.dumps(value)))
