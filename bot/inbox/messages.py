"""Takes a message from its words to its effect: as an exact command, or through the reader."""

from collections.abc import Sequence
from datetime import time

from bot.actions.apply import apply_message
from bot.actions.asked import PAUSE_EVERYTHING, Asked
from bot.actions.new_series import best_hour_for
from bot.actions.talk import HELP
from bot.inbox.arrivals import Arrival, mark_handled
from bot.inbox.attached import Attached
from bot.inbox.calendar_files import CalendarFiles, add_pasted_table
from bot.inbox.dm_follow_ups import continued, follows_on, thread_followed
from bot.inbox.exact_commands import Command, exact_command, says_more_than_a_pause
from bot.slack.channels import Channels
from copydesk import requests
from copydesk.access.rate_limit import count_reading
from copydesk.access.visibility import require_in_reach
from copydesk.brands.belonging import acting_in
from copydesk.campaigns.campaign import Turn, charge_tokens, require_brief_fits
from copydesk.conversations.history import Said
from copydesk.errors import Refused
from copydesk.outbox.views import Choice, Notice, View, tell
from copydesk.requests import Reading, Request
from copydesk.store import Store, Transaction
from copydesk.telemetry.tracing import Tracer
from graph.model.failures import ModelFailure
from graph.reader import MessageReader
from scheduler.files.dropped import Import
from scheduler.pauses import pausing, pending_brakes

READING = "Reading…"
_WRITE_ONE = Choice(label="Write one post myself", verb="write_one")
_ONLY_PAUSED = "I did only the pause. If you asked for more than that, send it as a new message."


class Messages:
    def __init__(
        self,
        store: Store,
        reader: MessageReader,
        calendars: CalendarFiles,
        channels: Channels,
        tracer: Tracer,
        per_hour: int,
    ) -> None:
        self._store = store
        self._reader = reader
        self._calendars = calendars
        self._channels = channels
        self._tracer = tracer
        self._per_hour = per_hour

    async def handle(self, arrival: Arrival, said: Said, attached: Attached) -> None:
        self._channels.look_soon(arrival.thread)
        arrival = arrival.but(follows=await thread_followed(self._store, arrival))
        said = said.but(by=await acting_in(self._store, arrival.thread, said.by))
        if not arrival.is_a_brake:
            await require_in_reach(self._store, arrival.thread, said.by)
        if command := exact_command(arrival.text):
            run = self._store.run_now if arrival.is_a_brake else self._store.run
            await run(_apply_command, arrival, said, command)
            return
        require_brief_fits(said.text)
        await add_pasted_table(attached, arrival, said)
        try:
            reading = await self._reading(arrival, said, attached)
        except (ModelFailure, Refused) as failure:
            await self._store.run(_say_reading_failed, arrival, str(failure))
            return
        calendars, failures = await self._calendars.read(arrival.thread, said, reading, attached)
        wanted = _still_wanted(reading, said, calendars, failures)
        if any(isinstance(request, requests.Teach | requests.Forget) for request in wanted):
            # Which kit is meant depends on whether Slack says that the channel is private.
            await self._channels.look(arrival.thread)
        is_a_brake = any(isinstance(request, requests.Pause | requests.Hold) for request in wanted)
        run = self._store.run_now if is_a_brake else self._store.run
        hour = None if is_a_brake else await best_hour_for(self._store, arrival.thread, wanted)
        await run(_apply, arrival, said, reading.but(requests=wanted), calendars, failures, hour)

    async def _reading(self, arrival: Arrival, said: Said, attached: Attached) -> Reading:
        if not said.text:
            return Reading(requests=_for_no_words(arrival, said, attached))
        if stored := await self._store.run_now(_begin, arrival, said, self._per_hour):
            return stored
        thread = arrival.follows or arrival.thread
        turn = Turn(id=arrival.id, thread=thread, by=said.by, at=said.at, kind="message")
        spent: list[int] = []
        try:
            async with self._tracer.recording(turn.but(text=said.text, attempt=arrival.attempt)):
                reading = await self._reader.read(
                    thread,
                    said,
                    tables=list(attached.tables),
                    in_main_box=bool(arrival.follows),
                    on_spent=spent.append,
                )
        except ModelFailure:
            if spent:
                await self._store.run(charge_tokens, arrival.thread, sum(spent))
            raise
        await self._store.run_now(_keep, arrival, reading, sum(spent))
        return reading


def _for_no_words(arrival: Arrival, said: Said, attached: Attached) -> list[Request]:
    """What a message with no text asks for, judging by its files."""
    if attached.tables:
        return [requests.ImportCalendar()]
    if said.documents:
        return [requests.Teach(from_files=True)]
    if said.pictures or said.quoted:
        could_attach = bool(said.pictures) and arrival.id != arrival.thread
        choices = ["Write one post from this", *["Put it on a post here"] * could_attach]
        return [requests.Unclear(question="What should I do with this?", choices=choices)]
    return [] if attached.failures or attached.unread else [requests.Nothing(talk="greeting")]


def _still_wanted(
    reading: Reading, said: Said, calendars: Sequence[Import], failures: Sequence[str]
) -> list[Request]:
    """The requests, without those that needed a file that could not be read."""
    wanted = list(reading.requests)
    if failures and not calendars:
        wanted = [r for r in wanted if not isinstance(r, requests.ImportCalendar)]
    if failures and not (said.documents or said.quoted):
        wanted = [r for r in wanted if not (isinstance(r, requests.Teach) and _needs_files(r))]
    return wanted


def _needs_files(request: requests.Teach) -> bool:
    return request.from_files and not (request.words or request.from_links)


async def _begin(tx: Transaction, arrival: Arrival, said: Said, per_hour: int) -> Reading | None:
    """Shows "Reading…" and counts the message. Returns its reading if an earlier try stored one."""
    if not said.by.is_full:
        await pending_brakes.note_a_guest(tx, arrival.id)
    reply = await tx.find(Notice, arrival.id)
    if not (reply and reply.text == READING):
        await count_reading(tx, said.by, per_hour)
        await tell(tx, arrival.thread, Notice(id=arrival.id, text=READING))
    return (await tx.get(Arrival, arrival.id)).reading


async def _keep(tx: Transaction, arrival: Arrival, reading: Reading, tokens: int) -> None:
    if not (stored := await tx.get(Arrival, arrival.id)).handled:
        tx.put(stored.but(reading=reading, tokens=tokens))


async def _apply(
    tx: Transaction,
    arrival: Arrival,
    said: Said,
    reading: Reading,
    calendars: Sequence[Import],
    failures: Sequence[str],
    best_hour: time | None,
) -> None:
    if not await mark_handled(tx, arrival):
        return
    if failures:
        await tell(tx, arrival.thread, Notice(id=f"{arrival.id}:files", text="\n".join(failures)))
    asked = Asked(
        tx,
        arrival.id,
        arrival.thread,
        said,
        calendars=calendars,
        best_hour=best_hour,
        attempt=arrival.attempt,
    )
    if reading.requests:
        asked = await continued(asked, arrival) if follows_on(reading) else asked
        await apply_message(asked, reading.requests)
    if tokens := (await tx.get(Arrival, arrival.id)).tokens:
        await charge_tokens(tx, asked.thread, tokens)
    reply, view = await tx.find(Notice, arrival.id), await tx.find(View, arrival.id)
    if reply and reply.text == READING and view and view.shows == "notice":
        # The answer is a message of its own.
        await tell(tx, arrival.thread, reply.but(text=""))


async def _apply_command(tx: Transaction, arrival: Arrival, said: Said, command: Command) -> None:
    if not await mark_handled(tx, arrival):
        return
    asked = Asked(tx, arrival.id, arrival.thread, said, is_exact=True, arrival=arrival.id)
    if command == "help":
        await asked.say(HELP)
    elif command == "resume":
        await asked.say(await pausing.resume(tx, said.by, said.at, place=arrival.thread))
    else:
        is_about_a_thread = isinstance(command, requests.Undo | requests.StopWriting)
        await apply_message(
            await continued(asked, arrival) if is_about_a_thread else asked, [command]
        )
        if says_more_than_a_pause(arrival.text):
            await tell(tx, arrival.thread, Notice(id=f"{arrival.id}:rest", text=_ONLY_PAUSED))


async def _say_reading_failed(tx: Transaction, arrival: Arrival, why: str) -> None:
    if await mark_handled(tx, arrival, may_come_again=True):
        notice = Notice(
            id=arrival.id,
            text=f"I could not read your message, so nothing has changed. {why}",
            failed_attempt=arrival.attempt,
            choices=[PAUSE_EVERYTHING, _WRITE_ONE],
        )
        await tell(tx, arrival.thread, notice)
