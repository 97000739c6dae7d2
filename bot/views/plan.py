"""The plan card."""

from collections import Counter

from bot.slack.buttons import Press
from bot.views.blocks import (
    Block,
    Message,
    actions,
    bullets,
    button,
    escape,
    labelled,
    line,
    note,
    plain,
    rich,
    rows,
    words,
)
from copydesk.accounts.roster import Roster
from copydesk.calendar.slots import day_name, describe
from copydesk.campaigns.plans import Outline, Plan, PlannedPost, Task, with_account_notes
from copydesk.networks import NETWORKS
from copydesk.text.wording import counted, listed

_ASSUMED = {"networks": "the networks", "count": "the number of posts", "dates": "the dates"}
_HOW_TO_ANSWER = "Answer any of these with Change plan, or approve it as it is."


def plan_card(plan: Plan, roster: Roster) -> Message:
    # An account may have been added while it waited. Once it is approved, the posts' cards tell.
    outline, unknown = plan.outline, list[str]()
    if is_waiting := plan.state == "proposed":
        posts, unknown = with_account_notes(outline.posts, roster)
        outline = outline.but(posts=posts)
    heading = (
        f"Plan: {outline.title}" if plan.version == 1 else f"Plan {plan.version}: {outline.title}"
    )
    header = {"type": "header", "text": plain(heading)}
    if plan.state == "replaced":
        return Message(escape(heading), [header, note("Replaced by a newer plan below.")])
    facts = {"Goal": outline.goal, "Audience": outline.audience}
    if outline.posts:
        facts |= {"Posts": _lineup(outline), "Timing": _timing(outline)}
        facts |= {"Launch": day_name(outline.launch) if outline.launch else ""}
    else:
        facts |= {"Posts": "None. This plan ends in a report."}
    angles = [
        labelled(f"{number}. {_kind(post)}", f"{outline.when(post)}  ·  {post.angle}")
        for number, post in enumerate(outline.posts, plan.first_number)
    ]
    assumed = (
        [f"I chose {listed(_ASSUMED[a] for a in outline.assumed)}."] if outline.assumed else []
    )
    blocks = [
        header,
        *_list("Changed", list(outline.changes)),
        rich(*(labelled(label, text) for label, text in facts.items() if text)),
        *rows(angles),
        *_list("From your results", list(outline.results)),
        # The planner's work is done: its dates are above.
        *_list("Tasks", [_task(task) for task in outline.tasks if task.role != "planner"]),
        *_list("Web searches, sent once the plan is approved", outline.searches),
        *_list("Assumed", [*outline.too_late, *assumed, *unknown, *outline.notes]),
        *_list("Questions", list(outline.questions)),
        *[note(_HOW_TO_ANSWER)] * bool(outline.questions and is_waiting),
        _decision(plan),
    ]
    return Message(escape(heading), blocks)


def _lineup(outline: Outline) -> str:
    shares = Counter(NETWORKS[post.network].name for post in outline.posts)
    total = counted(len(outline.posts), "post")
    if len(shares) == 1:
        return f"{total} on {listed(shares)}"
    return f"{total}: {listed(f'{count} on {name}' for name, count in shares.items())}"


def _kind(post: PlannedPost) -> str:
    network = NETWORKS[post.network]
    kind = network.name + " thread" * (post.is_thread and network.has_threads)
    # An account that nobody has named goes by its network's name.
    whose = f"({post.account.name})" if post.account and post.account.name != network.name else ""
    return " ".join(filter(None, [kind, whose, post.with_what]))


def _timing(outline: Outline) -> str:
    timing = outline.timing
    if timing.minutes_after_approval is not None:
        return f"Each post {describe(timing)}"
    days = {(post.timing or timing).day_of(post.at) for post in outline.posts if post.at}
    is_incomplete = timing.days and not days <= set(timing.days)
    text = "as listed" if is_incomplete else describe(timing) or "as listed"
    return f"{text[0].upper()}{text[1:]} ({timing.zone})"


def _task(task: Task) -> str:
    speciality = f" ({task.speciality})" if task.speciality else ""
    return f"{task.role.title()}{speciality}: {task.goal}"


def _list(title: str, items: list[str]) -> list[Block]:
    if not items:
        return []
    return [rich(line(words(title, "bold")), bullets(line(words(item)) for item in items))]


def _decision(plan: Plan) -> Block:
    if plan.state == "cancelled":
        return note(f"Cancelled by <@{plan.ended_by}>.")
    if plan.state != "proposed":
        return note(f"✅ Approved by <@{plan.approved_by}>.")
    return actions(
        button("Approve plan", Press(verb="approve_plan", subject=plan.id), "primary"),
        button("Change plan", Press(verb="change_plan", subject=plan.id)),
        button("Cancel", Press(verb="cancel_plan", subject=plan.id)),
    )
