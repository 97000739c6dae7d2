"""The message at a post's time."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from bot.slack.buttons import press_on
from bot.views.blocks import (
    Block,
    Message,
    actions,
    button,
    labelled,
    line,
    link,
    link_button,
    note,
    passage,
    pictures,
    rows,
    section,
    words,
)
from copydesk.calendar.slots import local_time
from copydesk.networks import NETWORKS
from copydesk.posts.post import Draft, Post
from copydesk.posts.saving import Reminder

MAX_BUTTON_URL = 3000
LATE_AFTER = timedelta(minutes=2)
_MAY_REPEAT = "This reminder may also be in its thread. Slack would not let me look."
_OUTCOMES = {
    "posted": "✅ Posted by <@{}>.",
    "skipped": "⏭️ Skipped by <@{}>.",
    "snoozed": "💤 Snoozed for an hour by <@{}>.",
    "moved": "Moved by <@{}>.",
    "assigned": "Reassigned by <@{}>.",
    "paused": "⏸️ Do not post this: it was paused or put on hold.",
    "withdrawn": "Do not post this: it has changed, and needs approval again.",
}


def outcome_in_words(outcome: str, by: str | None) -> str:
    return _OUTCOMES[outcome].format(by)


def account_line(post: Post) -> list[Block]:
    """None for an account that is known only by its network's name."""
    name = post.account.name if post.account else ""
    return [] if name in ("", NETWORKS[post.network].name) else rows([labelled("Account", name)])


def live_link(post: Post, *buttons: Block) -> list[Block]:
    lines = [line(words("Live at  ", "bold"), link(post.live.link))] * bool(post.live.link)
    if post.state == "posted" and not post.live.link:
        buttons = (button("Add link", press_on(post, "add_link")), *buttons)
    return rows(lines) + [actions(*buttons)] * bool(buttons)


def reminder_message(
    reminder: Reminder, post: Post, now: datetime, uploads: Mapping[str, str]
) -> Message:
    network, approved = NETWORKS[post.network], reminder.approved
    due = local_time(reminder.due_at, post.zone)
    if reminder.outcome:
        title = f"Reminder for post {post.number} on {network.name}"
        kept = [*_to_paste(approved), *live_link(post)] if reminder.outcome == "posted" else []
        outcome = outcome_in_words(reminder.outcome, reminder.closed_by)
        return Message(title, [section(f"*{title}*"), *kept, note(outcome, f"Was due {due}")])

    heading = f"<@{post.poster}> time to post on {network.name}"
    if not network.is_social:
        heading = f"<@{post.poster}> time to send out the {network.name.lower()}"
    is_late = now - reminder.due_at > LATE_AFTER
    to_add = [labelled("📷 Add", approved.shot)] if approved.shot and not approved.pictures else []
    blocks = [
        section(f"⏰ {heading}"),
        *rows([labelled("⚠️ Post it only once", _MAY_REPEAT)] if reminder.may_repeat else []),
        *account_line(post),
        *rows(_why_a_person(post)),
        *_to_paste(approved, post.live.parts),
        *pictures(approved.pictures, uploads),
        *rows(to_add),
        note(f"Post {post.number}", f"*Late:* it was due {due}" if is_late else due),
        actions(
            *_compose(post),
            button("Copy", press_on(post, "copy")),
            button("Posted", press_on(post, "posted"), "primary"),
            button("Snooze", press_on(post, "snooze")),
            button("Skip", press_on(post, "skip")),
        ),
    ]
    return Message(heading, blocks, in_channel_too=True)


def _why_a_person(post: Post) -> list[Block]:
    lines = [labelled("Not published", post.delivery.trouble)] if post.delivery.trouble else []
    if post.live.parts:
        live = f"The thread is live up to part {post.live.parts}. Reply to it with the rest.  "
        if post.live.parts == len(post.words.parts):
            live = "The post is live. Only its first comment is left to add.  "
        lines.append(line(words(live), link(post.live.link)))
    return lines


def _compose(post: Post) -> list[Block]:
    network = NETWORKS[post.network]
    url = None if post.live.parts else network.compose_link(post.words.parts[0])
    return (
        [link_button(f"Open in {network.name}", url)] if url and len(url) <= MAX_BUTTON_URL else []
    )


def _to_paste(approved: Draft, parts_live: int = 0) -> list[Block]:
    """The title, each part of a thread and each extra, in a box of its own."""
    texts = [approved.title, *approved.words.parts[parts_live:]]
    blocks = [block for text in texts for block in passage(text, "preformatted")]
    for piece in approved.extras.pieces:
        blocks += [section(f"*{piece.heading}*"), *passage(piece.text, "preformatted")]
    return blocks
