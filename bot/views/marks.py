"""A draft's words with what is wrong marked in them."""

from collections.abc import Sequence

from bot.views.blocks import Block, labelled, line, passage, rows, section, words
from copydesk.checks import Problem
from copydesk.posts.post import Draft
from copydesk.text.wording import shortened

PROBLEMS_SHOWN = 12
_HOW_TO_FILL = "Use Edit, or tell me in this thread what goes in the gap."
_LABELS = {
    "claim": "Unsupported",
    "placeholder": "Gap",
    "banned": "Banned",
    "markdown": "Markdown",
    "emoji": "Custom emoji",
    "account": "No account",
    "media": "No picture",
    "picture": "Picture not shown",
}


def marked_copy(draft: Draft, problems: Sequence[Problem]) -> list[Block]:
    shown = problems[:PROBLEMS_SHOWN]
    marks = [(problem.start, problem.end) for problem in shown if problem.text]
    body_at = len(draft.words.whole) - len(draft.text)
    remarks = [
        labelled(f"⛔ {_LABELS.get(p.kind, 'Over the limit')}", shortened(str(p), 500))
        for p in shown
    ]
    if len(problems) > len(shown):
        remarks.append(labelled("⛔ And", f"{len(problems) - len(shown)} more"))
    if any(problem.kind == "placeholder" for problem in shown):
        remarks.append(line(words(_HOW_TO_FILL, "italic")))
    # Words that are marked need no second remark.
    marked = tuple(f"“{problem.text}”: " for problem in shown if problem.text)
    remarks += [labelled("⚠️ Look first", c) for c in draft.concerns if not c.startswith(marked)]
    remarks += [labelled("💬 Reviewer", advice) for advice in draft.advice]
    pieces, at = [], len(draft.words.whole) + 1
    for piece in draft.extras.pieces:
        in_it = [(start - at, end - at) for start, end in marks]
        pieces += [section(f"*{piece.heading}*"), *passage(piece.text, "quote", in_it)]
        at += len(piece.text) + 1
    return [
        *passage(draft.title, "section", marks, bold=True),
        *passage(draft.text, "quote", [(start - body_at, end - body_at) for start, end in marks]),
        *pieces,
        *passage(draft.gloss and f"Machine translation: {draft.gloss}", "section"),
        *rows(remarks),
    ]
