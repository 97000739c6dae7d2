"""A post's card."""

from collections.abc import Mapping
from datetime import datetime

from bot.buttons import Press, Verb
from bot.views.blocks import (
    Block,
    Message,
    actions,
    button,
    escape,
    labelled,
    menu,
    note,
    pictures,
    rows,
    section,
)
from bot.views.marks import marked_copy
from bot.views.reminder import OUTCOMES
from copydesk.networks import NETWORKS
from copydesk.posts import Post
from copydesk.wording import shortened


def post_card(post: Post, now: datetime, uploads: Mapping[str, str]) -> Message:
    network = NETWORKS[post.network]
    title = f"Post {post.number}  ·  {network.name}"
    is_draft = post.state == "draft"
    shown = post if is_draft else post.but(advice=(), concerns=())
    lengths = ", ".join(f"{network.length(part):,}" for part in post.words.parts)
    blocks = [
        section(f"*{title}*\n{post.when[0].upper()}{post.when[1:]}"),
        *marked_copy(shown, post.open_problems if is_draft else []),
        *pictures(post.pictures, uploads),
        *rows(_details(post)),
        note(
            _status(post, now),
            f"{lengths} / {post.limit:,}",
            "Word for word" if post.word_for_word else "",
        ),
    ]
    if not post.is_closed:
        blocks.append(_choices(post, now))
    if post.lesson is not None:
        offer = section("Shall I learn from this for later campaigns?")
        blocks.append(offer | {"accessory": button("Remember", _press(post, "remember"))})
    return Message(f"{title}: {escape(shortened(post.text, 150))}", blocks)


def _details(post: Post) -> list[Block]:
    details = [labelled("Source", shortened(url, 500)) for url in post.cites[:5]]
    if post.shot and not post.pictures:
        details.append(labelled("📷 Picture to come", post.shot))
    if post.overridden:
        last = next(change for change in reversed(post.history) if change.action == "overrode")
        details.append(labelled("Approved in spite of", shortened(last.note, 600)))
    if post.results:
        details.append(labelled("Results", post.results))
    return details


def _status(post: Post, now: datetime) -> str:
    if post.is_closed:
        return OUTCOMES[post.state].format(post.history[-1].by).removesuffix(".")
    if post.rewriting:
        return "✍️ Being rewritten"
    if post.state == "due":
        return f"⏰ Due now. Approved by <@{post.approved_by}>"
    if post.state == "scheduled":
        return f"✅ Approved by <@{post.approved_by}>. A reminder will come"
    if post.has_passed(now):
        return "⚠️ Its time has passed"
    edits = [change for change in post.history if change.text_before]
    if edits and edits[-1].action != "rewritten":
        return f"Draft, {edits[-1].action} by <@{edits[-1].by}>"
    return "Draft, rewritten" if edits else "Draft"


def _choices(post: Post, now: datetime) -> Block:
    problems = post.open_problems
    more: dict[str, Verb] = {
        "Move": "move",
        "Post now": "post_now",
        "Picture": "picture",
        "Versions": "versions",
        "Skip": "skip",
    }
    if problems or post.state == "due":
        del more["Post now"]
    if post.text_version == 1:
        del more["Versions"]
    first: dict[str, Verb] = {}
    if post.state == "draft" and post.has_passed(now):
        first = {"Move": "move"} if problems else {"Post now": "post_now", "Move": "move"}
    elif post.state == "draft" and not problems:
        first = {"Approve": "approve"}
    elif post.state == "draft" and all(problem.can_be_overridden for problem in problems):
        first = {"Approve anyway": "override"}
    elif any(problem.kind == "media" for problem in problems):
        first = {"Picture": "picture"}
    labels: dict[str, Verb] = first | {"Edit": "edit"}
    if post.state == "draft":
        labels["Rewrite"] = "rewrite"
    buttons = [
        button(label, _press(post, verb), "primary" if verb in ("approve", "post_now") else None)
        for label, verb in labels.items()
    ]
    return actions(*buttons, menu({label: _press(post, verb) for label, verb in more.items()}))


def _press(post: Post, verb: Verb) -> Press:
    return Press(verb=verb, subject=post.id, seen=str(post.version))
