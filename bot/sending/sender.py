"""The one place that posts and updates Slack messages.

It draws a view only when Slack's rate limits allow a call, and marks as sent only the revision that
it drew. A new message is recorded before it is tried, and looked for before it is tried again.
"""

import asyncio
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, nullcontext, suppress
from datetime import timedelta

import structlog

from bot.sending.budget import Budget, Pace
from bot.sending.calls import Method, digest_of, next_call, rank
from bot.sending.card_pictures import CardPictures
from bot.sending.links import Links
from bot.sending.recipients import direct_recipient
from bot.sending.refusals import UNSHOWABLE, is_permanent, redirect_or_retry_later, retry_refused
from bot.sending.render import Renderer
from bot.sending.slack_api import SlackApi, error_name, retry_after
from bot.sending.uploads import Uploads
from bot.slack.people import People
from bot.views.blocks import Message, leading_to, section
from copydesk.backoff import backoff
from copydesk.conversations.places import channel_of, is_thread
from copydesk.keyed_tasks import KeyedTasks
from copydesk.outbox.views import Page, View, refresh
from copydesk.posts.post import Picture
from copydesk.posts.saving import Reminder
from copydesk.store import Store, Transaction
from copydesk.store.fence import LeaseLost
from copydesk.telemetry.metrics import REMINDERS
from scheduler.delivery import may_remind

MAX_RETRY_SECONDS = 300
_OUT_OF_REACH = ("message_not_found", "cant_update_message", "edit_window_closed")
_TRIES_WITH_PICTURES = 3
_UNANSWERED = "?"
_APOLOGY = "Slack refused to show this message. Ask your admin to look in the log."

log = structlog.get_logger()


class Sender:
    def __init__(
        self,
        store: Store,
        slack: SlackApi,
        uploads: Uploads,
        people: People,
        pace: Pace,
        workspace_url: str,
    ) -> None:
        self._store = store
        self._slack = slack
        self._uploads = uploads
        self._people = people
        self._card_pictures = CardPictures(store, uploads, pace)
        self._pace = pace
        self._workspace_url = workspace_url
        self._budgets: dict[str, Budget] = {}
        self._posting: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._unrecorded: set[str] = set()
        # How often Slack has refused the blocks of a view at a revision.
        self._refusals: Counter[tuple[str, int]] = Counter()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            tasks = KeyedTasks(group, self._send)
            group.create_task(self._keep_tidying(tasks))
            group.create_task(self._card_pictures.keep_trying())
            async for views in self._store.queue(View, "changed", every=self._pace.sweep_seconds):
                for view in views:
                    tasks.start(view.id)

    async def _keep_tidying(self, tasks: KeyedTasks) -> None:
        while True:
            now = self._store.clock().timestamp()
            for view in await self._store.scan(View, "untidy", up_to=now):
                tasks.start(view.id)
            await self._store.run_now(retry_refused)
            await asyncio.sleep(self._pace.sweep_seconds)

    async def recheck_unconfirmed_sends(self) -> None:
        """After losing the lease: our last calls may have arrived since the new leader looked."""

        async def mark(tx: Transaction) -> None:
            for view_id in self._unrecorded:
                tidy_at = tx.now + timedelta(seconds=self._pace.settle_seconds)
                tx.put((await tx.get(View, view_id)).but(tidy_at=tidy_at))

        await self._store.run(mark)
        self._unrecorded.clear()

    async def _send(self, view_id: str) -> None:
        failures = 0
        while True:
            view = await self._store.get(View, view_id)
            try:
                if view.is_changed:
                    await self._step(view)
                elif view.tidy_at and view.tidy_at <= self._store.clock():
                    await self._tidy(view)
                else:
                    return
                failures = 0
            except LeaseLost:
                raise
            except Exception as error:
                reason = error_name(error) or repr(error)
                if is_permanent(error):
                    log.warning("Slack refused a message for good", view=view_id, reason=reason)
                    recipient = await direct_recipient(self._store, self._people, view)
                    await self._store.run_now(_give_up_on_its_place, view, recipient)
                    continue
                log.warning("sending failed; will retry", view=view_id, reason=reason)
                if not retry_after(error):
                    first = self._pace.retry_seconds
                    await asyncio.sleep(backoff(failures, first=first, longest=MAX_RETRY_SECONDS))
                    failures += 1

    async def _tidy(self, view: View) -> None:
        """Delete the view's doubles, and show it afresh in case a late update undid a newer one."""
        file = next((message.file for message in await self._render(view)), None)
        async with self._within_rate_limit("find", view):
            found = list(await self._slack.find(view.thread, view.id, file and file[0]))
        for ts in found[1:] if file else set(found) - {page.ts for page in view.pages}:
            async with self._within_rate_limit("delete", view):
                await self._store.require_lease()
                await self._slack.delete(view.thread, ts)

        async def done(tx: Transaction) -> None:
            now = await tx.get(View, view.id)
            pages = [page if file else page.but(digest="") for page in now.pages]
            tidy_at = None if now.tidy_at == view.tidy_at else now.tidy_at
            tx.put(now.but(tidy_at=tidy_at, pages=pages))
            if pages:
                await refresh(tx, view.id)

        await self._store.run(done)

    @asynccontextmanager
    async def _within_rate_limit(self, method: Method, view: View) -> AsyncIterator[None]:
        """Waits for Slack's rate limit, and makes others wait if the call is throttled."""
        budget = self._budget(method, view)
        # Work under way would use every update, and the answer to a person would wait for one.
        is_progress = view.only_live_text or view.shows == "run"
        await budget.take(rank(view), can_wait=method == "update" and is_progress)
        try:
            yield
        except Exception as error:
            if wait := retry_after(error):
                budget.pause(wait)
            raise

    async def _step(self, view: View) -> None:
        """Make the one call that this view needs next."""
        # A new message queues before it is rendered, so that messages keep their order.
        is_new = not (view.pages or view.posting_since or view.shows == "notice")
        method = "post" if is_new else next_call(view, await self._render(view))[0]
        if method is None:
            await self._record(view, sent_revision=view.revision)
            return
        if method == "post" and not await self._store.run_now(_may_post, view):
            await asyncio.sleep(self._pace.retry_seconds)
            return
        if method == "find":
            await asyncio.sleep(self._pace.settle_seconds)
        in_order = self._posting[channel_of(view.thread)] if method == "post" else None
        async with self._within_rate_limit(method, view), in_order or nullcontext():
            await self._call(view.id, method)
        if method == "update" and view.only_live_text:
            await self._rest_after_live_text(view.id)

    async def _call(self, view_id: str, waited_for: Method) -> None:
        """Draws the view afresh, and makes its next call if that is the one that was waited for."""
        view = await self._store.get(View, view_id)
        messages = await self._render(view)
        method, page = next_call(view, messages)
        if method is None:
            await self._record(view, sent_revision=view.revision)
        elif method == waited_for:
            try:
                self._unrecorded.add(view_id)
                async with self._card_pictures.showing(view, messages, page):
                    await self._make(method, view, messages, page)
                self._unrecorded.discard(view_id)
            except Exception as error:
                if not await self._recover(error, method, view, page):
                    raise

    async def _make(self, method: Method, view: View, messages: list[Message], page: int) -> None:
        pages, key = list(view.pages), f"{view.id}#{page}"
        if method == "ephemeral":
            # It cannot be looked for, so it is counted as sent first: lost rather than doubled.
            await self._record(view, sent_revision=view.revision)
            await self._slack.post_ephemeral(view.thread, messages[0].only_for or "", messages[0])
            return
        if method == "find":
            file = messages[0].file if messages else None
            found = await self._slack.find(view.thread, view.id, file and file[0])
            if ts := next((ts for ts, its_key in found.items() if its_key == key), None):
                pages.append(Page(ts=ts, digest=digest_of(messages[0]) if file else ""))
            if len(found) != len(pages) or not ts:
                await self._expect_a_late_call(view)
        elif method == "post":
            if not await self._store.run_now(_intend_to_post, view):
                return
            ts = await self._slack.post(view.thread, key, messages[page])
            REMINDERS.inc(view.shows == "reminder" and page == 0)
            pages.append(Page(ts=ts, digest=digest_of(messages[page])))
        elif method == "update":
            if pages[page].digest == _UNANSWERED:
                await self._expect_a_late_call(view)
            # Until the answer comes, Slack may hold either version.
            pages[page] = pages[page].but(digest=_UNANSWERED)
            await self._record(view, pages=pages)
            await self._slack.update(view.thread, pages[page].ts, messages[page])
            pages[page] = pages[page].but(digest=digest_of(messages[page]))
        else:
            await self._store.require_lease()
            await self._slack.delete(view.thread, pages.pop().ts)
        is_current = [p.digest for p in pages] == [digest_of(m) for m in messages]
        sent = view.revision if is_current and method != "find" else view.sent_revision
        await self._record(view, pages=pages, posting_since=None, sent_revision=sent, refusals=0)

    async def _expect_a_late_call(self, view: View) -> None:
        late = timedelta(seconds=self._pace.lands_late_seconds)
        await self._record(view, tidy_at=self._store.clock() + late)

    async def _recover(self, error: Exception, method: Method, view: View, page: int) -> bool:
        """Record what a refusal proves. True when the next step can follow without a wait."""
        name = error_name(error)
        if name and method in ("post", "update"):
            await self._record(view, posting_since=None, pages=view.pages)
        if (retry_after(error) or is_permanent(error)) and method == "ephemeral":
            await self._record(view, sent_revision=view.sent_revision)
        if name in _OUT_OF_REACH:
            # It is posted again, or its buttons would be gone or stale for good.
            await self._record(view, pages=view.pages[:page] + view.pages[page + 1 :])
            return True
        if name in UNSHOWABLE:
            log.error("Slack refused a view", view=view.id, reason=str(error))
            self._refusals[view.id, view.revision] += 1
        return False

    async def _render(self, view: View) -> list[Message]:
        """Slack refuses a picture that it is still processing, so we try again first."""
        refusals = self._refusals[view.id, view.revision]
        if refusals > _TRIES_WITH_PICTURES:
            return [Message(_APOLOGY, [section(_APOLOGY)])]

        async def picture_ids(pictures: Sequence[Picture]) -> dict[str, str]:
            return await self._uploads.slack_ids(
                pictures if refusals < _TRIES_WITH_PICTURES else ()
            )

        messages = await Renderer(self._store, self._workspace_url, picture_ids).pages(view)
        if messages and messages[0].in_channel_too and is_thread(view.thread):
            link = await Links(self._store, self._workspace_url).to_view(view.id)
            messages[0] = leading_to(messages[0], link)
        return messages

    async def _rest_after_live_text(self, view_id: str) -> None:
        """Leave room in the budget for clicks, but wake for anything other than live text."""
        with suppress(TimeoutError):
            async with asyncio.timeout(self._pace.live_text_seconds):
                async for _ in self._store.changes(View, every=1):
                    if not (await self._store.get(View, view_id)).only_live_text:
                        return

    def _budget(self, method: Method, view: View) -> Budget:
        if method == "post":
            key, rate = channel_of(view.thread), self._pace.posts_per_channel
        else:
            key, rate = method, self._pace.tier_4 if method == "ephemeral" else self._pace.tier_3
        return self._budgets.setdefault(key, Budget(rate))

    async def _record(self, view: View, **changes: object) -> None:
        """Stores these changes to the view's record."""

        async def change(tx: Transaction) -> None:
            tx.put((await tx.get(View, view.id)).but(**changes))

        await self._store.run_now(change)


async def _give_up_on_its_place(tx: Transaction, tried: View, recipient: str) -> None:
    if tried.shows == "reminder" and tried.posting_since:
        tx.put((await tx.get(Reminder, tried.subject)).but(may_repeat=True))
    await redirect_or_retry_later(tx, tried, recipient)


async def _may_post(tx: Transaction, view: View) -> bool:
    return view.shows != "reminder" or await may_remind(tx, view.subject)


async def _intend_to_post(tx: Transaction, rendered: View) -> bool:
    """Records that a message is about to be posted. False for a reminder that has been stopped."""
    view = await tx.get(View, rendered.id)
    is_overtaken = view.shows == "reminder" and view.revision != rendered.revision
    if is_overtaken or not await _may_post(tx, view):
        return False
    tx.put(view.but(posting_since=tx.now))
    return True
