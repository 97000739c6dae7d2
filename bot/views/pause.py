from collections.abc import Sequence

from bot.buttons import Press, press_on
from bot.views.blocks import Message, actions, button, menu, note, section
from bot.views.listing import Listed
from scheduler.pausing import Pause

_LISTED = 200


def paused_by(pause: Pause) -> str:
    return (
        f"<@{pause.by}> paused everything."
        if pause.by
        else "I was restored from a backup, so everything is paused."
    )


def pause_card(pause: Pause, approved: Sequence[Listed] = ()) -> Message:
    """After a restore it lists the channel's approved posts."""
    if pause.resumed_by:
        cause = f"by <@{pause.by}>" if pause.by else "after a restore"
        return Message(
            "Resumed", [note(f"▶️ Paused {cause}, and resumed by <@{pause.resumed_by}>.")]
        )
    heading = f"⏸️ {paused_by(pause)}"
    blocks = [section(f"*{heading}* Nothing is published or reminded until an approver resumes.")]
    if approved:
        people = list(dict.fromkeys(f"<@{item.post.decider}>" for item in approved))[:20]
        blocks.append(
            section(
                f"{' '.join(people)} The backup has these as approved and still to go out. *Skip "
                "any that have gone out, been skipped or been changed since.* Their cards still "
                "show what happened last."
            )
        )
    for post, url in approved[:_LISTED]:
        choices = menu({"Skip": press_on(post, "skip"), "Move": press_on(post, "move")})
        blocks.append(section(f"<{url}|{post.name}>, due {post.when}") | {"accessory": choices})
    more = len(approved) - _LISTED
    blocks += [
        note(
            f"And {more:,} later ones." if more > 0 else "",
            "Posts that fall due meanwhile will need new times.",
            "" if pause.by else "Resume is for every channel.",
        ),
        actions(button("Resume", Press(verb="resume", subject=pause.id), "primary")),
    ]
    return Message(heading, blocks, in_channel_too=True)
