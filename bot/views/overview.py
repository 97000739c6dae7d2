"""The Home tab, and the answer to /copydesk."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from bot.home.browsing import Browsing
from bot.slack.buttons import Press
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
from bot.views.brand import pause_button, settings_button
from bot.views.browsing import brand_menu, filters, page_buttons
from bot.views.kit import KIND_NAMES
from bot.views.listing import Listed, state_of
from bot.views.pause import paused_by
from bot.views.series import ListedSeries, series_list
from copydesk.access.members import Member
from copydesk.brands.brand import Brand
from copydesk.campaigns.plans import Plan
from copydesk.kit.entries import Entry
from copydesk.outbox.listings import Page
from copydesk.posts.post import Post
from copydesk.text.wording import counted, shortened
from scheduler.pauses.pausing import Pause

COUNTED = 100
_ENTRIES_SHOWN = 5
_PAUSES_SHOWN = 5
# Each takes two of the hundred blocks that Slack allows.
_SERIES_SHOWN = 30
_ONLY_YOURS = (
    "Only your own posts are listed, because Slack has not told me about any channel. "
    "If I am in one, ask your admin to run `copydesk doctor`."
)


@dataclass(frozen=True)
class Overview:
    # With their rights in the workspace's brand.
    viewer: Member
    # Those that they may know of, and the one that the page is about, if it is about one.
    brands: Sequence[Brand]
    brand: Brand | None
    paused_brands: Sequence[tuple[Brand, Pause]]
    # By the id of each plan and post, on a page that lists several brands.
    brand_names: Mapping[str, str]
    today: date
    chosen: Browsing
    pause: Pause | None
    waiting: Page[Plan | Post]
    calendar: Page[Post]
    # Counted only until it is over COUNTED.
    in_calendar: int
    # By the id of each plan and post on those pages.
    links: Mapping[str, str]
    unplaced: int
    series: Sequence[ListedSeries]
    kit: Sequence[Entry]
    # False when Slack describes no channel, as without the scopes for that.
    knows_channels: bool


def overview_blocks(overview: Overview, *, is_brief: bool) -> list[Block]:
    brands, kit = overview.brands, []
    if overview.brand:
        kit = _kit(overview.brand, overview.kit, 0 if is_brief else _ENTRIES_SHOWN)
    elif len(brands) > 1:
        kit = [note("Choose a brand at the top to see its kit and settings, or to pause it alone.")]
    menu = [brand_menu(overview.chosen, brands)] if len(brands) > 1 else []
    brakes = [*_brake(overview), *_paused_brands(overview)]
    series = (
        series_list(overview.series, 0 if is_brief else _SERIES_SHOWN) if overview.series else []
    )
    return [*menu, *brakes, *_waiting(overview), *_calendar(overview), *series, *kit]


def _waiting(overview: Overview) -> list[Block]:
    page = overview.waiting
    blocks = [section("*Waiting for you*"), *_lines(page.records, overview)]
    blocks += page_buttons(overview.chosen, "waiting", page)
    if overview.unplaced:
        how = "To give them cards, mention me in a channel with “review the import”."
        blocks.append(
            note(f"{counted(overview.unplaced, 'draft')} came from the command line. {how}")
        )
    elif not page.records:
        blocks.append(note("Nothing."))
    return blocks


def _calendar(overview: Overview) -> list[Block]:
    count = overview.in_calendar
    in_all = f"{'Over ' * (count > COUNTED)}{counted(min(count, COUNTED), 'post')} in all."
    blocks = [
        section("*Calendar*"),
        filters(overview.chosen, overview.today),
        *_lines(overview.calendar.records, overview),
        *page_buttons(overview.chosen, "calendar", overview.calendar),
        note(in_all if count else "No posts match."),
    ]
    is_kept_short = overview.viewer.is_full and not overview.knows_channels
    return [*blocks, note(_ONLY_YOURS)] if is_kept_short else blocks


def _lines(listed: Sequence[Plan | Post], overview: Overview) -> list[Block]:
    def line_of(each: Plan | Post) -> Block:
        url, brand = overview.links[each.id], overview.brand_names.get(each.id)
        if isinstance(each, Post):
            parts = Listed(each, url).line(state_of(each))["elements"]
        else:
            title = shortened(each.outline.title, 80)
            parts = [link(url, "A plan needs a decision"), words(f"  ·  {title}")]
        return line(words(f"{brand}  " if brand else "", "bold"), *parts)

    return rows([line_of(each) for each in listed])


def _brake(overview: Overview) -> list[Block]:
    if pause := overview.pause:
        paused = section(f"⏸️ *{paused_by(pause)}* An approver can resume.")
        resume = button("Resume", Press(verb="resume", subject=pause.id), "primary")
        return [paused, actions(resume)] if overview.viewer.standing == "approver" else [paused]
    stop = button("Pause everything", Press(verb="pause", subject=""), "danger")
    brand, is_one_of_many = overview.brand, len(overview.brands) > 1
    alone = [pause_button(brand)] if brand and is_one_of_many and not overview.paused_brands else []
    return [actions(stop, *alone)] if overview.viewer.is_full else []


def _paused_brands(overview: Overview) -> list[Block]:
    blocks = []
    for brand, pause in overview.paused_brands[:_PAUSES_SHOWN]:
        paused = section(f"⏸️ *{paused_by(pause, brand)}* One of its approvers can resume.")
        resume = button("Resume", Press(verb="resume", subject=pause.id), "primary")
        blocks.append(
            paused | {"accessory": resume} if brand.is_approved_by(overview.viewer) else paused
        )
    if more := overview.paused_brands[_PAUSES_SHOWN:]:
        blocks.append(note(f"Also paused: {counted(len(more), 'other brand')}."))
    return blocks


def _kit(brand: Brand, entries: Sequence[Entry], shown: int) -> list[Block]:
    kinds = Counter(entry.kind for entry in entries)
    tally = [f"{KIND_NAMES[kind]}: {count:,}" for kind, count in kinds.items()]
    newest = [labelled(KIND_NAMES[e.kind], shortened(e.text, 120)) for e in entries[::-1][:shown]]
    return [
        section("*Brand kit*"),
        note(*tally or ["Nothing is here yet."]),
        *rows(newest),
        actions(
            button("Open the kit", Press(verb="show_kit", subject="", seen=brand.id)),
            button("Add", Press(verb="teach", subject="", seen=brand.id)),
            settings_button(brand),
        ),
    ]
