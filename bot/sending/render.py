"""Loads what a view shows, as it is now."""

from bot.views.blocks import Message, pages
from bot.views.calendar import calendar_card
from bot.views.notice import notice_message
from bot.views.plan import plan_card
from bot.views.post import post_card, reminder_message
from bot.views.run import run_message, stall_card
from copydesk.calendar import Reminder, plan_posts
from copydesk.outbox import LiveText, Notice, View
from copydesk.plans import Plan
from copydesk.posts import Post
from copydesk.steps import Stall, plan_steps
from copydesk.store import Store


async def render(store: Store, view: View) -> list[Message]:
    message = await _message(store, view)
    return pages(message) if message else []


async def _message(store: Store, view: View) -> Message | None:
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
            return post_card(await store.get(Post, view.subject), store.clock())
        case "calendar":
            return calendar_card(await plan_posts(store, view.thread, view.subject), store.clock())
        case "reminder":
            reminder = await store.get(Reminder, view.subject)
            if reminder.outcome and not view.pages:
                return None  # It was overtaken while it waited to be sent.
            return reminder_message(reminder, await store.get(Post, reminder.post), store.clock())


async def _live_texts(store: Store, view: View) -> dict[str, str]:
    live = await store.find(LiveText, view.id)
    return live.texts if live else {}
