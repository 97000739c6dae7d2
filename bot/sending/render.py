"""Loads what a view shows, as it is now."""

from collections.abc import Awaitable, Callable, Sequence

from bot.views.blocks import Message, pages
from bot.views.calendar import calendar_card
from bot.views.kit import kit_card
from bot.views.notice import notice_message
from bot.views.pitches import pitches_card
from bot.views.plan import plan_card
from bot.views.post import post_card
from bot.views.reminder import reminder_message
from bot.views.run import run_message, stall_card
from copydesk.calendar import Reminder, plan_posts
from copydesk.kit.records import KitCard, entries_by_key
from copydesk.outbox import LiveText, Notice, View
from copydesk.plans import Plan
from copydesk.posts import Picture, Post
from copydesk.singles import Pitches
from copydesk.steps import Stall, plan_steps
from copydesk.store import Store

PictureIds = Callable[[Sequence[Picture]], Awaitable[dict[str, str]]]


async def render(store: Store, view: View, picture_ids: PictureIds) -> list[Message]:
    message = await _message(store, view, picture_ids)
    return pages(message) if message else []


async def _message(store: Store, view: View, picture_ids: PictureIds) -> Message | None:
    match view.shows:
        case "notice":
            notice = await store.get(Notice, view.subject)
            texts = await _live_texts(store, view) if notice.shows_live_text else {}
            return notice_message(notice, texts.values())
        case "plan":
            return plan_card(await store.get(Plan, view.subject))
        case "run":
            plan = await store.get(Plan, view.subject)
            return run_message(
                plan, await plan_steps(store, plan.id), await _live_texts(store, view)
            )
        case "stall":
            stall = await store.get(Stall, view.subject)
            return stall_card(stall, await store.get(Plan, stall.plan))
        case "post":
            post = await store.get(Post, view.subject)
            return post_card(post, store.clock(), await picture_ids(post.pictures))
        case "pitches":
            return pitches_card(await store.get(Pitches, view.subject))
        case "kit":
            return kit_card(
                await store.get(KitCard, view.subject), await entries_by_key(store, view.thread)
            )
        case "calendar":
            return calendar_card(await plan_posts(store, view.thread, view.subject), store.clock())
        case "reminder":
            reminder = await store.get(Reminder, view.subject)
            if reminder.outcome and not view.pages:
                return None  # It was overtaken while it waited to be sent.
            uploads = await picture_ids(reminder.approved.pictures)
            return reminder_message(
                reminder, await store.get(Post, reminder.post), store.clock(), uploads
            )


async def _live_texts(store: Store, view: View) -> dict[str, str]:
    live = await store.find(LiveText, view.id)
    return live.texts if live else {}
