"""The brand kit's card and forms."""

from collections.abc import Mapping
from itertools import groupby

from bot.buttons import Press
from bot.views.blocks import (
    Block,
    Message,
    actions,
    button,
    line,
    menu,
    note,
    plain,
    rows,
    section,
    words,
)
from bot.views.fields import choice_field, file_field, form, text_field
from copydesk.kit.entries import KINDS, Entry, Kind
from copydesk.kit.records import WORKSPACE, KitCard
from copydesk.places import is_private_talk
from copydesk.posts import Post
from copydesk.wording import shortened

PAGE = 12
KIND_NAMES: dict[Kind, str] = {
    "fact": "Facts",
    "voice": "Voice",
    "audience": "Audience",
    "banned": "Banned words",
    "example": "Example posts",
    "lesson": "Lessons",
    "reviewer": "Reviewers",
    "limit": "Limits",
}
_SCOPES = {"workspace": "The whole workspace", "channel": "This channel only"}


def kit_card(card: KitCard, kit: Mapping[str, Entry]) -> Message:
    keys = [key for key in (kit if card.listed is None else card.listed) if key in kit]
    keys.sort(key=lambda key: KINDS.index(kit[key].kind))
    kinds = groupby(kit[key].kind for key in keys)
    tally = [f"{KIND_NAMES[kind]}: {len(list(group)):,}" for kind, group in kinds]
    last_page = max(0, len(keys) - 1) // PAGE
    page = min(card.page, last_page)
    blocks = [section(f"*{card.heading}*"), note(*tally or ["Nothing is here."])]
    for kind, group in groupby(keys[page * PAGE :][:PAGE], lambda key: kit[key].kind):
        blocks += [note(f"*{KIND_NAMES[kind]}*"), *(_row(key, kit[key]) for key in group)]
    blocks += rows([line(words(shortened(remark, 2000))) for remark in card.remarks])
    choices = [button("Add", Press(verb="teach", subject=card.id))]
    if page:
        choices.append(
            button("Previous", Press(verb="previous_page", subject=card.id, seen=str(page - 1)))
        )
    if page < last_page:
        choices.append(button("Next", Press(verb="next_page", subject=card.id, seen=str(page + 1))))
    return Message(card.heading, [*blocks, actions(*choices)])


def _row(key: str, entry: Entry) -> Block:
    details = [entry.topic, "" if key.startswith(WORKSPACE) else "this channel"]
    suffix = f"  ({', '.join(filter(None, details))})" if any(details) else ""
    choices = {
        "Correct": Press(verb="correct", subject=key),
        "Forget": Press(verb="forget", subject=key),
    }
    return {
        "type": "section",
        "text": plain(shortened(entry.text, 300) + suffix),
        "accessory": menu(choices),
    }


def teach_form(press: Press, thread: str) -> Block:
    fields = [
        text_field("words", "What should I remember?", hint="One on each line", optional=True),
        file_field("Or a file: text, Markdown, PDF, Word or CSV"),
        choice_field("kind", "These are", {str(kind): name for kind, name in KIND_NAMES.items()}),
        *([choice_field("scope", "For", _SCOPES)] if not is_private_talk(thread) else []),
    ]
    return form(press, thread, "Add to the brand kit", "Remember", fields)


def correct_form(press: Press, thread: str, entry: Entry) -> Block:
    warning = note("Posts that rely on a changed fact will need approval again.")
    fields = [
        text_field("words", KIND_NAMES[entry.kind], entry.text),
        *([warning] if entry.kind == "fact" else []),
    ]
    return form(press, thread, "Correct", "Save", fields)


def lesson_form(press: Press, post: Post) -> Block:
    fields = [
        text_field("words", "What should I do from now on?", shortened(post.lesson or "", 1000)),
        choice_field("scope", "For", _SCOPES),
    ]
    return form(press, post.thread, "Remember a lesson", "Remember", fields)
