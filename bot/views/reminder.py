"""The message at a post's time."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from bot.buttons import Press, Verb
from bot.views.blocks import (
    Block,
    Message,
    actions,
    button,
    labelled,
    link_button,
    note,
    passage,
    pictures,
    rows,
    section,
)
from copydesk.calendar import Reminder
from copydesk.networks import NETWORKS
from copydesk.posts import Draft, Post
from copydesk.slots import local_time

MAX_BUTTON_URL = 3000
LATE_AFTER = timedelta(minutes=2)
OUTCOMES = {
    "posted": "✅ Posted by <@{}>.",
    "skipped": "⏭️ Skipped by <@{}>.",
    "snoozed": "💤 Snoozed for an hour by <@{}>.",
    "moved": "Moved by <@{}>.",
    "withdrawn": "Do not post this: it has changed, and needs approval again.",
}


def reminder_message(
    reminder: Reminder, post: Post, now: datetime, uploads: Mapping[str, str]
) -> Message:
    network, approved = NETWORKS[post.network], reminder.approved
    due = local_time(reminder.due_at, post.zone)
    if reminder.outcome:
        title = f"Reminder for post {post.number} on {network.name}"
        copy = _to_paste(approved) if reminder.outcome == "posted" else []
        outcome = OUTCOMES[reminder.outcome].format(reminder.closed_by)
        return Message(title, [section(f"*{title}*"), *copy, note(outcome, f"Was due {due}")])

    def press(verb: Verb) -> Press:
        return Press(verb=verb, subject=post.id, seen=str(reminder.version))

    heading = f"<@{post.owner}> time to post on {network.name}"
    link = network.compose_link(approved.words.parts[0])
    compose = (
        [link_button(f"Open in {network.name}", link)]
        if link and len(link) <= MAX_BUTTON_URL
        else []
    )
    to_add = [labelled("📷 Add", approved.shot)] if approved.shot and not approved.pictures else []
    is_late = now - reminder.due_at > LATE_AFTER
    blocks = [
        section(f"⏰ {heading}"),
        *_to_paste(approved),
        *pictures(approved.pictures, uploads),
        *rows(to_add),
        note(f"Post {post.number}", f"*Late:* it was due {due}" if is_late else due),
        actions(
            *compose,
            button("Posted", press("posted"), "primary"),
            button("Snooze", press("snooze")),
            button("Skip", press("skip")),
        ),
    ]
    return Message(heading, blocks, in_channel_too=True)


def _to_paste(approved: Draft) -> list[Block]:
    """The title, and each part of a thread, in a box of its own."""
    texts = [approved.title, *approved.words.parts]
    return [block for text in texts for block in passage(text, "preformatted")]
