"""A post's card, and its reminder."""

from datetime import datetime, timedelta

from bot.buttons import Press, Verb
from bot.views.blocks import (
    Block,
    Message,
    actions,
    button,
    escape,
    labelled,
    link_button,
    menu,
    note,
    passage,
    rows,
    section,
)
from copydesk.calendar import Reminder
from copydesk.networks import NETWORKS
from copydesk.posts import Post
from copydesk.slots import local_time
from copydesk.wording import shortened

MAX_BUTTON_URL = 3000
LATE_AFTER = timedelta(minutes=2)
_OUTCOMES = {
    "posted": "✅ Posted by <@{}>.",
    "skipped": "⏭️ Skipped by <@{}>.",
    "snoozed": "💤 Snoozed for an hour by <@{}>.",
    "moved": "Moved by <@{}>.",
    "withdrawn": "Do not post this: it is being changed, and needs approval again.",
}


def post_card(post: Post, now: datetime) -> Message:
    network = NETWORKS[post.network]
    title = f"Post {post.number}  ·  {network.name}"
    remarks = [labelled("⛔ Cannot be approved", problem.message) for problem in post.problems]
    if post.state == "draft":
        remarks += [labelled("💬 Reviewer", advice) for advice in post.advice]
    blocks = [
        section(f"*{title}*\n{post.when[0].upper()}{post.when[1:]}"),
        *passage(post.text, "quote"),
        *rows(remarks),
        note(
            _status(post, now),
            f"{network.length(post.text):,} / {network.limit:,}",
            "Word for word" if post.word_for_word else "",
            "Needs a picture or video" if network.needs_media else "",
        ),
    ]
    if not post.is_closed:
        blocks.append(_choices(post, now))
    return Message(f"{title}: {escape(shortened(post.text, 150))}", blocks)


def reminder_message(reminder: Reminder, post: Post, now: datetime) -> Message:
    network = NETWORKS[post.network]
    due = local_time(reminder.due_at, post.zone)
    if reminder.outcome:
        title = f"Reminder for post {post.number} on {network.name}"
        copy = passage(reminder.text, "preformatted") if reminder.outcome == "posted" else []
        outcome = _OUTCOMES[reminder.outcome].format(reminder.closed_by)
        return Message(title, [section(f"*{title}*"), *copy, note(outcome, f"Was due {due}")])

    def press(verb: Verb) -> Press:
        return Press(verb=verb, subject=post.id, seen=str(reminder.version))

    heading = f"<@{post.owner}> time to post on {network.name}"
    link = network.compose_link(reminder.text)
    compose = (
        [link_button(f"Open in {network.name}", link)]
        if link and len(link) <= MAX_BUTTON_URL
        else []
    )
    is_late = now - reminder.due_at > LATE_AFTER
    blocks = [
        section(f"⏰ {heading}"),
        *passage(reminder.text, "preformatted"),
        note(
            f"Post {post.number}",
            f"*Late:* it was due {due}" if is_late else due,
            "Add a picture or video" if network.needs_media else "",
        ),
        actions(
            *compose,
            button("Posted", press("posted"), "primary"),
            button("Snooze", press("snooze")),
            button("Skip", press("skip")),
        ),
    ]
    return Message(heading, blocks, in_channel_too=True)


def _status(post: Post, now: datetime) -> str:
    if post.is_closed:
        return _OUTCOMES[post.state].format(post.history[-1].by).removesuffix(".")
    if post.rewriting:
        return "✍️ Being rewritten"
    if post.state == "due":
        return f"⏰ Due now. Approved by <@{post.approved_by}>"
    if post.state == "scheduled":
        return f"✅ Approved by <@{post.approved_by}>. A reminder will come"
    if post.has_passed(now):
        return "⚠️ Its time has passed"
    edits = [change for change in post.history if change.text_before is not None]
    if edits and edits[-1].action == "edited":
        return f"Draft, edited by <@{edits[-1].by}>"
    return "Draft, rewritten" if edits else "Draft"


def _choices(post: Post, now: datetime) -> Block:
    def press(verb: Verb) -> Press:
        return Press(verb=verb, subject=post.id, seen=str(post.version))

    can_go_out = not post.problems and post.state != "due"
    more = {"Move": press("move"), "Post now": press("post_now"), "Skip": press("skip")}
    if not can_go_out:
        del more["Post now"]
    first = []
    if post.state == "draft" and can_go_out and post.has_passed(now):
        first = [button("Post now", press("post_now"), "primary"), button("Move", press("move"))]
    elif post.state == "draft" and can_go_out:
        first = [button("Approve", press("approve"), "primary")]
    rewrite = [button("Rewrite", press("rewrite"))] if post.state == "draft" else []
    return actions(*first, button("Edit", press("edit")), *rewrite, menu(more))
