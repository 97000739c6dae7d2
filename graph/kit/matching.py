"""The model says which entries a new one replaces, and which a few words are about."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace

from pydantic import Field

from copydesk.kit.edits import Edit
from copydesk.kit.entries import Entry
from copydesk.kit.quotations import cut, spliced
from copydesk.text.relevance import most_relevant
from copydesk.text.wording import shortened
from graph.kit.asking import Asker
from graph.model.contracts import Contract
from graph.prompts import as_data

_NEW_AT_ONCE, _SMALL_NEW_AT_ONCE = 40, 5
_SMALL_ROOM = 800
_LONGEST_SHOWN = 600
# What can contradict what. A banned word or an example never takes another's place.
_FAMILIES = {"fact": 1, "voice": 2, "lesson": 2, "audience": 3, "reviewer": 4}


class Replacement(Contract):
    new: int
    old: int
    outdated: str = Field("", description="The words of the old entry that change, copied.")
    instead: str = Field("", description="The words of the new entry to put there, copied.")


class Replacements(Contract):
    replacements: list[Replacement] = Field(default_factory=list)


class Match(Contract):
    number: int
    only: str = Field("", description="The words to take out, if the rest is to stay. Copied.")


class Matches(Contract):
    entries: list[Match] = Field(default_factory=list)


async def with_replacements(
    asker: Asker, edits: Sequence[Edit], known: Sequence[Entry], message: str
) -> list[Edit]:
    """The edits, with each that outdates an entry turned into a replacement of it."""
    # What is being said again still holds.
    repeated = {edit.new.in_context for edit in edits if edit.new and edit.is_kept}
    known = [entry for entry in known if entry.in_context not in repeated]
    families = {_FAMILIES[entry.kind] for entry in known}
    asking = [e for e in edits if e.is_kept and e.new and _FAMILIES.get(e.new.kind) in families]
    size = _SMALL_NEW_AT_ONCE if asker.is_small else _NEW_AT_ONCE
    replacing: dict[Entry, Edit] = {}
    used = set()
    for start in range(0, len(asking), size):
        batch = asking[start : start + size]
        for edit, old, swap in await _replacements(asker, batch, known, message):
            earlier = replacing.get(old)
            if new := _in_place_of(old, earlier, edit, swap):
                is_news = edit.is_news or bool(earlier and earlier.is_news)
                replacing[old] = Edit(old=old, new=new, is_news=is_news and new.kind == "fact")
                used.add(edit)
    return [*replacing.values(), *(edit for edit in edits if edit not in used)]


async def entries_about(
    asker: Asker, kit: Mapping[str, Entry], about: str, message: str, wish: str
) -> dict[str, str]:
    """By key, what would remain of each entry without the subject."""
    keys = list(kit)
    positions = await _relevant_to(asker, [*kit.values()], f"{about} {message}")
    shown = {number: keys[position] for number, position in enumerate(positions, 1)}

    def rest_of(match: Match) -> str | None:
        if match.number not in shown:
            return None
        entry = kit[shown[match.number]]
        is_divisible = entry.kind in ("fact", "voice", "audience")
        return spliced(entry.text, match.only) if match.only and is_divisible else ""

    reply = await asker.ask(
        "kit_finder",
        Matches,
        lambda reply: None in map(rest_of, reply.entries),
        kit=_numbered([kit[key] for key in shown.values()]),
        message=message and as_data(shortened(message, _LONGEST_SHOWN)),
        wish=wish,
        about=as_data(about),
    )
    rests = {shown[m.number]: rest for m in reply.entries if (rest := rest_of(m)) is not None}
    return {key: rest * any(map(str.isalnum, rest)) for key, rest in rests.items()}


async def _replacements(
    asker: Asker, edits: Sequence[Edit], known: Sequence[Entry], message: str
) -> list[tuple[Edit, Entry, Replacement]]:
    new = [edit.new for edit in edits if edit.new]
    families = {_FAMILIES[entry.kind] for entry in new}
    alike = [entry for entry in known if _FAMILIES[entry.kind] in families]
    topic = " ".join(map(_line, new))
    shown = [alike[position] for position in await _relevant_to(asker, alike, topic)]
    # Numbered on from the kit's, so that the two lists cannot be mixed up.
    old_by_number, by_number = dict(enumerate(shown, 1)), dict(enumerate(edits, len(shown) + 1))

    def sound(reply: Replacements) -> list[tuple[Edit, Entry, Replacement]]:
        return [
            (edit, old, swap)
            for swap in reply.replacements
            if (edit := by_number.get(swap.new))
            and (old := old_by_number.get(swap.old))
            and _in_place_of(old, None, edit, swap)
        ]

    reply = await asker.ask(
        "kit_matcher",
        Replacements,
        lambda reply: len(sound(reply)) < len(reply.replacements),
        kit=_numbered(shown),
        message=message and as_data(shortened(message, _LONGEST_SHOWN)),
        new=_numbered(new, len(shown) + 1),
    )
    return sound(reply)


def _in_place_of(old: Entry, earlier: Edit | None, edit: Edit, swap: Replacement) -> Entry | None:
    """Every word of it comes from the old entry or the new. Two facts may each fix one part."""
    new, current = edit.new, earlier.new if earlier else old
    if not (new and current and _FAMILIES[new.kind] == _FAMILIES[old.kind]):
        return None
    if not (swap.outdated and swap.instead and new.kind == old.kind != "lesson"):
        return None if earlier else replace(new, topic=new.topic or old.topic)
    instead = cut(swap.instead, new.text)
    text = instead and spliced(current.text, swap.outdated, instead)
    if not text or text == current.text:
        return None
    return Entry(old.kind, text, old.topic or new.topic)


async def _relevant_to(asker: Asker, entries: Sequence[Entry], topic: str) -> list[int]:
    """The positions of all that fit in a prompt, or else of the most relevant."""
    room = _SMALL_ROOM if asker.is_small else asker.settings.copydesk_prompt_tokens
    lines = [_line(entry) for entry in entries]
    chosen = set(await asyncio.to_thread(most_relevant, lines, topic, room))
    return [position for position, line in enumerate(lines) if line in chosen]


def _numbered(entries: Sequence[Entry], first: int = 1) -> str:
    return "".join(f"\n{number}. {_line(entry)}" for number, entry in enumerate(entries, first))


def _line(entry: Entry) -> str:
    about = f" about {as_data(entry.topic)}" * bool(entry.topic)
    kind = entry.kind.replace("_", " ")
    return f"{kind}{about}: {as_data(shortened(entry.text, _LONGEST_SHOWN))}"
