"""The forms of a plan and of a post."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from bot.slack.buttons import Press
from bot.views.blocks import Block, labelled, note, rows
from bot.views.fields import (
    choice_field,
    field,
    form,
    link_field,
    text_field,
)
from copydesk.calendar.dated_words import named_days
from copydesk.campaigns.plans import Plan
from copydesk.campaigns.suggestions import Suggestions
from copydesk.networks import NETWORKS
from copydesk.posts.post import Post
from copydesk.requests import Rewrite
from copydesk.text.wording import shortened

_SHAPES = {
    "same": "As it is",
    "post": "A plain post",
    "thread": "A thread",
    "slides": "A carousel",
    "script": "A video, with a script",
}
_FROM_SUGGESTIONS = {
    "ideas": (
        "Write posts from your ideas, one for each.",
        "Say which, where and when, if you like: ideas 1 and 3, on LinkedIn, next week.",
    ),
    "critique": (
        "Write a better version of the copy that you critiqued, following your notes.",
        "Add anything that you disagree with, or where it is to go.",
    ),
}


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
    network = NETWORKS[post.network]
    fields = [text_field("words", "What should change?", hint="Less salesy", optional=True)]
    if network.is_social:
        shapes = {
            id: label for id, label in _SHAPES.items() if id != "thread" or network.has_threads
        }
        comment = {"drop": "Remove it"} if post.extras.comment else {"add": "Write one"}
        fields += [
            choice_field("shape", "Format", shapes),
            choice_field("comment", "First comment", {"same": "As it is"} | comment),
        ]
    return form(press, post.thread, f"Rewrite post {post.number}", "Rewrite", fields)


def chosen_format(values: Mapping[str, str]) -> Rewrite | None:
    """None if the form left it as it is."""
    shape, comment = values.get("shape", "same"), values.get("comment", "same")
    if shape == comment == "same":
        return None
    add = [shape] * (shape in ("slides", "script")) + ["first comment"] * (comment == "add")
    drop = [kind for kind in ("slides", "script") if shape not in ("same", kind)]
    said = [f"Make it {_SHAPES[shape].lower()}."] * (shape != "same")
    said += [f"{comment.capitalize()} the first comment."] * (comment != "same")
    return Rewrite(
        instruction=" ".join(said),
        as_threads=None if shape == "same" else shape == "thread",
        add_extras=add,
        drop_extras=drop + ["first comment"] * (comment == "drop"),
    )


def make_posts_form(press: Press, suggestions: Suggestions) -> Block:
    usual, hint = _FROM_SUGGESTIONS[suggestions.kind]
    fields = [text_field("words", "What should I write?", usual), note(hint)]
    return form(press, suggestions.thread, "Make posts", "Write", fields)


def move_form(press: Press, post: Post, now: datetime) -> Block:
    start = post.at if post.at and post.at > now else now + timedelta(hours=1)
    local = start.astimezone(ZoneInfo(post.zone))
    fields = [
        field("day", "Day", {"type": "datepicker", "initial_date": f"{local:%Y-%m-%d}"}),
        field(
            "time", f"Time ({post.zone})", {"type": "timepicker", "initial_time": f"{local:%H:%M}"}
        ),
    ]
    if post.approved_by and named_days(post.words.with_extras):
        fields.append(note("Its copy names a day, so on another day it needs approval again."))
    return form(press, post.thread, f"Move post {post.number}", "Move", fields)


def assign_form(press: Press, post: Post) -> Block:
    who = field("member", "Who posts it?", {"type": "users_select", "initial_user": post.poster})
    return form(press, post.thread, f"Assign post {post.number}", "Assign", [who])


def link_form(press: Press, post: Post) -> Block:
    return form(press, post.thread, f"Link to post {post.number}", "Save", [link_field()])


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
