"""The preview of a request, and a list of posts."""

from collections.abc import Container, Sequence
from datetime import timedelta
from zoneinfo import ZoneInfo

from bot.slack.buttons import Press
from bot.views.blocks import Message, actions, button, escape, line, note, rows, section, words
from bot.views.listing import Listed, state_of
from bot.views.results import results_in_a_list
from copydesk.calendar.slots import day_name
from copydesk.conversations.places import is_in_a_dm
from copydesk.conversations.request_records import Listing, Preview
from copydesk.networks import NETWORKS
from copydesk.posts.listings import PAGE
from copydesk.text.wording import counted, listed


def outdated_card(heading: str, why: str) -> Message:
    return Message(heading, [note(heading, f"Not applied. {escape(why)}")])


def preview_card(preview: Preview | None, why_outdated: str = "") -> Message:
    if preview is None:
        return Message("Expired", [note("This preview has expired.")])
    heading = f"{escape(preview.heading)}?"
    if preview.dropped_by:
        return Message(heading, [note(heading, f"Cancelled by <@{preview.dropped_by}>.")])
    if why_outdated:
        return outdated_card(heading, why_outdated)
    blocks = [section(f"*{heading}*"), *rows([line(words(text)) for text in preview.lines])]
    if preview.applied_by:
        return Message(heading, [*blocks, note(f"✅ Applied by <@{preview.applied_by}>.")])
    choices = actions(
        button("Apply", Press(verb="apply_preview", subject=preview.id), "primary"),
        button("Cancel", Press(verb="drop_preview", subject=preview.id)),
    )
    return Message(heading, [*blocks, note(preview.warning), choices])


def list_card(
    listing: Listing,
    total: int,
    page: int,
    shown: Sequence[tuple[Listed, str]],
    awaited: Container[str],
) -> Message:
    """Each post comes with its campaign's name. `awaited` has those whose figures are to come."""
    heading = f"{counted(total, 'post') if total else 'No posts'} {_limits(listing)}".strip()
    lines = []
    for item, name in shown:
        post = item.post
        lines.append(item.line("  ·  ".join(filter(None, [state_of(post), name]))))
        if post.live.in_words or listing.request.only == "posted":
            results = results_in_a_list(post, is_being_fetched=post.id in awaited)
            lines[-1]["elements"].append(words(f"\n{results}"))
    blocks = [section(f"*{heading}*"), *rows(lines)]
    if is_in_a_dm(listing.thread):
        blocks.append(note("Posts of private channels are on my Home tab, and not here."))
    pages = -(-total // PAGE)
    turns = [
        button(label, Press(verb=verb, subject=listing.id, seen=str(to)))
        for label, verb, to in (("Previous", "list_back", page - 1), ("Next", "list_on", page + 1))
        if 0 <= to < pages
    ]
    if turns:
        blocks += [note(f"Page {page + 1} of {pages}"), actions(*turns)]
    return Message(heading, blocks)


def _limits(listing: Listing) -> str:
    request, zone = listing.request, ZoneInfo(listing.by.zone)
    first = listing.since and day_name(listing.since.astimezone(zone))
    last = listing.until and day_name(listing.until.astimezone(zone) - timedelta(days=1))
    days = (
        f"on {first}"
        if first and first == last
        else " ".join(f"{word} {day}" for word, day in (("from", first), ("to", last)) if day)
    )
    networks = request.networks and f"on {listed(NETWORKS[n].name for n in request.networks)}"
    only = f"({request.only})" if request.only else "" if days else "to come"
    return " ".join(filter(None, [networks or "", days, only]))
