"""The one question about posts that were held back."""

from collections.abc import Sequence

from bot.slack.buttons import Press, press_on
from bot.views.blocks import Block, Message, actions, button, escape, menu, note, rows, section
from bot.views.dated_words import day_warning
from bot.views.listing import Listed, state_of
from copydesk.calendar.dated_words import named_days
from copydesk.text.wording import counted
from scheduler.moves.spacing import SPACING
from scheduler.pauses.backlog import Backlog

# More than this are listed without a menu each.
_WITH_MENUS = 10
_LISTED = 30
_CAUSES = {
    "downtime": "while I was offline",
    "pause": "while everything was paused",
    "brand pause": "while this brand was paused",
    "hold": "while on hold",
    "restore": "after the backup that I was restored from, and may already be live",
}


def backlog_card(backlog: Backlog, listed: Sequence[Listed]) -> Message:
    held = [item for item in listed if backlog.holds(item.post)]
    heading = f"{counted(len(listed), 'post')} fell due {_CAUSES[backlog.cause]}"
    if not held:
        lines = [item.line(state_of(item.post)) for item in listed[:_LISTED]]
        blocks = [
            section(f"*{heading}*"),
            *rows(lines),
            *_more(listed),
            note("Nothing is left to decide here."),
        ]
        return Message(heading, blocks)
    people = " ".join(list(dict.fromkeys(f"<@{item.post.decider}>" for item in held))[:_LISTED])
    still = f"{len(held)} of them" if len(held) < len(listed) else "them" if held[1:] else "it"
    blocks = [section(f"{people} *{heading}.* I am holding {still} back. What should happen?")]
    for post, url in held[:_WITH_MENUS]:
        choices = {
            "Post now": press_on(post, "post_now"),
            "Move": press_on(post, "move"),
            "Already posted": press_on(post, "posted"),
            "Skip": press_on(post, "skip"),
        }
        words = f"<{url}|{escape(post.name)}>, due {post.when}"
        if not post.approved_by:
            del choices["Post now"], choices["Already posted"]
            words += ". A draft in the backup: skip it if it is live"
        elif days := named_days(post.words.with_extras):
            words += f"\n{escape(day_warning(days))}"
        blocks.append(section(words) | {"accessory": menu(choices)})
    blocks += [*rows([item.line() for item in held[_WITH_MENUS:_LISTED]]), *_more(held)]
    hours = int(SPACING.total_seconds() // 3600)
    times = f"new times first: {hours} hours apart," if held[1:] else "a new time first,"
    blocks += [
        note(f"Space them out shows you {times} in the daytime."),
        actions(
            button("Space them out", Press(verb="space_out", subject=backlog.id), "primary"),
            button("Skip all", Press(verb="skip_all", subject=backlog.id)),
        ),
    ]
    return Message(f"{people} {heading}", blocks, in_channel_too=True)


def _more(listed: Sequence[Listed]) -> list[Block]:
    return [note(f"And {len(listed) - _LISTED:,} more.")] if len(listed) > _LISTED else []
