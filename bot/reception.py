"""Empties the inbox: a click becomes a command at once, and a message becomes a turn."""

import asyncio
import re

import structlog
from slack_sdk.web.async_client import AsyncWebClient

from bot import commands
from bot.addresses import channel_and_ts
from bot.inbox import Arrival
from bot.keyed_tasks import KeyedTasks
from bot.people import People
from bot.sending.wire import replies, retry_after
from bot.slack_text import as_typed, mentioned_users
from copydesk import runs
from copydesk.calendar import save_post
from copydesk.campaigns import Turn, ask
from copydesk.errors import Refused
from copydesk.members import Member
from copydesk.outbox import Notice, tell
from copydesk.plans import thread_plans
from copydesk.posts import Post
from copydesk.store import Store, Transaction

ATTEMPTS = 8
CONTEXT_CHARACTERS = 4000
CONTEXT_SECONDS = 3
NAMES_LOOKED_UP = 10
HELP = """I plan, write and schedule social posts, and nothing goes out until you approve it. Try:
• Launch our smart bottle: 6 posts on X and LinkedIn, Tue and Thu at 9am
• Write one LinkedIn post about our new office
• Post this on X in 10 minutes, word for word: Offline mode has landed!"""
NO_FILES = "I can't read attached files. Paste anything in them that I should know."

log = structlog.get_logger()


class Reception:
    def __init__(
        self,
        store: Store,
        client: AsyncWebClient,
        people: People,
        bot_user_id: str,
        retry_seconds: float,
    ) -> None:
        self._store = store
        self._client = client
        self._people = people
        self._bot_user_id = bot_user_id
        self._retry_seconds = retry_seconds

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            lanes = KeyedTasks(group, self._drain)
            async for _ in self._store.changes(Arrival, every=2):
                for arrival in await self._store.scan(Arrival, "open"):
                    lanes.start(arrival.lane)

    async def _drain(self, lane: str) -> None:
        for arrival in await self._store.scan(Arrival, f"open:{lane}"):
            if words := await self._refusal_of(arrival):
                await self._store.run(_refuse, arrival, words)

    async def _refusal_of(self, arrival: Arrival) -> str | None:
        for attempt in range(ATTEMPTS):
            try:
                await self._receive(arrival)
                return None
            except Refused as refusal:
                return str(refusal)
            except LookupError:
                log.exception("unknown subject", arrival=arrival.id)
                return "I have no record of that. It may belong to an earlier installation."
            except Exception as error:
                log.exception("could not handle an arrival", arrival=arrival.id)
                await asyncio.sleep(retry_after(error) or self._retry_seconds * 2**attempt)
        return "I could not handle that, and nothing was changed. Please try again."

    async def _receive(self, arrival: Arrival) -> None:
        by = await self._people.get(arrival.user)
        turn = None if arrival.press else await self._turn(arrival, by)
        await self._store.run(_handle, arrival, by, turn)

    async def _turn(self, arrival: Arrival, by: Member) -> Turn:
        users = mentioned_users(arrival.text)[:NAMES_LOOKED_UP]
        others = [await self._people.get(user) for user in users if user != self._bot_user_id]
        names = {self._bot_user_id: "Copydesk"} | {person.id: person.name for person in others}
        return Turn(
            id=arrival.id,
            thread=arrival.thread,
            by=by,
            at=arrival.at,
            kind="message",
            text=as_typed(arrival.text, self._bot_user_id, names),
            context=await self._said_before(arrival) if arrival.id != arrival.thread else "",
        )

    async def _said_before(self, arrival: Arrival) -> str:
        """What people told each other in the thread. What they told the bot is in the brief."""
        channel, ts = channel_and_ts(arrival.id)
        if channel.startswith("D"):
            return ""
        try:
            async with asyncio.timeout(CONTEXT_SECONDS):
                messages = [message async for message in replies(self._client, arrival.thread)]
        except Exception:
            log.warning("going on without the thread's messages", thread=arrival.thread)
            return ""
        said = {
            message["ts"]: as_typed(text, self._bot_user_id, {})
            for message in messages
            if (text := message.get("text"))
            and float(message["ts"]) < float(ts)
            and not message.get("bot_id")
            and self._bot_user_id not in mentioned_users(text)
        }
        return "\n".join(said.values())[-CONTEXT_CHARACTERS:]


async def _handle(tx: Transaction, arrival: Arrival, by: Member, turn: Turn | None) -> None:
    if not await _claim(tx, arrival):
        return
    if arrival.press and (remark := await commands.click(tx, arrival.press, by)):
        await tell(tx, arrival.thread, Notice(id=arrival.id, text=remark, only_for=by.id))
    if turn is None:
        return
    running = [plan for plan in await thread_plans(tx, turn.thread) if plan.state == "running"]
    if running and re.fullmatch(
        r"\W*+(?:please )?(?:stop|cancel|停止?)\b\W*+(?:please|it|now)?\W*+", turn.text, re.I
    ):
        # As a turn it would wait for the very work that it is meant to stop.
        await runs.stop(tx, running[0].id, by)
    elif re.fullmatch(r"[\W_]*+(?:help|帮助)?[\W_]*+", turn.text, re.I):
        await tell(tx, turn.thread, Notice(id=turn.id, text=HELP))
    else:
        await ask(tx, turn)
    if arrival.has_files:
        await tell(tx, turn.thread, Notice(id=f"{turn.id}:files", text=NO_FILES))


async def _refuse(tx: Transaction, arrival: Arrival, words: str) -> None:
    if not await _claim(tx, arrival):
        return
    only_for = arrival.user if arrival.press else None
    await tell(tx, arrival.thread, Notice(id=arrival.id, text=words, only_for=only_for))
    # A card can go stale just by time passing, so show it afresh.
    if arrival.press and (post := await tx.find(Post, arrival.press.subject)):
        await save_post(tx, post)


async def _claim(tx: Transaction, arrival: Arrival) -> bool:
    stored = await tx.get(Arrival, arrival.id)
    tx.put(stored.but(handled=True))
    return not stored.handled
