"""The morning digest."""

from collections.abc import Mapping, Sequence

from bot.views.blocks import Message, note, rows, section
from bot.views.listing import Listed
from scheduler.follow_ups.digests import Digest


def digest_message(digest: Digest, groups: Mapping[str, Sequence[Listed]]) -> Message:
    totals = digest.totals
    what = "This brand" if digest.is_only_its_brand else "Everything"
    paused = f"\n⏸️ {what} is paused, so nothing goes out until an approver resumes."
    paused = paused if digest.is_paused else ""
    blocks = [section(f"☀️ *This morning*{paused}")]
    for heading, listed in groups.items():
        blocks += [note(f"*{heading}*"), *rows([item.line() for item in listed])]
        if more := totals[heading] - len(listed):
            blocks.append(note(f"And {more:,} more."))
    tally = "; ".join(f"{heading.lower()}: {total}" for heading, total in totals.items())
    return Message(f"This morning. {tally.capitalize()}{paused}", blocks)
