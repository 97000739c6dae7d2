"""A change to the brand kit while it is read, and as a preview by kind."""

from collections import Counter
from itertools import groupby
from operator import itemgetter

from bot.slack.buttons import Press, Verb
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
    rich,
    rows,
    section,
    words,
)
from bot.views.kit import KIND_NAMES, product_of
from copydesk.brands.brand import is_a_brand
from copydesk.kit.edits import Edit
from copydesk.kit.proposals import DoubtedPost, Proposal

PAGE = 25
HEADING = "Change the brand kit?"
_REPLACED, _FORGOTTEN, _LEFT_OUT = "To replace", "To forget", "Left out"
_GROUPS = [_REPLACED, _FORGOTTEN, *KIND_NAMES.values(), _LEFT_OUT]
_DOUBTED = "Approved posts that give the old value"
_CHOOSE = "If one is about something else, choose `Keep approved` in its ⋯ menu before you apply."
_ONLY_ADDED = (
    "What is listed under Facts replaces nothing. To change an older fact instead, click Cancel, "
    "say “show the brand kit”, and choose `Correct` in that fact's ⋯ menu."
)
RECHECKED = (
    "Until you click, approved posts go out as they are. "
    "After it, one that no longer passes its checks will need approval again."
)
# Two of them fit in a block.
_LONGEST = 1400


def proposal_card(proposal: Proposal | None, brand: str) -> Message:
    if proposal is None:
        return Message("Expired", [note("This preview has expired.")])
    cancel = button("Cancel", _press("drop_proposal", proposal))
    match proposal.state:
        case "cancelled":
            return Message(HEADING, [note(HEADING, f"Cancelled by <@{proposal.cancelled_by}>.")])
        case "open":
            doing = "Sorting that for" if proposal.wants == "teach" else "Looking through"
            progress = f"{proposal.parts_read} of {proposal.parts} parts read" * (
                proposal.parts > 1
            )
            if proposal.parts_read == proposal.parts > 1:
                progress = "Comparing it with what the kit holds"
            summary = f"{doing} the brand kit…"
            return Message(summary, [note(summary, progress), actions(cancel)])
        case "failed":
            return _failure(proposal, cancel)
    return _preview(proposal, brand, cancel)


def _failure(proposal: Proposal, cancel: Block) -> Message:
    summary = "I could not finish that, so the brand kit has not changed."
    kept = "I kept what you sent, so you need only click Retry."
    if proposal.wants == "compare":
        summary = "I could not compare that with what was taught while it waited."
        kept = "The kit holds both. Click Retry to look for entries that disagree."
    if 0 < proposal.parts_read < proposal.parts:
        kept += f" {proposal.parts_read} of {proposal.parts} parts are already read."
    retry = button("Retry", _press("retry_proposal", proposal), "primary")
    text = f"{summary} {proposal.failure} {kept}"
    return Message(summary, [rich(line(words(text))), actions(retry, cancel)])


def _preview(proposal: Proposal, brand: str, cancel: Block) -> Message:
    edits = proposal.edits
    order = sorted(range(len(edits)), key=lambda n: _GROUPS.index(group_of(edits[n])))
    listed = [*((group_of(edits[n]), n) for n in order), *_posts(proposal)]
    last_page = (len(listed) - 1) // PAGE
    page = min(proposal.page, last_page)
    tally = Counter(group for group, _ in listed)
    whose = dict.fromkeys(_whose(edit.scope, brand) for edit in edits)
    blocks = [
        section(f"*{HEADING}*"),
        note(f"For {escape(' and '.join(whose))}", *(f"{k}: {n:,}" for k, n in tally.items())),
    ]
    for group, members in groupby(listed[page * PAGE :][:PAGE], itemgetter(0)):
        row, hint = (_post_row, _CHOOSE) if group == _DOUBTED else (_row, "")
        blocks += [note(f"*{group}*", hint), *(row(proposal, position) for _, position in members)]
    blocks += rows([line(words(remark)) for remark in proposal.remarks])
    if any(edit.is_kept and edit.is_news and not edit.old for edit in edits):
        blocks.append(note(_ONLY_ADDED))
    if any(e and e.kind in ("fact", "banned", "limit") for x in edits for e in (x.old, x.new)):
        blocks.append(note(RECHECKED))
    if proposal.serves_its_thread:
        blocks.append(note("The writing in this thread already uses these. Apply keeps them."))
    turns: dict[str, tuple[Verb, int]] = {
        "Previous": ("proposal_back", page - 1),
        "Next": ("proposal_on", page + 1),
    }
    paging = [
        button(label, _press(verb, proposal, to))
        for label, (verb, to) in turns.items()
        if 0 <= to <= last_page
    ]
    if paging:
        blocks.append(note(f"Page {page + 1} of {last_page + 1}. Apply takes every page."))
    apply = button("Apply", _press("apply_proposal", proposal, proposal.version), "primary")
    return Message(HEADING, [*blocks, actions(apply, cancel, *paging)])


def in_words(edit: Edit) -> str:
    old, new = (_cut(entry.text) if entry else "" for entry in (edit.old, edit.new))
    text = f"Replace “{old}” with “{new}”" if old and new else f"Forget “{old}”" if old else new
    if edit.old and edit.old.kind == "banned" and not new:
        text = f"Allow “{old}” again"
    product = product_of(entry) if (entry := edit.new or edit.old) else ""
    return f"{text}  ({product})" if product else text


def _row(proposal: Proposal, position: int) -> Block:
    edit = proposal.edits[position]
    choice = {"Do not change" if edit.old else "Leave out": _press("leave_out", proposal, position)}
    if not edit.is_kept:
        is_a_line = not edit.old and edit.new and edit.new.kind == "fact"
        choice = {
            "Keep as a fact" if is_a_line else "Put back": _press("put_in", proposal, position)
        }
    return {
        "type": "section",
        "text": plain(in_words(edit)),
        "accessory": menu(choice),
    }


def _posts(proposal: Proposal) -> list[tuple[str, int]]:
    return [(_DOUBTED, position) for position in range(len(proposal.posts))]


def post_in_words(post: DoubtedPost) -> str:
    fate = "Keeps its approval" if post.kept_by else "Will need approval again"
    return f"{fate}: {post.name}\n“{_cut(post.excerpt)}”"


def _post_row(proposal: Proposal, position: int) -> Block:
    post = proposal.posts[position]
    choice = {"Keep approved": _press("keep_approval", proposal, position)}
    if post.kept_by:
        choice = {"Do not keep approved": _press("drop_approval", proposal, position)}
    return {"type": "section", "text": plain(post_in_words(post)), "accessory": menu(choice)}


def group_of(edit: Edit) -> str:
    if not edit.is_kept:
        return _LEFT_OUT
    if edit.new is None:
        return _FORGOTTEN
    return _REPLACED if edit.old else KIND_NAMES[edit.new.kind]


def _whose(scope: str, brand: str) -> str:
    return brand if is_a_brand(scope) else "this conversation only"


def _cut(text: str) -> str:
    """Its lines are kept, so that an example reads as the post that it is."""
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "…"


def _press(verb: Verb, proposal: Proposal, seen: int | str = "") -> Press:
    return Press(verb=verb, subject=proposal.id, seen=str(seen))
