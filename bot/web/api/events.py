"""A thread's changes as server-sent events. An event's id is its view's place in the thread."""

import asyncio
from collections.abc import AsyncIterator
from time import monotonic

import structlog
from aiohttp import web

from bot.inbox.arrivals import Opening
from bot.inbox.messages import READING
from bot.web.api import shapes
from bot.web.api.calls import LAST_EVENT, Call, header
from copydesk.campaigns.plans import Plan
from copydesk.campaigns.steps import plan_steps
from copydesk.outbox.views import ChangeCount, LiveText, Notice, View
from copydesk.posts.post import Post
from copydesk.store import Store

CONTENT_TYPE = "text/event-stream"
HEARTBEAT_SECONDS = 15
# How soon another process's change is noticed.
POLL_SECONDS = 0.5

log = structlog.get_logger()


async def follow_campaign(call: Call) -> web.StreamResponse:
    """Follow a campaign. Each event holds a card as it is now, and is named after its schema."""
    campaign, seen = await call.campaign(), int(header(call.request, LAST_EVENT) or 0)
    response = web.StreamResponse(
        # The last stops nginx from holding events back.
        headers={
            "Content-Type": CONTENT_TYPE,
            "Cache-Control": "no-store",
            "X-Accel-Buffering": "no",
        }
    )
    await response.prepare(call.request)

    async def send() -> None:
        beat_at = 0.0
        try:
            async for event in _events(call, campaign, seen):
                if call.request.transport is None:
                    return
                if event or monotonic() >= beat_at:
                    await response.write((event or ": heartbeat\n\n").encode())
                    beat_at = monotonic() + HEARTBEAT_SECONDS
        except ConnectionError:
            pass
        except Exception:
            # It is too late for an error status. The client resumes from its last id.
            log.exception("an event stream broke off")

    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(send()), group.create_task(call.closing.wait())]
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in tasks:
            task.cancel()
    return response


async def _events(call: Call, campaign: Opening, seen: int) -> AsyncIterator[str]:
    """Yields an empty string after each look, and ends once the member may no longer see it."""
    store = call.store
    async for _ in store.changes(ChangeCount, every=POLL_SECONDS):
        thread = campaign.thread or (campaign := await store.get(Opening, campaign.id)).thread
        if not await call.may_see(campaign):
            return
        count = await store.find(ChangeCount, thread)
        if count and count.number != seen:
            # An id from the future was given out before a backup was restored.
            since = seen + 1 if seen < count.number else 0
            for view in await store.scan(View, f"thread:{thread}", since=since):
                # One that changed after the count was read comes with the next look.
                if view.change <= count.number and (shape := await _shape_of(store, view)):
                    name, data = type(shape).__name__.lower(), shape.model_dump_json()
                    yield f"id: {view.change}\nevent: {name}\ndata: {data}\n\n"
            seen = count.number
        yield ""


async def _shape_of(store: Store, view: View) -> shapes.Event | None:
    match view.shows:
        case "plan":
            return shapes.Plan.model_validate(await store.get(Plan, view.subject))
        case "post":
            return shapes.Post.model_validate(await store.get(Post, view.subject))
        case "run":
            plan, texts = await store.get(Plan, view.subject), await _live_texts(store, view)
            steps = [
                shapes.Step(
                    role=step.task.role,
                    goal=step.task.goal,
                    state=step.state,
                    live_text=texts.get(step.id, "") if step.state == "running" else "",
                    findings=step.findings,
                    error=step.error,
                )
                for step in await plan_steps(store, plan.id)
            ]
            return shapes.Progress(
                card=view.id, version=plan.version, state=plan.state, steps=steps
            )
        case "notice":
            notice = await store.get(Notice, view.subject)
            # A program would take the placeholder for the reply.
            if notice.only_for or notice.text == READING:
                return None
            texts = await _live_texts(store, view) if notice.shows_live_text else {}
            return shapes.Message(
                card=view.id,
                text=notice.text,
                live_text="\n".join(texts.values()),
                choices=[choice.label for choice in notice.choices if choice.verb == "answer"],
            )
    return shapes.Card(card=view.id, shows=view.shows)


async def _live_texts(store: Store, view: View) -> dict[str, str]:
    live = await store.find(LiveText, view.id)
    return live.texts if live else {}
