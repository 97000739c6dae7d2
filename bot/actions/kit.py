"""Requests about the brand kit. What could cost an approval, or replace a fact, is shown first."""

from collections.abc import Sequence

from bot.actions.asked import Asked
from copydesk.errors import Refused
from copydesk.fixes import as_lesson
from copydesk.kit import changes
from copydesk.kit.corrections import announces_a_change
from copydesk.kit.entries import Entry
from copydesk.kit.history import KitChange, last_change
from copydesk.kit.rechecking import may_matter
from copydesk.kit.records import KitCard, entries_by_key
from copydesk.kit.statements import terms
from copydesk.kit.teaching import read_entries
from copydesk.members import require_full_member
from copydesk.passages import quoted_from
from copydesk.places import channel_of
from copydesk.posts import Post
from copydesk.requests import Forget, Lesson, ShowKit, Teach
from copydesk.store import Transaction
from copydesk.visibility import WORKSPACE
from copydesk.wording import shortened

# With more approved posts than this, it is quicker to ask than to look at each.
_LOOKED_AT = 50
_QUOTES = "\"“”'‘’"
_RECHECKED = "An approved post that no longer passes its checks will need approval again."


async def teach(asked: Asked, request: Teach) -> None:
    tx, said = asked.tx, asked.material
    entries = [entry for lesson in request.lessons for entry in _entries(asked, lesson)]
    if request.from_files or not request.lessons:
        sheets = [*(text for _, text in said.documents), said.quoted]
        entries += [entry for sheet in sheets for entry in read_entries(sheet)]
    scope = channel_of(asked.thread) if request.only_this_channel else None
    before, roll_back = await entries_by_key(tx, asked.thread), tx.savepoint()
    await changes.teach(tx, asked.id, asked.thread, scope, entries, asked.by)
    after = await entries_by_key(tx, asked.thread)
    added = {key: entry for key, entry in after.items() if key not in before}
    gone = [entry for key, entry in before.items() if key not in after]
    replaces = bool(gone) or any(
        entry.replaces or (entry.kind == "fact" and announces_a_change(entry.text))
        for entry in added.values()
    )
    is_risky = not (asked.previewed or asked.is_exact) and (
        replaces or await _may_unapprove(tx, added)
    )
    if is_risky:
        roll_back()
    lines = [
        *(f"Replace “{shortened(entry.text, 200)}”" for entry in gone),
        *(f"Keep as {e.kind}: “{shortened(e.text, 200)}”" for e in added.values()),
    ]
    warning = _RECHECKED * is_risky
    is_done = await asked.may_go_on(request, "Change the brand kit", lines, lines, warning=warning)
    if is_done and added and not replaces:
        await asked.note("teach", keys=added)


def _entries(asked: Asked, lesson: Lesson) -> list[Entry]:
    words = asked.cut(lesson.words)
    if lesson.sort == "facts":
        return read_entries(words)
    if lesson.sort == "banned":
        return read_entries(words, "banned")
    if lesson.sort == "swap":
        old = quoted_from(lesson.instead_of, asked.own_words) or ""
        return [Entry("lesson", as_lesson((old.strip(_QUOTES), words.strip(_QUOTES))))]
    return [Entry(lesson.sort, words)]


async def _may_unapprove(tx: Transaction, added: dict[str, Entry]) -> bool:
    if not any(entry.kind in ("fact", "banned", "limit") for entry in added.values()):
        return False
    approved = [
        post
        for state in ("scheduled", "due", "missed")
        for post in await tx.scan(Post, state, limit=_LOOKED_AT + 1)
    ]
    if len(approved) > _LOOKED_AT:
        return True
    change = await tx.find(KitChange, str(await last_change(tx)))
    return change is not None and any(
        [await may_matter(tx, post, change) for post in approved if post.approved_by]
    )


async def forget(asked: Asked, request: Forget) -> None:
    found = await _about(asked, request.about)
    if len(found) > 1 and not asked.previewed:
        await _show(asked, "Which should I forget?", list(found))
        return
    lines = [f"“{shortened(entry.text, 300)}”" for entry in found.values()]
    kit = "the workspace's" if next(iter(found)).startswith(WORKSPACE) else "this conversation's"
    if await asked.may_go_on(
        request, f"Forget from {kit} kit", lines, list(found), warning=_RECHECKED
    ):
        ((key, entry),) = found.items()
        await changes.amend_entry(asked.tx, key, "", asked.thread, asked.by)
        await asked.say(f"I forgot “{entry.text}”")


async def show_kit(asked: Asked, request: ShowKit) -> None:
    require_full_member(asked.by)
    if request.about:
        await _show(asked, "From the brand kit", list(await _about(asked, request.about)))
    else:
        await _show(asked, "Brand kit", None)


async def _about(asked: Asked, words: str) -> dict[str, Entry]:
    require_full_member(asked.by)
    wanted = terms(words)
    found = {
        key: entry
        for key, entry in (await entries_by_key(asked.tx, asked.thread)).items()
        if words.lower() in entry.text.lower()
        or (wanted and wanted <= terms(f"{entry.kind} {entry.in_context}"))
    }
    if not found:
        raise Refused(
            f"The brand kit has nothing on “{words}”. To see it all, say “show the brand kit”."
        )
    return found


async def _show(asked: Asked, heading: str, keys: Sequence[str] | None) -> None:
    card = KitCard(id=asked.id, thread=asked.thread, heading=heading, listed=keys)
    await changes.show_card(asked.tx, card)
