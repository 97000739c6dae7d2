"""One case's own bot, store and local Slack, and the person who talks to them."""

import json
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from bot.settings import Settings
from bot.slack.manifest import EVENTS, FEATURES, SCOPES
from copydesk.conversations.places import address
from copydesk.store.opening import open_store
from evals.models import Tally
from evals.reading import starts
from evals.reading.cases import Case, Message
from evals.reading.state import State, read_state
from sandbox.slack import CHANNEL, LEAD, WRITER, LocalSlack, dm_channel
from sandbox.slack.protocol import Json
from tests.team import QUICK, Card, Team, Thread
from tests.web import LocalWeb

# The buttons that accept a preview or an offer. None approves a post or resumes.
ACCEPTS = ("Apply", "Remember", "Pick 1")
APPROVE_PLAN = "Approve plan"
UNDO = "Undo"
READING = "Reading…"
# Not the one in a link's address.
_QUESTION_MARK = re.compile(r"[?？؟](?!\w+=)")
# No case waits for a timer, and many bots may be idle side by side.
_PACE = QUICK._replace(sweep_seconds=5)
_NOT_THE_HOSTS = {
    "port": None,
    "slack_signing_secret": None,
    "copydesk_api_token": None,
    "copydesk_approvers": (),
    "copydesk_image_model": None,
    "copydesk_language": "English",
}


@dataclass(frozen=True)
class Reply:
    """What the bot sent after the latest message."""

    messages: Sequence[Json] = ()
    asks: bool = False
    model_failed: bool = False

    @property
    def files(self) -> list[str]:
        return [file["name"] for message in self.messages for file in message.get("files", ())]

    def links_to(self, ts: str) -> bool:
        return bool(ts) and f"/p{ts.replace('.', '')}" in json.dumps(self.messages)


def _asks(card: Card) -> bool:
    """A plan's questions do not hold it up, and those in a preview or a post are copy."""
    if {APPROVE_PLAN, UNDO, *ACCEPTS} & set(card.buttons) or card.text.startswith("*Post "):
        return False
    text = card.text
    for *_, words in starts.POSTS:
        text = text.replace(words.partition("?")[0] + "?", "")
    return bool(_QUESTION_MARK.search(text))


class Conversation:
    def __init__(self, team: Team, channel: str, now: datetime, tally: Tally) -> None:
        self._team, self._channel, self._now, self._tally = team, channel, now, tally
        self._root: str | None = None
        self._opening: set[str] = set()
        self._seen: dict[str, Json] = {}

    async def start(self, case: Case, settings: Settings) -> None:
        team = self._team
        team.clock.now = (self._now - timedelta(minutes=15)).astimezone(UTC)
        other = await team.slack.say(LEAD, CHANNEL, f"@Copydesk {starts.OTHER_BRIEF}")
        if case.state != "new":
            brief = self._to_bot(starts.brief_of(case))
            self._root = await team.slack.say(LEAD, self._channel, brief)
        settings = settings.in_the_sandbox().model_copy(update={"copydesk_data_dir": team.folder})
        async with open_store(settings, team.clock, take_over=True) as store:
            thread = self._root and address(self._channel, self._root)
            await starts.build(store, case, address(CHANNEL, other), thread)
        team.clock.now = self._now.astimezone(UTC)
        local = {name.lower() for name in team.environment()}
        local -= {"openai_base_url", "copydesk_model"}
        chosen = {name: value for name, value in settings if name not in local}
        await team.start(_PACE, **(chosen | _NOT_THE_HOSTS | {"copydesk_timezone": case.zone.key}))
        await team.quiet()
        self._opening = {message["ts"] for message in team.slack.messages(self._channel)}

    async def say(self, message: Message) -> None:
        """In a DM, it is typed in the main box."""
        self._seen = {card.ts: card.message for card in self._cards()}
        self._tally.failing.clear()
        by, text = (WRITER, message.text) if message.aside else (LEAD, self._to_bot(message.text))
        files = [(name, content.encode()) for name, content in message.files.items()]
        root = self._root if self._channel == CHANNEL else None
        ts = await self._team.slack.say(by, self._channel, text, root, files)
        self._root = self._root or ts
        await self._settle()

    def reply(self) -> Reply:
        new = [c for c in self._cards() if c.ts not in self._seen and c.text != READING]
        return Reply([c.message for c in new], any(map(_asks, new)), bool(self._tally.failing))

    async def state(self) -> State:
        said = self._team.slack.messages(self._channel)
        threads = {address(self._channel, m.get("thread_ts", m["ts"])) for m in said}
        return await read_state(self._team.store, threads, self._now)

    async def apply_previews(self) -> None:
        offers = [card for card in self._cards() if card.message != self._seen.get(card.ts)]
        for label in ACCEPTS:
            await self._click(label, offers)

    async def approve_plans(self) -> None:
        await self._click(APPROVE_PLAN, self._cards())

    async def undo(self) -> None:
        """By the reply's own buttons, or else in the one word that needs no model."""
        new = [card for card in self._cards() if card.message != self._seen.get(card.ts)]
        if not await self._click(UNDO, new[::-1]):
            await self.say(Message(text="undo"))
            await self.apply_previews()

    def transcript(self) -> list[str]:
        """What followed the starting state, as it reads now."""
        said = self._team.slack.messages(self._channel)
        people = {m["ts"]: f"{m['user']}: {m['text']!r}" for m in said if not m.get("bot_id")}
        lines = people | {card.ts: f"  {card!r}" for card in self._cards()}
        return [line for ts, line in sorted(lines.items()) if ts not in self._opening]

    def _to_bot(self, text: str) -> str:
        return f"@Copydesk {text}" if self._channel == CHANNEL else text

    def _cards(self) -> list[Card]:
        slack = self._team.slack
        said = [m for m in slack.messages(self._channel) if m.get("bot_id")]
        thread = Thread(slack, self._channel, self._root)
        return [Card(thread, {"blocks": []} | m) for m in (*said, *slack.ephemerals(LEAD))]

    async def _click(self, label: str, cards: Sequence[Card]) -> bool:
        offering = [card for card in cards if label in card.buttons]
        for card in offering:
            await card.click(label)
            await self._settle()
        return bool(offering)

    async def _settle(self) -> None:
        await self._team.quiet()
        # What a person does next is later, though still in the same minute.
        self._team.advance(milliseconds=100)


@asynccontextmanager
async def open_conversation(
    case: Case, settings: Settings, tally: Tally
) -> AsyncIterator[Conversation]:
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        slack = LocalSlack(scopes=SCOPES, bot_events=EVENTS, features=FEATURES)
        await slack.start()
        stack.push_async_callback(slack.stop)
        # This web knows no host name, so a link in a case is never fetched.
        team = Team(slack, SimpleNamespace(url=settings.openai_base_url), LocalWeb(), folder)
        stack.push_async_callback(team.stop)
        talk = Conversation(
            team, dm_channel(LEAD) if case.dm else CHANNEL, starts.now_of(case), tally
        )
        await talk.start(case, settings)
        yield talk
