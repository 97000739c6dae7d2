"""Alternatives to pick from."""

from bot.slack.buttons import Press
from bot.views.blocks import Message, actions, button, labelled, note, rows, section
from bot.views.marks import marked_copy
from copydesk.networks import NETWORKS
from copydesk.posts.singles import Pitches


def pitches_card(pitches: Pitches, why_outdated: str = "") -> Message:
    heading = f"{len(pitches.options)} options for {NETWORKS[pitches.order.network].name}"
    blocks = [section(f"*{heading}*, best first")]
    blocks += rows([labelled("Note", text) for text in pitches.notes])
    for position, option in enumerate(pitches.options):
        blocks.append(section(f"*Option {position + 1}*  ·  {option.approach}"))
        blocks += marked_copy(option.draft, option.problems)
        if position == 0 and pitches.reason:
            blocks += rows([labelled("Why it is first", pitches.reason)])
        if pitches.picked is None and not why_outdated:
            press = Press(verb="pick", subject=pitches.id, seen=str(position))
            blocks.append(actions(button(f"Pick {position + 1}", press)))
    if pitches.picked is not None:
        blocks.append(note(f"<@{pitches.picked_by}> picked option {pitches.picked + 1}."))
    if why_outdated:
        blocks.append(note(why_outdated))
    return Message(heading, blocks)
