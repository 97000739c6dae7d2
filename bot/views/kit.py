"""The brand kit's card and forms."""

from collections.abc import Mapping
from itertools import groupby

from bot.slack.buttons import Press
from bot.views.blocks import (
    Block,
    Message,
    actions,
    button,
    escape,
    line,
    menu,
    note,
    plain,
    rows,
    section,
    words,
)
from bot.views.fields import choice_field, file_field, form, text_field
from copydesk.brands.brand import Brand, is_a_brand
from copydesk.conversations.places import is_a_person, is_in_a_dm
from copydesk.kit.entries import KINDS, Entry, Kind
from copydesk.kit.records import KitCard
from copydesk.kit.sheets import word_list
from copydesk.posts.post import Post
from copydesk.text.wording import shortened

PAGE = 12
KIND_NAMES: dict[Kind, str] = {
    "fact": "Facts",
    "voice": "Voice",
    "audience": "Audience",
    "banned": "Banned words",
    "example": "Example posts",
    "bad_example": "What not to write",
    "lesson": "Lessons",
    "reviewer": "Reviewers",
    "limit": "Limits",
}
_OUTSIDERS = {
    "kept out": (
        "Another organisation reads this channel, so I use only what was taught in it. "
        "An approver can open {}'s whole kit to it. Everyone here could then read that.",
        "Use the brand's kit here",
        "open_kit",
    ),
    "let in": (
        "Another organisation reads this channel, and an approver has opened {}'s kit to it.",
        "Keep the brand's kit out",
        "close_kit",
    ),
}


def kit_card(card: KitCard, kit: Mapping[str, Entry], brand: Brand, outsiders: str = "") -> Message:
    """In a shared channel, `outsiders` says whether they are "kept out" or "let in"."""
    keys = [key for key in (kit if card.listed is None else card.listed) if key in kit]
    keys.sort(key=lambda key: KINDS.index(kit[key].kind))
    kinds = groupby(kit[key].kind for key in keys)
    tally = [f"{KIND_NAMES[kind]}: {len(list(group)):,}" for kind, group in kinds]
    last_page = max(0, len(keys) - 1) // PAGE
    page = min(card.page, last_page)
    blocks = [section(f"*{escape(card.heading)}*")]
    if card.listed != ():
        blocks.append(note(*tally or ["Nothing is here."]))
    here, own = _here(card.thread), [key for key in keys if not is_a_brand(key)]
    for kind, group in groupby(keys[page * PAGE :][:PAGE], lambda key: kit[key].kind):
        blocks += [note(f"*{KIND_NAMES[kind]}*"), *(_row(key, kit[key], here) for key in group)]
    blocks += rows([line(words(shortened(remark, 2000))) for remark in card.remarks])
    if card.applied_by:
        blocks.append(note(f"✅ Applied by <@{card.applied_by}>."))
    if len(own) < len(keys):
        unmarked = f"Entries not marked “{here}”" if own else "These"
        blocks.append(
            note(f"{unmarked} are {escape(brand.title)}'s. Forget removes one for everyone.")
        )
    choices = [button("Add", Press(verb="teach", subject=card.id))]
    if card.offers_sharing and own:
        newest = str(max(kit[key].number for key in own))
        share = Press(verb="share_card", subject=card.id, seen=newest)
        choices.append(button(f"Share with {brand.title}", share))
    if outsiders and card.listed is None:
        remark, label, verb = _OUTSIDERS[outsiders]
        blocks.append(note(remark.format(escape(brand.title))))
        choices.append(button(label, Press(verb=verb, subject=card.id)))
    if page:
        choices.append(
            button("Previous", Press(verb="previous_page", subject=card.id, seen=str(page - 1)))
        )
    if page < last_page:
        choices.append(button("Next", Press(verb="next_page", subject=card.id, seen=str(page + 1))))
    return Message(escape(card.heading), [*blocks, actions(*choices)])


def product_of(entry: Entry) -> str:
    """Empty if its words name it."""
    return "" if entry.topic.casefold() in entry.text.casefold() else entry.topic


def _row(key: str, entry: Entry, here: str) -> Block:
    is_own = not is_a_brand(key)
    details = [product_of(entry), here if is_own else ""]
    suffix = f"  ({', '.join(filter(None, details))})" if any(details) else ""
    choices = {
        "Correct": Press(verb="correct", subject=key),
        "Forget": Press(verb="forget", subject=key),
    } | ({"Share this entry": Press(verb="share", subject=key)} if is_own else {})
    return {
        "type": "section",
        "text": plain(shortened(entry.text, 300) + suffix),
        "accessory": menu(choices),
    }


def teach_form(press: Press, thread: str, brand: Brand, *, keeps_its_own: bool) -> Block:
    kinds = {str(kind): name for kind, name in KIND_NAMES.items()} | {"fact": "Facts, or a mix"}
    fields = [
        text_field("words", "What should I remember?", hint="One on each line", optional=True),
        file_field("Or a file: text, Markdown, PDF, Word or CSV"),
        choice_field("kind", "These are", kinds),
        _scope_field(thread, brand, keeps_its_own),
    ]
    return form(press, thread, "Add to the brand kit", "Remember", fields)


def correct_form(
    press: Press, thread: str, entry: Entry, brand: Brand, *, keeps_its_own: bool
) -> Block:
    warning = note("Posts that rely on a changed fact will need approval again.")
    is_a_ban = entry.kind == "banned"
    would_be_split = is_a_ban and word_list(entry.text) != [entry.text]
    fields = [
        text_field(
            "words", KIND_NAMES[entry.kind], f'"{entry.text}"' if would_be_split else entry.text
        ),
        *[note('A list bans each word. Put a phrase such as "rock and roll" in quotes.')]
        * is_a_ban,
        _scope_field(thread, brand, keeps_its_own)
        if is_a_brand(press.subject)
        else note(f"This stays in {_here(thread)}."),
        *([warning] if entry.kind == "fact" else []),
    ]
    return form(press, thread, "Correct", "Save", fields)


def lesson_form(press: Press, post: Post, brand: Brand, *, keeps_its_own: bool) -> Block:
    fields = [
        text_field(
            "words", "What should I do from now on?", shortened(post.learning.lesson or "", 1000)
        ),
        _scope_field(post.thread, brand, keeps_its_own),
    ]
    return form(press, post.thread, "Remember a lesson", "Remember", fields)


def _scope_field(thread: str, brand: Brand, keeps_its_own: bool) -> Block:
    """The first choice is the one that is selected."""
    whole = "whole workspace" if brand.is_unnamed else f"whole brand {brand.name}"
    if is_a_person(thread):
        return note(
            f"This goes to the {escape(whole)}, and any full member who works on it can read it. "
            "To keep something to yourself, tell me in a direct message."
        )
    scopes = [
        ("workspace", f"The {whole}"),
        ("channel", f"{_here(thread).capitalize()} only"),
    ]
    return choice_field("scope", "For", dict(reversed(scopes) if keeps_its_own else scopes))


def _here(thread: str) -> str:
    return "this conversation" if is_in_a_dm(thread) else "this channel"
