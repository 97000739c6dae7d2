"""The one question about posts that were held back."""

from collections.abc import Sequence

from bot.buttons import Press, press_on
from bot.views.blocks import Message, actions, button, menu, note, rows, section
from bot.views.listing import Listed, state_of
from copydesk.wording import counted
from scheduler.backlog import SPACING, Backlog, is_held

# More than this are listed without a menu each.
_WITH_MENUS = 10
_CAUSES = {"downtime": "while I was offline", "pause": "while everything was paused"}


def backlog_card(backlog: Backlog, listed: Sequence[Listed]) -> Message:
    held = [item for item in listed if is_held(item.post) and item.post.backlog == backlog.id]
    heading = f"{counted(len(listed), 'post')} fell due {_CAUSES[backlog.cause]}"
    if not held:
        lines = [item.line(state_of(item.post)) for item in listed]
        return Message(heading, [section(f"*{heading}*"), *rows(lines), note("None is held now.")])
    people = " ".join(dict.fromkeys(f"<@{item.post.decider}>" for item in held))
    still = f"{len(held)} of them" if len(held) < len(listed) else "them" if held[1:] else "it"
    blocks = [section(f"{people} *{heading}.* I am holding {still} back. What should happen?")]
    for post, url in held[:_WITH_MENUS]:
        choices = {
            "Post now": press_on(post, "post_now"),
            "Move": press_on(post, "move"),
            "Already posted": press_on(post, "posted"),
            "Skip": press_on(post, "skip"),
        }
        blocks.append(
            section(f"<{url}|{post.name}>, due {post.when}") | {"accessory": menu(choices)}
        )
    blocks += rows([item.line() for item in held[_WITH_MENUS:]])
    hours = int(SPACING.total_seconds() // 3600)
    blocks += [
        note(f"Space them out starts in a few minutes, and leaves {hours} hours between posts."),
        actions(
            button("Space them out", Press(verb="space_out", subject=backlog.id), "primary"),
            button("Skip all", Press(verb="skip_all", subject=backlog.id)),
        ),
    ]
    return Message(f"{people} {heading}", blocks, in_channel_too=True)
