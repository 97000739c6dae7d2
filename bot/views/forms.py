"""The forms of a plan and of a post."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from bot.slack.buttons import Press
from bot.views.blocks import Block, labelled, note, passage, rows
from bot.views.fields import FIELD_LIMIT, choice_field, field, file_field, form, text_field
from copydesk.calendar.dated_words import named_days
from copydesk.calendar.slots import local_time
from copydesk.campaigns.plans import Plan
from copydesk.networks import NETWORKS
from copydesk.posts.post import Picture, Post
from copydesk.text.lengths import utf16_units
from copydesk.text.wording import shortened

VERSIONS_SHOWN = 10


def change_plan_form(press: Press, plan: Plan) -> Block:
    words = text_field("words", "What should change?", hint="Six posts, and no discount")
    return form(press, plan.thread, "Change plan", "Send", [words])


def one_post_form(press: Press, thread: str, zone: str) -> Block:
    fields = [
        text_field("words", "The post, word for word"),
        choice_field("network", "Network", {id: network.name for id, network in NETWORKS.items()}),
        field("day", "Day", {"type": "datepicker"}, optional=True),
        field("time", f"Time ({zone})", {"type": "timepicker"}, optional=True),
        note("With no day or time, it is due as soon as it is approved."),
    ]
    return form(press, thread, "Write one post", "Make a draft", fields)


def rewrite_form(press: Press, post: Post) -> Block:
    words = text_field("words", "What should change?", hint="Less salesy", optional=True)
    return form(press, post.thread, f"Rewrite post {post.number}", "Rewrite", [words])


def edit_form(press: Press, post: Post) -> Block:
    network = NETWORKS[post.network]
    parts = copy_parts(post.text)
    fields = [
        text_field(f"copy{i}", "Copy, continued" if i else "Copy", part.strip(), optional=i > 0)
        for i, part in enumerate(parts)
    ]
    if network.title_limit:
        fields.insert(
            0, text_field("title", "Title", post.title[: FIELD_LIMIT // 2], optional=True)
        )
    if post.is_thread:
        fields.append(note("A line of --- ends each part of the thread."))
    voids = "Saving a change withdraws its approval." if post.approved_by else ""
    limit = note(f"{network.name} allows {post.limit:,} characters. {voids}".strip())
    return form(press, post.thread, f"Edit post {post.number}", "Save", [*fields, limit])


def move_form(press: Press, post: Post, now: datetime) -> Block:
    start = post.at if post.at and post.at > now else now + timedelta(hours=1)
    local = start.astimezone(ZoneInfo(post.zone))
    fields = [
        field("day", "Day", {"type": "datepicker", "initial_date": f"{local:%Y-%m-%d}"}),
        field(
            "time", f"Time ({post.zone})", {"type": "timepicker", "initial_time": f"{local:%H:%M}"}
        ),
    ]
    if post.approved_by and named_days(post.words.whole):
        fields.append(note("Its copy names a day, so on another day it needs approval again."))
    return form(press, post.thread, f"Move post {post.number}", "Move", fields)


def assign_form(press: Press, post: Post) -> Block:
    who = field("member", "Who posts it?", {"type": "users_select", "initial_user": post.poster})
    return form(press, post.thread, f"Assign post {post.number}", "Assign", [who])


def link_form(press: Press, post: Post) -> Block:
    return form(press, post.thread, f"Link to post {post.number}", "Save", [_link_field()])


def copy_form(press: Press, post: Post) -> Block:
    """A phone copies a message only whole, but copies a field alone."""
    parts = list(enumerate(post.words.parts, 1))[post.live.parts :]
    texts = [("Title", post.title)] if post.title else []
    texts += [
        (f"Part {number}" if post.is_thread else "Copy", piece.strip())
        for number, part in parts
        for piece in copy_parts(part)
    ]
    fields = [
        text_field(f"paste{i}", label, text, optional=True)
        for i, (label, text) in enumerate(texts[:90])
    ]
    hint = note("Select all in a field, and copy it. A change here is not kept.")
    blocks = [hint, *fields, _link_field()]
    return form(press, post.thread, f"Copy post {post.number}", "Posted", blocks)


def _link_field() -> Block:
    return field("link", "Live link", {"type": "url_text_input"}, optional=True)


def override_form(press: Press, post: Post) -> Block:
    claims = rows(
        [labelled("⛔", shortened(str(problem), 300)) for problem in post.open_problems[:40]]
    )
    reason = text_field(
        "words", "How do you know that this is right?", hint="It goes on the record"
    )
    return form(
        press, post.thread, f"Approve post {post.number}", "Approve anyway", [*claims, reason]
    )


def picture_form(press: Press, post: Post) -> Block:
    keep = choice_field("keep", "Its present pictures", {"keep": "Keep", "remove": "Remove"})
    alts = [picture.alt for picture in post.pictures] or [post.alt]
    # One that no field can hold is over every network's limit too, and must be written anew.
    first, *others = (alt if utf16_units(alt) <= FIELD_LIMIT else "" for alt in alts)
    fields = [
        text_field("words", "The picture or video to make", post.shot, optional=True),
        file_field("Attach pictures", "png", "jpg", "jpeg", "gif", "webp"),
        text_field("alt", "Alt text", first, optional=True),
        *(
            text_field(f"alt{number}", f"Alt text of picture {number}", alt, optional=True)
            for number, alt in enumerate(others, 2)
        ),
        *([keep] if post.pictures else []),
    ]
    return form(press, post.thread, f"Picture for post {post.number}", "Save", fields)


def edited_pictures(
    post: Post, values: dict[str, str], attached: Sequence[tuple[str, str]]
) -> list[Picture]:
    """The first alt text is that of the new pictures, if there are any."""
    alt = values.get("alt", "").strip()
    typed = ["" if attached else alt]
    typed += [values.get(f"alt{n}", "").strip() for n in range(2, len(post.pictures) + 1)]
    kept = [p.but(alt=new or p.alt) for p, new in zip(post.pictures, typed, strict=False)]
    added = [Picture(file=file, alt=alt or name) for name, file in attached]
    return added if values.get("keep") == "remove" else kept + added


def versions_form(press: Press, post: Post) -> Block:
    earlier = [(at, change) for at, change in enumerate(post.history) if change.text_before]
    blocks, choices = [], {}
    for number, (position, change) in list(enumerate(earlier, 1))[::-1][:VERSIONS_SHOWN]:
        by = f"<@{change.by}>" if change.by else "Copydesk"
        ended = f"{change.action} by {by}, {local_time(change.at, post.zone)}"
        text = f"{change.title_before}\n{change.text_before}".strip()
        blocks += [note(f"*Version {number}*", ended), *passage(text[:1500], "quote")]
        choices[str(position)] = f"Version {number}"
    restore = choice_field("version", "Go back to", choices)
    return form(
        press, post.thread, f"Versions of post {post.number}", "Restore", [*blocks, restore]
    )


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


def edited_copy(before: str, values: dict[str, str]) -> str:
    """Joins the fields with the white space that stood between them, which Slack trims."""
    joined = ""
    parts = copy_parts(before)
    for i in range(sum(name.startswith("copy") for name in values)):
        value = values[f"copy{i}"]
        part = parts[i] if i < len(parts) else " "
        lead = part[: len(part) - len(part.lstrip())] if part.strip() else ""
        joined += lead + value.strip() + part[len(part.rstrip()) :]
    return joined.strip()
