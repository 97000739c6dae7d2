"""The live message, its closing summary, and the card that follows a failure."""

from collections.abc import Mapping, Sequence

from bot.slack.buttons import Press
from bot.views.blocks import (
    Block,
    Message,
    actions,
    bullets,
    button,
    labelled,
    line,
    link,
    note,
    passage,
    rich,
    rows,
    section,
    words,
)
from copydesk.campaigns.plans import Plan
from copydesk.campaigns.steps import Finding, Stall, Step
from copydesk.networks import NETWORKS
from copydesk.text.wording import counted, shortened

TEXTS_SHOWN = 3
POST_LINES_SHOWN = 8
_STATES = {
    "waiting": "▫️ Waiting",
    "running": "✍️ Working",
    "done": "✅ Done",
    "failed": "❌ Failed",
    "blocked": "⏸️ Held up",
    "skipped": "⏭️ Skipped",
}
_CHOICES = {"retry": "Retried", "skip": "Skipped", "cancel": "Cancelled"}


def progress_message(plan: Plan, steps: Sequence[Step], texts: Mapping[str, str]) -> Message:
    if plan.ended_at and not plan.is_working:
        return _summary(plan, steps)
    done = sum(step.state in ("done", "skipped") for step in steps)
    heading = "Working" if plan.is_working else "Waiting for a decision below"
    progress = f"{done} of {counted(len(steps), 'task')} done"
    blocks = [section(f"*{heading}*  ·  {progress}"), rich(*_task_lines(plan, steps))]
    if plan.state == "running":
        # Above the text, so that it holds still while the text grows.
        blocks.append(actions(button("Stop", Press(verb="stop", subject=plan.id), "danger")))
    writing = [step for step in steps if step.state == "running" and texts.get(step.id)]
    for step in writing[:TEXTS_SHOWN]:
        blocks += [note(f"{_name(plan, step)} is writing"), *passage(texts[step.id], "quote")]
    return Message(f"{heading}: {progress}", blocks)


def stall_card(stall: Stall, plan: Plan) -> Message:
    heading = f"{counted(len(stall.failed), 'task')} failed"
    by_error: dict[str, list[str]] = {}
    for step in stall.failed:
        by_error.setdefault(step.error, []).append(_name(plan, step))
    reasons = [labelled(shortened(", ".join(names), 200), why) for why, names in by_error.items()]
    blocks = [section(f"⚠️ <@{plan.asker}> *{heading}.* Finished work is kept."), *rows(reasons)]
    if stall.choice:
        return Message(
            heading, [*blocks, note(f"{_CHOICES[stall.choice]} by <@{stall.decided_by}>.")]
        )
    choices = actions(
        button("Retry", Press(verb="retry_tasks", subject=stall.id), "primary"),
        button("Skip", Press(verb="skip_tasks", subject=stall.id)),
        button("Cancel", Press(verb="cancel_tasks", subject=stall.id)),
    )
    return Message(heading, [*blocks, choices])


def _task_lines(plan: Plan, steps: Sequence[Step]) -> list[Block]:
    posts = [step for step in steps if step.position is not None]
    lines = []
    for step in steps:
        if step.position is None or len(posts) <= POST_LINES_SHOWN:
            icon, state = _STATES[step.state].split(" ", 1)
            lines.append(
                line(words(f"{icon} "), words(_name(plan, step), "bold"), words(f"  {state}"))
            )
        elif step is posts[0]:
            written = sum(post.state == "done" for post in posts)
            lines.append(labelled("✍️ Posts", f"{written} of {len(posts)} written"))
    return lines


def _name(plan: Plan, step: Step) -> str:
    if step.position is None:
        return step.task.role.title()
    network = NETWORKS[plan.outline.posts[step.position].network]
    return f"Post {plan.first_number + step.position} ({network.name})"


def _cited(finding: Finding) -> Block:
    source = link(finding.url) if 0 < len(finding.url) <= 2000 else words("(no link)", "italic")
    return line(words(f"{finding.text} "), source)


def _summary(plan: Plan, steps: Sequence[Step]) -> Message:
    wanted = len(plan.outline.posts)
    written = sum(step.state == "done" for step in steps if step.position is not None)
    drafts = counted(written, "draft") if written == wanted else f"{written} of {wanted} drafts"
    if plan.state == "stopped":
        heading = f"*Stopped* by <@{plan.ended_by}>." + (f" Kept {drafts}." if wanted else "")
    else:
        heading = f"*Done.* Wrote {drafts}." if wanted else "*Done.* Here is the report."
    blocks = [section(heading)]
    if findings := [finding for step in steps for finding in step.findings]:
        blocks += rows([line(words("Findings", "bold")), *(bullets([_cited(f)]) for f in findings)])
    shortfalls = dict.fromkeys(shortfall for step in steps for shortfall in step.shortfalls)
    blocks += rows([line(words(shortfall, "italic")) for shortfall in shortfalls])
    skipped = ", ".join(_name(plan, step) for step in steps if step.state == "skipped")
    seconds = (
        (plan.ended_at - plan.started_at).total_seconds()
        if plan.ended_at and plan.started_at
        else 0
    )
    minutes, rest = divmod(round(seconds), 60)
    took = f"{minutes} min {rest} s" if minutes else f"{rest} s"
    blocks.append(note(took, counted(plan.tokens_used, "token"), skipped and f"Skipped: {skipped}"))
    if plan.state == "stopped" and (written < wanted or not wanted):
        blocks.append(actions(button("Finish the rest", Press(verb="finish", subject=plan.id))))
    return Message("Stopped" if plan.state == "stopped" else "Done", blocks)
