"""The forms that hold a post's words: to edit them, copy them, or go back to earlier ones."""

from collections.abc import Mapping

from bot.slack.buttons import Press
from bot.views.blocks import Block, note, passage
from bot.views.fields import FIELD_LIMIT, choice_field, form, link_field, text_field
from copydesk.calendar.slots import local_time
from copydesk.networks import NETWORKS
from copydesk.posts.post import Post
from copydesk.posts.versions import Version, versions_of
from copydesk.text.extras import PART_BREAK, Extras, parts_of

VERSIONS_SHOWN = 10
_OF_A_VERSION = 1500
# A modal holds 100 blocks.
_FIELDS_TO_COPY = 90


def edit_form(press: Press, post: Post) -> Block:
    network, extras, fields = NETWORKS[post.network], post.extras, []
    if network.title_limit:
        title = post.title[: FIELD_LIMIT // 2]
        fields.append(text_field("title", network.title_name, title, optional=True))
    if network.has_preview or extras.preview:
        fields += _fields("preview", "Preview text", extras.preview)
    copy = _fields("copy", "Copy", post.text, is_needed=True)
    if not network.is_social:
        copy.append(text_field(f"copy{len(copy)}", "More, if you need the room", optional=True))
    fields += copy
    if post.is_thread:
        fields.append(note("A line of --- ends each part of the thread."))
    if extras.slides:
        fields += _fields("slides", "Slides", PART_BREAK.join(extras.slides))
        fields.append(note("A line of --- ends each slide. One that begins Shot: is not printed."))
    if extras.script:
        fields += _fields("script", "Script", extras.script)
        fields.append(note("Timecodes and lines that begin Shot: are not checked. The rest is."))
    if network.is_social or extras.comment:
        fields += _fields("comment", "First comment", extras.comment)
    voids = "Saving a change withdraws its approval." if post.approved_by else ""
    limit = note(f"{network.name} allows {post.limit:,} characters. {voids}".strip())
    return form(press, post.thread, f"Edit post {post.number}", "Save", [*fields, limit])


def _fields(name: str, label: str, text: str, *, is_needed: bool = False) -> list[Block]:
    return [
        text_field(
            f"{name}{i}",
            f"{label}, continued" if i else label,
            part.strip(),
            optional=i > 0 or not is_needed,
        )
        for i, part in enumerate(copy_parts(text))
    ]


def copy_parts(text: str) -> list[str]:
    """Long copy in fields with room to type. A field holds 3,000 UTF-16 units at most."""
    if len(text.encode("utf-16-le")) // 2 <= FIELD_LIMIT:
        return [text]
    size = FIELD_LIMIT * 5 // 6 if max(text) <= "\uffff" else FIELD_LIMIT // 2
    parts = []
    while len(text) > size:
        breaks = (text.rfind(mark, size // 2, size) + 1 for mark in "\n ")
        end = next((at for at in breaks if at), size)
        parts.append(text[:end])
        text = text[end:]
    return [*parts, text]


def edited_copy(before: str, values: Mapping[str, str], name: str = "copy") -> str:
    """Joins the fields with the white space that stood between them, which Slack trims."""
    if f"{name}0" not in values:
        return before
    joined = ""
    parts = copy_parts(before)
    for i in range(sum(field.startswith(name) for field in values)):
        value = values[f"{name}{i}"]
        part = parts[i] if i < len(parts) else "\n\nA new paragraph"
        lead = part[: len(part) - len(part.lstrip())] if part.strip() else ""
        joined += lead + value.strip() + part[len(part.rstrip()) :]
    return joined.strip()


def edited_extras(before: Extras, values: Mapping[str, str]) -> Extras:
    return Extras(
        preview=edited_copy(before.preview, values, "preview"),
        slides=tuple(parts_of(edited_copy(PART_BREAK.join(before.slides), values, "slides"))),
        script=edited_copy(before.script, values, "script"),
        comment=edited_copy(before.comment, values, "comment"),
    )


def copy_form(press: Press, post: Post) -> Block:
    """A phone copies a message only whole, but copies a field alone."""
    parts = list(enumerate(post.words.parts, 1))[post.live.parts :]
    texts = [(NETWORKS[post.network].title_name, post.title)] if post.title else []
    texts += [(f"Part {number}" if post.is_thread else "Copy", part) for number, part in parts]
    texts += [(piece.heading, piece.text) for piece in post.extras.pieces]
    boxes = [(label, piece.strip()) for label, text in texts for piece in copy_parts(text)]
    fields = [
        text_field(f"paste{i}", label, text, optional=True)
        for i, (label, text) in enumerate(boxes[:_FIELDS_TO_COPY])
    ]
    if boxes[_FIELDS_TO_COPY:]:
        fields.append(note("The rest does not fit here. It is in the reminder, and in its file."))
    hint = note("Select all in a field, and copy it. A change here is not kept.")
    blocks = [hint, *fields, link_field()]
    return form(press, post.thread, f"Copy post {post.number}", "Posted", blocks)


def versions_form(press: Press, post: Post) -> Block:
    blocks, choices = [], {}
    for number, version in list(enumerate(versions_of(post), 1))[::-1][: VERSIONS_SHOWN + 1]:
        if version.position is None:
            blocks.append(note(f"*Version {number}*, on the card", *_credits(version, post.zone)))
            continue
        text = version.words.words.laid_out
        blocks.append(note(f"*Version {number}*", *_credits(version, post.zone)))
        blocks += passage(text[:_OF_A_VERSION], "quote")
        if more := len(text[_OF_A_VERSION:]):
            blocks.append(note(f"And {more:,} more characters, which are restored too."))
        choices[str(version.position)] = f"Version {number}"
    restore = choice_field("version", "Go back to", choices)
    return form(
        press, post.thread, f"Versions of post {post.number}", "Restore", [*blocks, restore]
    )


def _credits(version: Version, zone: str) -> list[str]:
    written = f"written by <@{version.author}>" if version.author else "written by Copydesk"
    if not (change := version.change):
        return [written]
    how = {"rewritten": "asked for", "restored": "restored"}.get(change.action)
    asked = f"{how} by <@{change.by}>" if how and change.by else ""
    return [written, asked, local_time(change.at, zone)]
