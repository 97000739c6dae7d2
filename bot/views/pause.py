"""The card that says that posts are paused."""

from collections.abc import Sequence

from bot.slack.buttons import Press, press_on
from bot.views.blocks import Message, actions, button, escape, menu, note, section
from bot.views.listing import Listed
from copydesk.brands.brand import Brand
from copydesk.calendar.slots import local_time
from scheduler.pauses.pausing import Pause

_LISTED = 200


def paused_by(pause: Pause, brand: Brand | None = None) -> str:
    if brand:
        return f"<@{pause.by}> paused the brand {escape(brand.name)}."
    return (
        f"<@{pause.by}> paused everything."
        if pause.by
        else "I was restored from a backup, so everything is paused."
    )


def pause_card(pause: Pause, brand: Brand | None, unfinished: Sequence[Listed] = ()) -> Message:
    """After a restore it lists the channel's unfinished posts."""
    lost = [] if pause.by else [section(_what_is_lost(pause))]
    if pause.resumed_by:
        cause = f"by <@{pause.by}>" if pause.by else "after a restore"
        resumed = note(f"▶️ Paused {cause}, and resumed by <@{pause.resumed_by}>.")
        return Message("Resumed", [resumed, *lost])
    heading = f"⏸️ {paused_by(pause, brand)}"
    rule = (
        "Its posts and reminders are stopped until one of its approvers resumes. "
        "Other brands are not affected."
        if brand
        else "No posts or reminders go out until an approver resumes."
    )
    widen = [button("Pause everything", Press(verb="pause", subject=""), "danger")] * bool(brand)
    blocks = [
        section(f"*{heading}* {rule}"),
        *lost,
    ]
    if unfinished:
        people = list(dict.fromkeys(f"<@{item.post.decider}>" for item in unfinished))[:20]
        blocks.append(
            section(
                f"{' '.join(people)} The backup has these as still to go out, but any may be live. "
                "*Skip any that have gone out, been skipped or been changed since.* Until you "
                "resume, their cards still show what happened last."
            )
        )
    for post, url in unfinished[:_LISTED]:
        choices = menu({"Skip": press_on(post, "skip"), "Move": press_on(post, "move")})
        state = "approved" if post.approved_by else "a draft"
        words = f"<{url}|{escape(post.name)}>, {state}, due {post.when}"
        blocks.append(section(words) | {"accessory": choices})
    more = len(unfinished) - _LISTED
    blocks += [
        note(
            f"And {more:,} more." if more > 0 else "",
            "Posts that fall due meanwhile will need new times.",
            "" if pause.by else "Resume is for every channel.",
        ),
        actions(button("Resume", Press(verb="resume", subject=pause.id), "primary"), *widen),
    ]
    return Message(heading, blocks, in_channel_too=True)


def _what_is_lost(pause: Pause) -> str:
    made = f" of {local_time(pause.backed_up_at, 'UTC')}" if pause.backed_up_at else ""
    return (
        f"*What was asked for or approved after the backup{made} is lost, and will not go out,* "
        "whatever its card says. Please ask for it or approve it again."
    )
