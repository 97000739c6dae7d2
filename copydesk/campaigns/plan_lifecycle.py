"""A plan's changes of state: proposed, approved or cancelled, carried out, stopped, and ended."""

from datetime import date
from typing import Literal

from copydesk.access.members import Member, require_owner_or_approver, require_teammate
from copydesk.campaigns.campaign import Campaign, Turn, require_posts_fit, update_campaign
from copydesk.campaigns.plans import Outline, Plan, thread_plans, unstarted_plan
from copydesk.campaigns.steps import Stall, plan_steps, steps_for
from copydesk.errors import Refused
from copydesk.outbox.views import refresh, show
from copydesk.posts.saving import calendar_posts, calendar_view, thread_posts, wrap_up_if_over
from copydesk.store import Transaction

_NOW = {
    "proposed": "This plan is still waiting for approval.",
    "replaced": "This plan was replaced by a newer one. Use the card further down.",
    "cancelled": "This plan was already cancelled.",
    "approved": "This plan is already approved.",
    "running": "This plan is already approved, and the work is under way.",
    "stalled": "This plan is already approved, and is waiting for Retry, Skip or Cancel.",
    "stopped": "The work on this plan was already stopped.",
    "done": "This plan is already approved, and the work is finished.",
}


async def taken_numbers(tx: Transaction, thread: str) -> set[int]:
    """The post numbers that this thread has or is about to use."""
    taken = {post.number for post in await thread_posts(tx, thread)}
    for plan in await thread_plans(tx, thread):
        if plan.is_working or plan.state in ("proposed", "stalled", "stopped"):
            taken.update(plan.numbers)
    return taken


async def reserve_numbers(tx: Transaction, thread: str, count: int) -> int:
    """The first of `count` free numbers."""
    taken = await taken_numbers(tx, thread)
    kept = {post.number for post in await thread_posts(tx, thread) if post.state != "skipped"}
    for plan in await thread_plans(tx, thread):
        if plan.is_working or plan.state in ("proposed", "stalled"):
            kept.update(plan.numbers)
    require_posts_fit(len(kept) + count)
    return max(taken, default=0) + 1


async def propose(tx: Transaction, turn: Turn, brief: str, outline: Outline) -> None:
    """Make the turn's reply a plan card, in place of any plan that has not begun."""
    earlier = await thread_plans(tx, turn.thread)
    if any(plan.card == turn.id for plan in earlier):
        return
    if replaced := await unstarted_plan(tx, turn.thread):
        await _save(tx, replaced.but(state="replaced"))
    version, campaign = len(earlier) + 1, await tx.get(Campaign, turn.thread)
    plan = Plan(
        id=f"{turn.thread}:p{version}",
        thread=turn.thread,
        version=version,
        asker=replaced.asker if replaced else turn.by.id,
        card=turn.id,
        brief=brief,
        outline=outline,
        first_number=await reserve_numbers(tx, turn.thread, len(outline.posts)),
        launch_before=_launch_without(replaced, campaign) if replaced else campaign.launch,
    )
    title = campaign.title if plan.first_number > 1 else ""
    # Research alone says nothing about the launch.
    launch = outline.launch if outline.posts else plan.launch_before
    await update_campaign(tx, turn.thread, brief=brief, title=title or outline.title, launch=launch)
    await _save(tx, plan)


def _launch_without(plan: Plan, campaign: Campaign) -> date | None:
    """A plan that never begins takes its launch day with it. A move since then stands."""
    is_the_plans = plan.outline.posts and campaign.launch == plan.outline.launch
    return plan.launch_before if is_the_plans else campaign.launch


def require_state(plan: Plan, state: str) -> None:
    if plan.state != state:
        raise Refused(_NOW[plan.state])


async def decide(
    tx: Transaction, plan_id: str, choice: Literal["approve", "cancel"], by: Member
) -> None:
    plan = await tx.get(Plan, plan_id)
    require_owner_or_approver(by, plan.asker)
    require_state(plan, "proposed")
    if choice == "approve":
        await _save(tx, plan.but(state="approved", approved_by=by.id))
    else:
        await _save(tx, plan.but(state="cancelled", ended_by=by.id))
        if await thread_posts(tx, plan.thread):
            launch = _launch_without(plan, await tx.get(Campaign, plan.thread))
            await update_campaign(tx, plan.thread, launch=launch)
        else:
            await update_campaign(tx, plan.thread, brief="", title="", launch=None)
    _wake_graph(tx, plan, by)


async def start(tx: Transaction, plan_id: str) -> Plan:
    plan = await tx.get(Plan, plan_id)
    if plan.state == "approved":
        tokens = (await tx.get(Campaign, plan.thread)).tokens - plan.tokens_used
        plan = plan.but(state="running", started_at=tx.now, ended_at=None, tokens_at_start=tokens)
        for step in await plan_steps(tx, plan.id) or steps_for(plan):
            is_kept = step.state in ("done", "skipped") and step.task.role != "planner"
            tx.put(step if is_kept else step.but(state="waiting", error=""))
        await _save(tx, plan)
        await show(tx, plan.progress_view, plan.thread, "run", plan.id)
    return plan


async def stop(tx: Transaction, plan_id: str, by: Member) -> None:
    plan = await tx.get(Plan, plan_id)
    require_teammate(by, plan.asker)
    require_state(plan, "running")
    await _end(tx, plan.but(state="stopped", ended_by=by.id))


async def finish(tx: Transaction, plan_id: str, by: Member) -> None:
    """Take up a stopped plan again. Only what is missing is done."""
    plan = await tx.get(Plan, plan_id)
    require_owner_or_approver(by, plan.asker)
    require_state(plan, "stopped")
    if any(
        p.number in plan.numbers and p.plan != plan.id for p in await thread_posts(tx, plan.thread)
    ):
        raise Refused("Other posts have taken this plan's numbers. Ask me for the missing ones.")
    plan = plan.but(state="approved", ended_by=None, attempt=plan.attempt + 1)
    await _save(tx, plan)
    _wake_graph(tx, plan, by)


async def recover(
    tx: Transaction, stall_id: str, choice: Literal["retry", "skip", "cancel"], by: Member
) -> None:
    stall = await tx.get(Stall, stall_id)
    plan = await tx.get(Plan, stall.plan)
    require_owner_or_approver(by, plan.asker)
    if stall.choice:
        raise Refused(f"That was already answered, with {stall.choice.title()}.")
    tx.put(stall.but(choice=choice, decided_by=by.id))
    await refresh(tx, stall.id)
    plan = plan.but(attempt=plan.attempt + 1)
    if choice == "cancel":
        await _end(tx, plan.but(state="stopped", ended_by=by.id))
    else:
        for step in await plan_steps(tx, plan.id):
            if step.state == "failed" and choice == "skip":
                tx.put(step.but(state="skipped"))
            elif step.state in ("failed", "blocked"):
                tx.put(step.but(state="waiting", error=""))
        await _save(tx, plan.but(state="running"))
    _wake_graph(tx, plan, by)


async def conclude(tx: Transaction, plan_id: str, error: str) -> None:
    """Ends the plan, or asks what to do about its failures.

    An unfinished step fails with `error`.
    """
    plan = await tx.get(Plan, plan_id)
    if plan.state != "running":
        return
    failed = [
        step.but(state="failed", error=step.error or error)
        for step in await plan_steps(tx, plan.id)
        if step.state in ("waiting", "running", "failed")
    ]
    if not failed:
        await _end(tx, plan.but(state="done"))
        return
    stall = Stall(id=f"{plan.id}:stall{plan.attempt}", plan=plan.id, failed=failed)
    for record in (*failed, stall):
        tx.put(record)
    await _save(tx, plan.but(state="stalled"))
    await show(tx, stall.id, plan.thread, "stall", stall.id)


async def _end(tx: Transaction, plan: Plan) -> None:
    tokens = (await tx.get(Campaign, plan.thread)).tokens - plan.tokens_at_start
    await _save(tx, plan.but(ended_at=tx.now, tokens_used=tokens))
    if await calendar_posts(tx, plan.id):
        await show(tx, calendar_view(plan.id), plan.thread, "calendar", plan.id)
        await wrap_up_if_over(tx, plan.thread)


async def _save(tx: Transaction, plan: Plan) -> None:
    tx.put(plan)
    await show(tx, plan.card, plan.thread, "plan", plan.id)
    await refresh(tx, plan.progress_view)


def _wake_graph(tx: Transaction, plan: Plan, by: Member) -> None:
    turn_id = f"{plan.id}:decision{plan.attempt}"
    tx.put(Turn(id=turn_id, thread=plan.thread, by=by, at=tx.now, kind="decision", subject=plan.id))
