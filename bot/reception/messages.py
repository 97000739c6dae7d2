"""What a message does. Whatever needs no model is done here, so it never waits behind a run."""

import re

from bot.reception.attachments import Attached
from bot.reception.brakes import handle_brakes
from bot.reception.calendar_files import ASKS_TO_IMPORT
from bot.reception.calendar_talk import handle_calendar_talk
from bot.reception.kit_talk import FORGET, SHOW, means_the_kit, read_teaching
from bot.reception.parts import parts_of
from bot.reception.second_thoughts import asks_to_undo, take_back
from bot.reception.small_talk import reply_to_small_talk
from copydesk import post_changes
from copydesk.calendar import save_post, thread_posts
from copydesk.campaigns import MAX_BRIEF_CHARACTERS, Campaign, Turn, ask, require_brief_fits
from copydesk.errors import Refused
from copydesk.grounds import Document, document_id, keep
from copydesk.kit.changes import amend_entry, show_card, teach
from copydesk.kit.records import KitCard, entries_by_key
from copydesk.kit.statements import terms
from copydesk.kit.teaching import read_entries
from copydesk.members import Member, require_full_member
from copydesk.outbox import Notice, tell
from copydesk.places import channel_of
from copydesk.plans import unstarted_plan
from copydesk.posts import Picture, Post
from copydesk.relevance import keywords
from copydesk.store import Transaction
from copydesk.visibility import WORKSPACE, may_show
from graph.reading.clauses import requests_in
from graph.reading.exact import read_exact
from graph.reading.holds import asks_to_pause
from graph.reading.intents import post_numbers
from graph.reading.lineup import read_lineup
from graph.reading.spelling import respelled
from scheduler import imports
from scheduler.shifts import Shift

_IN_PASSING = re.compile(r"\bforget about\b|\bfor (?:now|today)\b", re.I)


def waits_for_its_channel(text: str, attached: Attached) -> bool:
    """A change to the kit waits for Slack to say whether its channel is private. A pause never."""
    parts = {text, *requests_in(text)} if len(text) <= MAX_BRIEF_CHARACTERS else set()
    return not any(asks_to_pause(respelled(part)) for part in parts) and any(
        read_teaching(part, has_documents=bool(attached.documents)) or FORGET.fullmatch(part)
        for part in parts
    )


async def handle_message(
    tx: Transaction, turn: Turn, attached: Attached, named: list[Member]
) -> None:
    require_brief_fits(turn.text)
    if attached.failures:
        await tell(
            tx, turn.thread, Notice(id=f"{turn.id}:files", text="\n".join(attached.failures))
        )
    for position, calendar in enumerate(attached.calendars):
        await imports.offer(tx, calendar.but(id=f"{turn.id}:import{position}"), turn.by)
    is_only_files = not turn.text or ASKS_TO_IMPORT.search(turn.text)
    if attached.calendars or (
        attached.failures and is_only_files and not (attached.documents or attached.pictures)
    ):
        return
    first, *others = parts = (
        [turn] if attached.documents or attached.pictures else await parts_of(tx, turn)
    )
    if not others:
        await _handle(tx, first, attached, named)
    for part in parts if others else ():
        try:
            await _handle(tx, part, attached, [m for m in named if f"@{m.name}" in part.text])
        except Refused as refusal:
            await tell(tx, turn.thread, Notice(id=part.id, text=f"“{part.text}”: {refusal}"))
    asked = [p.id for p in parts if await tx.find(Turn, p.id) or await tx.find(Shift, p.id)]
    if asked and (campaign := await tx.find(Campaign, turn.thread)):
        tx.put(campaign.but(last_asked=asked))


async def _handle(tx: Transaction, turn: Turn, attached: Attached, named: list[Member]) -> None:
    pictures = [Picture(file=file, alt=name) for name, file in attached.pictures]
    if read_exact(turn.text):
        await _ask(tx, turn, pictures)
    elif await asks_to_undo(tx, turn):
        await take_back(tx, turn)
    elif await handle_brakes(tx, turn) or await handle_calendar_talk(tx, turn, named):
        return
    elif teaching := read_teaching(turn.text, has_documents=bool(attached.documents)):
        sheets = [teaching.lesson, *(text for _, text in attached.documents)]
        entries = [entry for sheet in sheets for entry in read_entries(sheet)]
        scope = channel_of(turn.thread) if teaching.for_this_channel else None
        await teach(tx, f"{turn.id}:kit", turn.thread, scope, entries, turn.by)
        if teaching.request:
            await _ask(tx, turn.but(text=teaching.request), pictures)
    elif found := SHOW.fullmatch(turn.text):
        await _look_in_the_kit(tx, turn, found.groupdict())
    elif (found := FORGET.fullmatch(turn.text)) and (
        means_the_kit(found) or not await unstarted_plan(tx, turn.thread)
    ):
        # In a campaign's thread, "forget the discount" may be about the campaign.
        in_passing = _IN_PASSING.search(turn.text) or await tx.find(Campaign, turn.thread)
        is_plain = means_the_kit(found) or not in_passing
        await _look_in_the_kit(tx, turn, found.groupdict(), may_forget=is_plain)
    elif pictures and (post := await _post_to_illustrate(tx, turn)):
        await _attach(tx, turn, post, pictures)
    elif reply := await reply_to_small_talk(tx, turn):
        await tell(tx, turn.thread, Notice(id=turn.id, text=reply))
    else:
        for name, text in attached.documents:
            await keep(
                tx,
                Document(
                    id=document_id(turn.thread, name), thread=turn.thread, name=name, text=text
                ),
            )
        await _ask(tx, turn, pictures)


async def _ask(tx: Transaction, turn: Turn, pictures: list[Picture]) -> None:
    if len(pictures) > post_changes.MAX_PICTURES:
        raise Refused(f"A post holds up to {post_changes.MAX_PICTURES} pictures.")
    await ask(tx, turn.but(pictures=pictures))


async def _look_in_the_kit(
    tx: Transaction, turn: Turn, asked: dict[str, str | None], *, may_forget: bool = False
) -> None:
    require_full_member(turn.by)
    words = asked.get("what") or asked.get("about")
    card = KitCard(id=turn.id, thread=turn.thread, heading="Brand kit")
    if not words:
        await show_card(tx, card)
        return
    wanted = terms(words) - keywords("old wrong outdated")
    found = {
        key: entry
        for key, entry in (await entries_by_key(tx, turn.thread)).items()
        if words.lower() in entry.text.lower()
        or (wanted and wanted <= terms(f"{entry.kind} {entry.in_context}"))
    }
    if not found:
        raise Refused(f"The brand kit has nothing on “{words}”.")
    # From a private place, only a click changes what everyone else has.
    reaches_others = any(key.startswith(WORKSPACE) for key in found)
    needs_a_click = reaches_others and not await may_show(tx, turn.thread, WORKSPACE)
    if may_forget and len(found) == 1 and not needs_a_click:
        ((key, entry),) = found.items()
        await amend_entry(tx, key, "", turn.thread, turn.by)
        await tell(tx, turn.thread, Notice(id=turn.id, text=f"I forgot “{entry.text}”"))
    else:
        heading = "Which should I forget?" if asked.get("what") else "From the brand kit"
        await show_card(tx, card.but(heading=heading, listed=list(found)))


async def _post_to_illustrate(tx: Transaction, turn: Turn) -> Post | None:
    """None when the pictures come with a request for a new post."""
    posts = [post for post in await thread_posts(tx, turn.thread) if not post.is_closed]
    numbers = post_numbers(turn.text)
    if not numbers and (not posts or read_lineup(turn.text).count):
        return None
    named = [post for post in posts if not numbers or post.number in numbers]
    if len(named) != 1:
        raise Refused("Which post is that for? Send it again with its number, as in “for post 2”.")
    return named[0]


async def _attach(tx: Transaction, turn: Turn, post: Post, pictures: list[Picture]) -> None:
    given = re.search(r"\balt(?: text)?: *(.+)", turn.text, re.I | re.S)
    described = [
        picture.but(alt=given[1] if given else post.alt or picture.alt) for picture in pictures
    ]
    changed = post_changes.illustrate(
        post, [*post.pictures, *described], post.shot, by=turn.by, now=tx.now
    )
    await save_post(tx, changed)
    words = f"Attached to post {post.number}." + (
        " It needs approval again." if post.approved_by else ""
    )
    await tell(tx, turn.thread, Notice(id=turn.id, text=words, about=post.card))
