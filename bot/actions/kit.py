"""Requests about the brand kit. What could cost an approval, or replace a fact, is shown first."""

import re
from collections.abc import Sequence
from hashlib import sha256

from bot.actions.asked import Asked
from copydesk.access.members import require_full_member
from copydesk.brands.brand import is_a_brand
from copydesk.conversations.places import channel_of
from copydesk.errors import Refused
from copydesk.kit import changes
from copydesk.kit.edit_lessons import as_lesson
from copydesk.kit.entries import Entry, Kind
from copydesk.kit.history import Difference, last_change
from copydesk.kit.rechecking import may_cost_an_approval
from copydesk.kit.records import KitCard, entries_by_key
from copydesk.kit.statements import terms
from copydesk.kit.teaching import read_entries
from copydesk.requests import Forget, Lesson, Request, ShowKit, Teach
from copydesk.text.passages import quoted_from
from copydesk.text.wording import shortened

_QUOTES = "\"“”'‘’「」『』`"
_AROUND_A_WORD = f"{_QUOTES}„«» .,;。，"
_HEADING = "Change the brand kit"
_RECHECKED = (
    "Until you click, approved posts go out as they are. "
    "After it, one that no longer passes its checks will need approval again."
)
_ADDS: dict[Kind, str] = {
    "fact": "Add the fact",
    "voice": "Add to the voice",
    "audience": "Add to the audience",
    "banned": "Ban",
    "example": "Add the example",
    "lesson": "Add the lesson",
    "reviewer": "Add the reviewer",
    "limit": "Set",
}


async def teach(asked: Asked, request: Teach) -> None:
    """It is tried, and rolled back if it turns out to need a click."""
    tx, said = asked.tx, asked.material
    entries = [entry for lesson in request.lessons for entry in _entries(asked, lesson)]
    if request.from_files or not request.lessons:
        sheets = [*(text for _, text in said.documents), said.quoted]
        entries += [entry for sheet in sheets for entry in read_entries(sheet)]
    scope = channel_of(asked.thread) if request.only_this_channel else None
    since, roll_back = await last_change(tx), tx.savepoint()
    known = await entries_by_key(tx, asked.thread)
    kit, keys, _, change = await changes.teach(
        tx, asked.id, asked.thread, scope, [*dict.fromkeys(entries)], asked.by
    )
    replaces = bool(change.corrections or change.removed or change.announced)
    is_risky = not (asked.previewed or asked.is_exact) and (
        replaces or _may_be_anothers(asked, request) or await may_cost_an_approval(tx, since)
    )
    if is_risky:
        roll_back()
    lines = [f"For {_whose(kit.id)}:", *_in_words(change)]
    # A digest, so that the preview need not keep what may later be forgotten.
    seen, warning = [sha256(repr((kit.id, change)).encode()).hexdigest()], _RECHECKED * is_risky
    is_done = await asked.may_go_on(request, _HEADING, lines, seen, warning=warning)
    if is_done and change.added and not replaces:
        await asked.note("teach", keys=[key for key in keys if key not in known])


async def take_back(asked: Asked, keys: Sequence[str]) -> None:
    since = await last_change(asked.tx)
    if not await changes.forget_all(asked.tx, set(keys), asked.thread, asked.by):
        raise Refused("That was already corrected, shared or forgotten.")
    if await may_cost_an_approval(asked.tx, since):
        raise Refused(
            "An approved post may rely on that, so I kept it. To remove it anyway, "
            "choose Forget in its ⋯ menu."
        )


def without_sheets(asked: Asked, wanted: Sequence[Request]) -> str:
    """The message as a brief. There, an example post would vouch for its claims."""
    text = asked.said.text
    lessons = [each for r in wanted if isinstance(r, Teach) for each in r.lessons]
    for lesson in lessons if asked.by.is_full else ():
        words = lesson.words.cut([text]) or ""
        if lesson.sort == "example" or "\n" in words:
            text = text.replace(words, "", 1)
    return text.strip() or asked.said.text


def is_a_source(earlier: str, text: str, wanted: Sequence[Request]) -> bool:
    """Whether an earlier message holds what the one with this text teaches or forgets."""
    taught = [each.words for r in wanted if isinstance(r, Teach) for each in r.lessons]
    return any(words.cut([earlier]) and not words.cut([text]) for words in taught) or any(
        quoted_from(r.about, [earlier]) for r in wanted if isinstance(r, Forget)
    )


def _may_be_anothers(asked: Asked, request: Teach) -> bool:
    """Anyone may have written the thread's earlier messages, and a guest may not teach."""
    own = [
        said.text for said in (asked.said, asked.unfinished) if said and said.by.id == asked.by.id
    ]
    return not all(lesson.words.cut(own) for lesson in request.lessons)


def _entries(asked: Asked, lesson: Lesson) -> list[Entry]:
    words = asked.cut(lesson.words)
    if lesson.sort == "facts":
        return read_entries(words)
    if lesson.sort == "banned":
        entries = read_entries(_with_its_quotes(words, asked.own_words), "banned")
        return [entry for entry in entries if entry.kind == "banned"]
    if lesson.sort == "swap":
        old = (quoted_from(lesson.instead_of, asked.own_words) or "").strip(_AROUND_A_WORD)
        new = words.strip(_AROUND_A_WORD)
        if not (old and new) or old == new:
            raise Refused('I could not tell which word replaces which. Try: write "A", not "B"')
        return [Entry("lesson", as_lesson((old, new)))]
    return [Entry(lesson.sort, words)]


def _with_its_quotes(words: str, messages: Sequence[str]) -> str:
    """They tell the phrase "rock and roll" from a list of two words."""
    quoted = re.compile(f"[{_QUOTES}]?{re.escape(words)}[{_QUOTES}]?")
    return next((found[0] for message in messages if (found := quoted.search(message))), words)


def _in_words(change: Difference) -> list[str]:
    said = {new for _, new in change.corrections}
    added = dict.fromkeys((e.kind, e.text) for e in (*change.added, *change.announced))
    return [
        *(f"Replace {_quoted(old)} with {_quoted(new)}" for old, new in change.corrections),
        *(f"Remove {_quoted(entry.text)}" for entry in change.removed),
        *(f"{_ADDS[kind]} {_quoted(text)}" for kind, text in added if text not in said),
    ]


def _quoted(text: str) -> str:
    return f"“{shortened(text, 300)}”"


def _whose(scope_or_key: str) -> str:
    return "the whole workspace" if is_a_brand(scope_or_key) else "this conversation only"


async def forget(asked: Asked, request: Forget) -> None:
    found = await _about(asked, request.about)
    if len(found) > 1 and not asked.previewed:
        await _show(asked, "Which should I forget?", list(found))
        return
    key, entry = next(iter(found.items()))
    lines = [f"For {_whose(key)}:", f"Forget {_quoted(entry.text)}"]
    warning = _RECHECKED if entry.kind in ("fact", "limit") else "There is no Undo for this."
    if await asked.may_go_on(request, _HEADING, lines, [*found], warning=warning):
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
    wanted, kit = terms(words), await entries_by_key(asked.tx, asked.thread)
    shared = {key: len(wanted & terms(f"{e.kind} {e.in_context}")) for key, e in kit.items()}
    most = max([1, *shared.values()])
    found = (
        {key: entry for key, entry in kit.items() if shared[key] == len(wanted) > 0}
        or {key: entry for key, entry in kit.items() if words.lower() in entry.text.lower()}
        # No entry holds the "old" of "the old colour".
        or {key: entry for key, entry in kit.items() if shared[key] == most}
    )
    if not found:
        raise Refused(
            f"The brand kit has nothing on “{words}”. To see it all, say “show the brand kit”."
        )
    return found


async def _show(asked: Asked, heading: str, keys: Sequence[str] | None) -> None:
    card = KitCard(id=asked.id, thread=asked.thread, heading=heading, listed=keys)
    await changes.show_card(asked.tx, card)
