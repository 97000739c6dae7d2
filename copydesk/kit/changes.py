"""Teaching, correcting and forgetting, and what each does to posts that have not gone out."""

from collections.abc import Sequence
from dataclasses import replace

from copydesk.calendar import save_post
from copydesk.checks import resting_on
from copydesk.errors import Refused
from copydesk.grounds import checked
from copydesk.kit.corrections import correction
from copydesk.kit.entries import Entry, require_sound
from copydesk.kit.records import WORKSPACE, Kit, KitCard, channel_of, load_kit
from copydesk.members import Member, require_full_member
from copydesk.networks import NETWORKS
from copydesk.outbox import Notice, refresh, show, tell
from copydesk.post_changes import withdrawn
from copydesk.posts import Post
from copydesk.relevance import keywords
from copydesk.store import Reader, Transaction
from copydesk.wording import counted

MAX_ENTRIES = 3000
_REMARKS_SHOWN = 20

Correction = tuple[str, str]


async def teach(
    tx: Transaction, card_id: str, thread: str, scope: str, taught: Sequence[Entry], by: Member
) -> None:
    """Add to a kit, and answer with a card that lists what was understood."""
    if not taught:
        raise Refused("I found nothing to remember. Try: remember: our bottle costs $49")
    kit = await load_kit(tx, scope)
    shared = (await load_kit(tx, WORKSPACE)).entries if scope != WORKSPACE else ()
    _require_room(len(kit.entries) + len(taught))
    known = {(entry.kind, entry.in_context): entry for entry in kit.entries}
    entries, keys, corrections = list(kit.entries), [], []
    # Only what was known before, and is not being said again, can be corrected.
    said = {entry.in_context for entry in taught}
    earlier = [entry for entry in (*kit.entries, *shared) if entry.in_context not in said]
    alone = sum(entry.kind == "fact" for entry in taught) <= 2
    for number, entry in enumerate(taught, kit.last_number + 1):
        _require_allowed(entry, by)
        if same := known.get((entry.kind, entry.in_context)):
            keys.append(f"{scope}/{same.number}")
            continue
        if entry.kind == "fact" and (found := correction(entry, earlier, alone=alone)):
            old, entry = found
            earlier.remove(old)
            corrections.append((old.text, entry.text))
            entry = replace(entry, replaces=old.replaces if old in entries else old.in_context)
            entries = [kept for kept in entries if kept != old]
        entries.append(replace(entry, number=number, by=by.id))
        keys.append(f"{scope}/{number}")
    kit = kit.but(entries=entries, last_number=kit.last_number + len(taught))
    remarks = [f"This replaces “{old}”" for old, _ in corrections[:_REMARKS_SHOWN]]
    remarks += await _save(tx, kit, thread, corrections)
    where = "the workspace" if scope == WORKSPACE else "this channel"
    heading = f"Remembered for {where}"
    await show_card(
        tx, KitCard(id=card_id, thread=thread, heading=heading, listed=keys, remarks=remarks)
    )


async def amend_entry(tx: Transaction, key: str, text: str, thread: str, by: Member) -> list[str]:
    """Correct an entry, or with no text, forget it. Returns what that did to posts."""
    kit, old = await find_entry(tx, key, by)
    if text == old.text:
        return []
    new = replace(old, text=text, number=kit.last_number + 1, by=by.id)
    _require_allowed(new if text else old, by)
    entries = [new if entry == old else entry for entry in kit.entries if text or entry != old]
    for card in await tx.scan(KitCard, f"thread:{thread}"):
        if card.listed is not None:
            tx.put(
                card.but(listed=[f"{kit.id}/{new.number}" if k == key else k for k in card.listed])
            )
        await refresh(tx, card.id)
    corrections = [(old.text, text)] if old.kind == "fact" else []
    return await _save(tx, kit.but(entries=entries, last_number=new.number), thread, corrections)


async def find_entry(reader: Reader, key: str, by: Member) -> tuple[Kit, Entry]:
    require_full_member(by)
    scope, number = key.split("/")
    kit = await load_kit(reader, scope)
    for entry in kit.entries:
        if entry.number == int(number):
            return kit, entry
    raise Refused("That entry was already corrected or forgotten. Ask me to show the brand kit.")


async def show_card(tx: Transaction, card: KitCard) -> None:
    tx.put(card)
    await show(tx, card.id, card.thread, "kit", card.id)


async def _save(
    tx: Transaction, kit: Kit, thread: str, corrections: Sequence[Correction]
) -> list[str]:
    """Check every open post again. One that rested on an old fact, or now fails, is unapproved."""
    tx.put(kit)
    hit: dict[str, list[str]] = {}
    for before in await tx.scan(Post, "open"):
        if kit.id not in (WORKSPACE, channel_of(before.thread)):
            continue
        relied_on = [pair for pair in corrections if _relies_on(before.words.whole, *pair)]
        # A fact that has changed back is current again.
        kept = [
            pair for pair in before.corrections if pair[0] not in {new for _, new in corrections}
        ]
        post = await checked(tx, before.but(corrections=[*kept, *relied_on]))
        if relied_on or set(post.open_problems) - set(before.open_problems):
            name = f"post {post.number} on {NETWORKS[post.network].name}, {post.when}"
            hit.setdefault(post.thread, []).append(name)
            post = withdrawn(post)
        if post != before:
            await save_post(tx, post)
    for other, names in hit.items():
        if other != thread:
            words = f"The brand kit changed, so please check and approve again: {'; '.join(names)}."
            await tell(tx, other, Notice(id=f"{other}:{kit.id}/{kit.last_number}", text=words))
    names = [
        name + ("" if where == thread else " in another thread")
        for where in hit
        for name in hit[where]
    ]
    if not names:
        return []
    more = f" and {len(names) - _REMARKS_SHOWN} more" if len(names) > _REMARKS_SHOWN else ""
    return [
        f"{counted(len(names), 'post')} to check and approve again: "
        f"{'; '.join(names[:_REMARKS_SHOWN])}{more}."
    ]


def _relies_on(text: str, old: str, new: str) -> bool:
    if resting_on(text, old, new):
        return True
    # A fact with no figure, such as a material, shows in the words that it has lost.
    lost = keywords(old) - keywords(new)
    used = lost & keywords(text)
    return bool(used) and len(used) * 2 >= len(lost) and not any(map(str.isdigit, old))


def _require_allowed(entry: Entry, by: Member) -> None:
    require_full_member(by)
    require_sound(entry)
    if entry.kind == "limit" and by.standing != "approver":
        raise Refused("Only an approver can change a network's limit.")


def _require_room(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise Refused(f"That makes {entries:,} entries, and a kit holds {MAX_ENTRIES:,}.")
