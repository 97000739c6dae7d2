"""The inbox's loop. For each arrival it looks up the people and files, and has it carried out."""

import asyncio
from itertools import count

import structlog
from slack_sdk.web.async_client import AsyncWebClient

from bot.actions import clicks
from bot.actions.submissions import submit
from bot.inbox.arrivals import Arrival, mark_handled, move_to_its_thread
from bot.inbox.attached import Attached
from bot.inbox.attachments import Attachments
from bot.inbox.exact_commands import exact_command
from bot.inbox.messages import Messages
from bot.inbox.thread_context import with_its_thread
from bot.sending.slack_api import error_name, retry_after
from bot.slack.buttons import Press
from bot.slack.people import People
from bot.slack.text import as_typed, mentioned_users
from copydesk.access.members import Member, require_teammate
from copydesk.backoff import backoff
from copydesk.conversations.history import Said
from copydesk.conversations.places import is_in_a_dm
from copydesk.errors import Refused
from copydesk.keyed_tasks import KeyedTasks
from copydesk.outbox.views import Notice, tell
from copydesk.posts.post import Post
from copydesk.posts.saving import save_post
from copydesk.store import Store, Transaction
from copydesk.store.fence import LeaseLost
from scheduler.pauses.pending_brakes import PendingBrake

ATTEMPTS = 8
NAMES_LOOKED_UP = 10
_TRIES_BEFORE_TELLING = 3
_GAVE_UP = "I could not handle that, and nothing was changed. Please try again."
_WAITS = (
    "Slack is not answering my check of who you are. I will keep trying, and meanwhile nothing "
    "goes out that your request could stop."
)

log = structlog.get_logger()


class Reception:
    def __init__(
        self,
        store: Store,
        client: AsyncWebClient,
        people: People,
        messages: Messages,
        attachments: Attachments,
        bot_user_id: str,
        retry_seconds: float,
    ) -> None:
        self._store = store
        self._client = client
        self._people = people
        self._messages = messages
        self._attachments = attachments
        self._bot_user_id = bot_user_id
        self._retry_seconds = retry_seconds

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            lanes = KeyedTasks(group, self._handle_lane)
            async for arrivals in self._store.queue(Arrival, "open", every=2):
                for arrival in arrivals:
                    lanes.start(arrival.lane)

    async def _handle_lane(self, lane: str) -> None:
        for arrival in await self._store.scan(Arrival, f"open:{lane}"):
            if words := await self._handle_with_retries(arrival):
                await self._store.run(_refuse, arrival, words)

    async def _handle_with_retries(self, arrival: Arrival) -> str | None:
        """Handles an arrival, with retries. Returns what to tell its author if that failed."""
        for attempt in range(ATTEMPTS):
            try:
                if arrival.needs_a_thread:
                    await move_to_its_thread(self._store, arrival)
                else:
                    await self._receive(arrival, is_last_try=attempt == ATTEMPTS - 1)
                return None
            except Refused as refusal:
                return str(refusal)
            except LeaseLost:
                raise
            except LookupError:
                log.exception("unknown subject", arrival=arrival.id)
                return "I have no record of that. It may belong to an earlier installation."
            except Exception as error:
                log.exception("could not handle an arrival", arrival=arrival.id)
                await self._back_off(error, attempt)
        return _GAVE_UP

    async def _back_off(self, error: Exception, attempt: int) -> None:
        wait = backoff(attempt, first=self._retry_seconds, longest=32 * self._retry_seconds)
        await asyncio.sleep(retry_after(error) or wait)

    async def _receive(self, arrival: Arrival, *, is_last_try: bool) -> None:
        is_a_brake = arrival.is_a_brake or bool(
            arrival.press and await self._store.find(PendingBrake, arrival.id)
        )
        by, *named = await self._people_in(arrival, is_a_brake=is_a_brake)
        if by.standing == "outsider" and not arrival.press:
            require_teammate(by, owner="")
        try:
            attached = await self._attachments.read(() if arrival.is_a_brake else arrival.files)
        except Exception:
            if not is_last_try:
                raise
            attached = Attached(failures=["Slack would not give me your files. Send them again."])
        if not arrival.press:
            await self._messages.handle(
                arrival, await self._said(arrival, by, named, attached), attached
            )
            return
        run = self._store.run_now if is_a_brake else self._store.run
        try:
            await run(_handle, arrival, arrival.press, by, attached)
        except Refused as refusal:
            # A file that could not be read is often the real cause.
            failures = [*attached.failures, *attached.unread.values()]
            unsaid = [failure for failure in failures if failure not in str(refusal)]
            raise Refused(" ".join([*unsaid, str(refusal)])) from None

    async def _people_in(self, arrival: Arrival, *, is_a_brake: bool) -> list[Member]:
        """Its author, then those it mentions. A brake never gives up, or its posts would go out."""
        named = mentioned_users(arrival.text)[:NAMES_LOOKED_UP]
        others = [user for user in named if user != self._bot_user_id]
        for attempt in count() if is_a_brake else range(ATTEMPTS):
            try:
                by = await self._people.get(arrival.user)
                return [by, *[await self._people.named(user) for user in others]]
            except Refused:
                raise
            except Exception as error:
                reason = error_name(error) or repr(error)
                log.warning("could not look a member up", arrival=arrival.id, reason=reason)
                if is_a_brake and attempt == _TRIES_BEFORE_TELLING:
                    await self._store.run(_say_it_waits, arrival)
                await self._back_off(error, attempt)
        raise Refused(_GAVE_UP)

    async def _said(
        self, arrival: Arrival, by: Member, named: list[Member], attached: Attached
    ) -> Said:
        names = {self._bot_user_id: "Copydesk"} | {person.id: person.name for person in named}
        is_direct = is_in_a_dm(arrival.thread)
        context = ""
        if not exact_command(arrival.text):
            arrival, context = await with_its_thread(self._client, arrival, self._bot_user_id)
        return Said(
            by=by,
            at=arrival.at,
            text=as_typed(arrival.text, self._bot_user_id, names, is_direct=is_direct),
            named=named,
            context=context,
            quoted=arrival.quoted,
            documents=attached.documents,
            pictures=attached.pictures,
        )


async def _handle(
    tx: Transaction, arrival: Arrival, press: Press, by: Member, attached: Attached
) -> None:
    if not await mark_handled(tx, arrival):
        return
    if arrival.values:
        await submit(tx, arrival, press, attached, by)
    elif remarks := await clicks.click(tx, arrival.id, press, arrival.thread, by, arrival.at):
        await tell(
            tx, arrival.thread, Notice(id=arrival.id, text=" ".join(remarks), only_for=by.id)
        )


async def _refuse(tx: Transaction, arrival: Arrival, words: str) -> None:
    if not await mark_handled(tx, arrival):
        return
    only_for = arrival.user if arrival.press else None
    await tell(tx, arrival.thread, Notice(id=arrival.id, text=words, only_for=only_for))
    # A card can go stale just by time passing, so show it afresh.
    if arrival.press and (post := await tx.find(Post, arrival.press.subject)):
        await save_post(tx, post)


async def _say_it_waits(tx: Transaction, arrival: Arrival) -> None:
    notice = Notice(id=f"{arrival.id}:waits", text=_WAITS, only_for=arrival.user)
    if not await tx.find(Notice, notice.id):
        await tell(tx, arrival.thread, notice)
