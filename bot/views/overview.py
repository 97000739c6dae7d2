"""The Home tab, and the answer to /copydesk."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from bot.buttons import Press
from bot.views.blocks import (
    Block,
    actions,
    button,
    labelled,
    line,
    link,
    note,
    rows,
    section,
    words,
)
from bot.views.kit import KIND_NAMES
from bot.views.listing import Listed, state_of
from bot.views.pause import paused_by
from copydesk.kit.entries import Entry
from copydesk.members import Member
from copydesk.plans import Plan
from copydesk.wording import counted, shortened
from scheduler.pausing import Pause

_ENTRIES_SHOWN = 5
_ONLY_YOURS = (
    "Only your own posts are listed, because Slack has not told me about any channel. "
    "If I am in one, ask your admin to run `copydesk doctor`."
)


@dataclass(frozen=True)
class Overview:
    viewer: Member
    pause: Pause | None
    # With the link to each one's card.
    plans: Sequence[tuple[Plan, str]]
    waiting: Sequence[Listed]
    more_waiting: bool
    coming: Sequence[Listed]
    all_coming: int
    more_coming: bool
    unplaced: int
    kit: Sequence[Entry]
    # False when Slack describes no channel, as without the scopes for that.
    knows_channels: bool


def overview_blocks(overview: Overview) -> list[Block]:
    viewer = overview.viewer

    def lines(listed: Sequence[Listed]) -> list[Block]:
        return [item.line(state_of(item.post)) for item in listed]

    plans = [
        line(
            link(url, "A plan needs a decision"),
            words(f"  ·  {plan.outline.title}"),
        )
        for plan, url in overview.plans
    ]
    blocks = [*_brake(overview), section("*Waiting for you*")]
    blocks += rows(plans + lines(overview.waiting))
    if overview.more_waiting:
        blocks.append(note("More are waiting. These are the first."))
    if overview.unplaced:
        how = "To give them cards, mention me in a channel with “review the import”."
        blocks.append(
            note(f"{counted(overview.unplaced, 'draft')} came from the command line. {how}")
        )
    elif not (plans or overview.waiting):
        blocks.append(note("Nothing."))
    if not viewer.is_full:
        return blocks
    blocks += [section("*Coming up*"), *rows(lines(overview.coming))]
    in_all = f"{'Over ' * overview.more_coming}{counted(overview.all_coming, 'approved post')}"
    blocks.append(note(f"{in_all} in all." if overview.all_coming else "Nothing."))
    if not overview.knows_channels:
        blocks.append(note(_ONLY_YOURS))
    return blocks + _kit(overview.kit)


def _brake(overview: Overview) -> list[Block]:
    if pause := overview.pause:
        paused = section(f"⏸️ *{paused_by(pause)}* An approver can resume.")
        resume = button("Resume", Press(verb="resume", subject=pause.id), "primary")
        return [paused, actions(resume)] if overview.viewer.standing == "approver" else [paused]
    stop = button("Pause everything", Press(verb="pause", subject=""), "danger")
    return [actions(stop)] if overview.viewer.is_full else []


def _kit(entries: Sequence[Entry]) -> list[Block]:
    kinds = Counter(entry.kind for entry in entries)
    tally = [f"{KIND_NAMES[kind]}: {count:,}" for kind, count in kinds.items()]
    newest = [
        labelled(KIND_NAMES[e.kind], shortened(e.text, 120))
        for e in reversed(entries[-_ENTRIES_SHOWN:])
    ]
    return [
        section("*Brand kit*"),
        note(*tally or ["Nothing is here yet."]),
        *rows(newest),
        actions(
            button("Open the kit", Press(verb="show_kit", subject="")),
            button("Add", Press(verb="teach", subject="")),
        ),
    ]
