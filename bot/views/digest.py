from collections.abc import Mapping, Sequence

from bot.views.blocks import Message, note, rows, section
from bot.views.listing import Listed


def digest_message(groups: Mapping[str, Sequence[Listed]], totals: Mapping[str, int]) -> Message:
    blocks = [section("☀️ *This morning*")]
    for heading, listed in groups.items():
        blocks += [note(f"*{heading}*"), *rows([item.line() for item in listed])]
        if more := totals[heading] - len(listed):
            blocks.append(note(f"And {more:,} more."))
    tally = "; ".join(f"{heading.lower()}: {total}" for heading, total in totals.items())
    return Message(f"This morning. {tally.capitalize()}", blocks)
