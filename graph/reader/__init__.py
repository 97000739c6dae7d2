"""The reader: a model says which typed requests a message holds. It changes nothing."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from functools import partial

from copydesk.conversations.history import Said, conversation_in
from copydesk.requests import (
    Attach,
    PostExactly,
    Reading,
    RecordResults,
    RepeatPost,
    Request,
    Teach,
)
from copydesk.settings import CoreSettings
from copydesk.store import Store
from copydesk.text.passages import Passage
from graph.model.client import Call, Model
from graph.model.failures import ModelFailure, UnusableReply
from graph.prompts import prompt
from graph.reader.kinds import Reply, offered, reply_for
from graph.reader.situation import as_lines, as_short_lines, situation_in
from graph.reader.small import SmallReader

_MAX_TOKENS = 1500


class MessageReader:
    def __init__(self, store: Store, model: Model, settings: CoreSettings) -> None:
        self._store = store
        self._model = model
        self._settings = settings
        self._slots = asyncio.Semaphore(settings.copydesk_model_concurrency)
        self._in_line: set[asyncio.Timeout] = set()

    async def read(
        self,
        thread: str,
        said: Said,
        *,
        tables: Sequence[str] = (),
        in_main_box: bool = False,
        on_spent: Callable[[int], None] | None = None,
    ) -> Reading:
        """`tables` names the attached files that look like calendars of posts."""
        seconds = self._settings.copydesk_reader_timeout
        try:
            async with asyncio.timeout(seconds) as limit, self._slot(limit):
                return await self._read(thread, said, tables, in_main_box, on_spent)
        except TimeoutError:
            raise ModelFailure(f"The model did not answer within {seconds:g} seconds.") from None

    @asynccontextmanager
    async def _slot(self, limit: asyncio.Timeout) -> AsyncIterator[None]:
        """Each answer starts the clock again for those in line. A stuck model gives none."""
        self._in_line.add(limit)
        try:
            await self._slots.acquire()
        finally:
            self._in_line.remove(limit)
        try:
            yield
            deadline = asyncio.get_running_loop().time() + self._settings.copydesk_reader_timeout
            for waiting in self._in_line:
                if not waiting.expired():
                    waiting.reschedule(deadline)
        finally:
            self._slots.release()

    async def _read(
        self,
        thread: str,
        said: Said,
        tables: Sequence[str],
        in_main_box: bool,
        on_spent: Callable[[int], None] | None,
    ) -> Reading:
        talk = await conversation_in(self._store, thread, said.at)
        situation = await situation_in(self._store, thread, said.by)
        call = partial(Call, thread, on_spent=on_spent)
        check = partial(_check, talk.own_words(said.text))
        if self._settings.has_a_small_model:
            lines = as_short_lines(situation, talk, said, tables)
            small = SmallReader(self._model, call, situation, lines, check)
            return Reading(requests=await small.read())

        def check_all(reply: Reply) -> None:
            if not reply.requests:
                raise UnusableReply("had no request. For none, give `nothing`")
            for request in reply.requests:
                check(request)

        asked = prompt("reader", **as_lines(situation, talk, said, tables, in_main_box))
        kinds = offered(situation, said, has_tables=bool(tables))
        contract = reply_for(kinds, in_main_box=in_main_box)
        reply = await self._model.ask(call(asked, _MAX_TOKENS), contract, check_all)
        requests = list(dict.fromkeys(reply.requests))
        return Reading(
            requests=requests, continues_thread=getattr(reply, "continues_thread", False)
        )


def _check(own_words: Sequence[str], request: Request) -> None:
    for passage in _passages(request):
        if passage.cut(own_words) is None:
            raise UnusableReply("quoted words that are not in the author's message")


def _passages(request: Request) -> list[Passage]:
    match request:
        case PostExactly(words=words) | RecordResults(results=words):
            return [words]
        case (
            Attach(alt_text=Passage() as words)
            | Teach(words=Passage() as words)
            | RepeatPost(words=Passage() as words)
        ):
            return [words]
    return []
