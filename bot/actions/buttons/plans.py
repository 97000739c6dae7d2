"""The buttons of a plan, and of the work that it starts."""

from bot.actions.buttons.replies import say_as
from bot.inbox.arrivals import has_unread_messages
from bot.slack.buttons import Press
from bot.slack.verbs import Click, FormWanted, Submission, button, form
from bot.views import forms
from bot.views.blocks import Block
from copydesk.access.members import Member, require_teammate
from copydesk.campaigns import plan_lifecycle
from copydesk.campaigns.plans import Plan
from copydesk.errors import Refused
from copydesk.store import StoreReader


@button("approve_plan")
async def approve_plan(click: Click) -> None:
    await plan_lifecycle.decide(click.tx, click.press.subject, "approve", click.by)
    plan = await click.tx.get(Plan, click.press.subject)
    if await has_unread_messages(click.tx, plan.thread):
        # The work would begin first, and a change would then find no plan to change.
        raise Refused(
            "I am still reading a message that may change this plan. "
            "Approve once I have answered it."
        )


@button("cancel_plan")
async def cancel_plan(click: Click) -> None:
    await plan_lifecycle.decide(click.tx, click.press.subject, "cancel", click.by)


async def _change_plan_form(wanted: FormWanted) -> Block:
    plan = await _changeable_plan(wanted.store, wanted.press, wanted.by)
    return forms.change_plan_form(wanted.press, plan)


@form("change_plan", opens=_change_plan_form)
async def change_plan(sent: Submission) -> None:
    await _changeable_plan(sent.tx, sent.press, sent.by)
    await say_as(sent.tx, sent.id, sent.thread, sent.by, sent.required_words())


async def _changeable_plan(reader: StoreReader, press: Press, by: Member) -> Plan:
    plan = await reader.get(Plan, press.subject)
    require_teammate(by, plan.asker)
    plan_lifecycle.require_state(plan, "proposed")
    return plan


@button("stop", needs_its_brand=False)
async def stop(click: Click) -> None:
    await plan_lifecycle.stop(click.tx, click.press.subject, click.by)


@button("finish")
async def finish(click: Click) -> None:
    await plan_lifecycle.finish(click.tx, click.press.subject, click.by)


@button("retry_tasks")
async def retry_tasks(click: Click) -> None:
    await plan_lifecycle.recover(click.tx, click.press.subject, "retry", click.by)


@button("skip_tasks")
async def skip_tasks(click: Click) -> None:
    await plan_lifecycle.recover(click.tx, click.press.subject, "skip", click.by)


@button("cancel_tasks")
async def cancel_tasks(click: Click) -> None:
    await plan_lifecycle.recover(click.tx, click.press.subject, "cancel", click.by)
