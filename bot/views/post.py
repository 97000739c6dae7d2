"""A post's card."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from bot.slack.buttons import Verb, press_on
from bot.views.blocks import (
    Block,
    Message,
    actions,
    button,
    escape,
    labelled,
    line,
    link,
    menu,
    note,
    pictures,
    rows,
    section,
    words,
)
from bot.views.listing import Listed
from bot.views.marks import marked_copy
from bot.views.reminder import account_line, live_link, outcome_in_words
from bot.views.results import figures_button, result_lines
from bot.views.sources import checks_run
from copydesk.accounts.unknown import about_unknown
from copydesk.calendar.slots import local_time
from copydesk.checks import Problem, postiz
from copydesk.checks.shapes import remarks_on_shapes
from copydesk.conversations.places import is_in_a_dm
from copydesk.networks import NETWORKS
from copydesk.posts.post import Post
from copydesk.text.lengths import word_count
from copydesk.text.wording import counted, shortened

_LENGTHS_SHOWN = 12
_SETTLE_A_DOUBT: dict[str, Verb] = {"It is live": "posted", "It is not": "not_live", "Skip": "skip"}


def post_card(
    post: Post, now: datetime, uploads: Mapping[str, str], clashes: Sequence[Listed | None]
) -> Message:
    # Its buttons come with the pictures that this very card shows.
    post = post.but(shown_pictures=list(uploads))
    network = NETWORKS[post.network]
    title = f"Post {post.number}  ·  {network.name}"
    is_draft = not (post.approved_by or post.is_closed)
    shown = post if is_draft else post.but(advice=(), concerns=())
    blocks = [
        section(f"*{title}*\n{post.when[0].upper()}{post.when[1:]}"),
        *account_line(post),
        *marked_copy(shown, post.open_problems if is_draft else []),
        *pictures(post.pictures, uploads),
        *rows([*_details(post), *map(_clash, clashes)]),
        *live_link(post, *figures_button(post)),
        *(checks_run(post) if post.state != "skipped" else ()),
        note(
            _status(post, now),
            f"For <@{post.own_approver}> to approve" * bool(is_draft and post.own_approver),
            _route(post),
            _lengths(post),
            _faithfulness(post),
        ),
    ]
    if post.state == "unknown" and post.delivery.trouble:
        blocks.append(actions(*_buttons(post, _SETTLE_A_DOUBT)))
    elif not (post.is_closed or post.delivery.publication):
        blocks.append(_choices(post, now))
    elif post.state == "skipped" and not post.live.parts:
        blocks.append(actions(*_buttons(post, {"Bring back": "unskip"})))
    # Words that a check has stopped are no example to follow.
    is_sound = post.state not in ("due", "unknown", "posted") and not post.open_problems
    if post.learning.lesson is not None and is_sound:
        offer = section("Shall I learn from this for later campaigns?")
        blocks.append(offer | {"accessory": button("Remember", press_on(post, "remember"))})
    return Message(f"{title}: {escape(shortened(post.text, 150))}", blocks)


def _faithfulness(post: Post) -> str:
    if post.word_for_word:
        return "Word for word" + ", with link tracking added" * bool(post.tracked_links)
    return "Link tracking added" * bool(post.tracked_links)


def _lengths(post: Post) -> str:
    network = NETWORKS[post.network]
    if not network.is_social:
        return counted(word_count(post.text), "word")
    lengths = [network.length(part) for part in post.words.parts]
    if len(lengths) > _LENGTHS_SHOWN:
        return f"{len(lengths)} parts, the longest {max(lengths):,} / {post.limit:,}"
    return f"{', '.join(f'{length:,}' for length in lengths)} / {post.limit:,}"


def _details(post: Post) -> list[Block]:
    cites = post.checks.cites if post.checks else ()
    details = [labelled("Source", shortened(url, 500)) for url in cites[:5]]
    if post.unknown_accounts and not (post.approved_by or post.is_closed):
        details.append(labelled("⚠️ Account", about_unknown(post.unknown_accounts, post.account)))
    if post.shot and not post.pictures:
        details.append(labelled("📷 Picture to come", post.shot))
    if post.shot and post.alt and not post.pictures:
        details.append(labelled("Alt text", post.alt))
    if not post.is_closed:
        sizes = [picture.size for picture in post.pictures]
        details += [
            labelled("⚠️ Shape", r) for r in remarks_on_shapes(sizes, NETWORKS[post.network])
        ]
    if post.hold and not post.is_closed:
        until = post.hold.until and f"Until {local_time(post.hold.until, post.zone)}"
        details.append(labelled("⏸️ On hold", until or "It will not go out until it is released"))
    if post.route.why_a_reminder and post.state in ("draft", "scheduled"):
        details.append(labelled("To be posted by hand", post.route.why_a_reminder))
    if post.account and post.account.fault and post.route.via and not post.is_closed:
        details.append(labelled("⚠️ Publishing would fail now", post.account.fault))
    if post.own_approver not in ("", post.owner) and is_in_a_dm(post.thread):
        unseen = "Its account's approver cannot see this conversation. Ask for it in a channel."
        details.append(labelled("⚠️ Cannot be approved here", unseen))
    drops_alt_text = post.route.via == postiz.NAME and postiz.drops_alt_text(post.network)
    if drops_alt_text and post.pictures and not post.is_closed:
        network = NETWORKS[post.network].name
        details.append(labelled("⚠️ No alt text", f"Postiz does not pass it on to {network}."))
    is_a_paid_feature = post.extras.comment and not NETWORKS[post.network].has_threads
    if is_a_paid_feature and post.route.via == "Buffer" and not post.is_closed:
        needs = "Buffer sends it only on a paid plan. On the free one, both come as a reminder."
        details.append(labelled("⚠️ First comment", needs))
    if post.overridden:
        last = next(change for change in reversed(post.history) if change.action == "overrode")
        details.append(labelled("Approved in spite of", shortened(last.note, 600)))
    if post.delivery.trouble and post.state == "unknown":
        where = f" for {post.words.name_of(post.part_in_doubt)}" if post.part_in_doubt else ""
        details.append(labelled(f"Please look{where}", post.delivery.trouble))
    if post.live.parts and post.state != "posted":
        details.append(labelled("Live so far", f"Up to {post.words.name_of(post.live.parts)}"))
    return details + result_lines(post)


def _clash(other: Listed | None) -> Block:
    """None stands for a post that may not be shown here."""
    if other is None:
        return line(words("⚠️ Collides  ", "bold"), words("with another post"))
    where = link(other.url, f"post {other.post.number}")
    return line(
        words("⚠️ Collides  ", "bold"),
        words("with another campaign's "),
        where,
        words(f", {other.post.when}"),
    )


def _route(post: Post) -> str:
    if post.state not in ("draft", "scheduled") or (post.hold and post.approved_by):
        return ""
    if post.route.via:
        return f"*Will be published* through {post.route.via}"
    return f"A reminder will come for <@{post.poster}>"


def _status(post: Post, now: datetime) -> str:
    approval = f"Approved by <@{post.approved_by}>"
    if post.is_closed:
        by = post.history[-1].by
        outcome = (
            outcome_in_words(post.state, by) if by else f"✅ Published through {post.route.via}"
        )
        return outcome.removesuffix(".")
    if post.rewriting:
        return "✍️ Being rewritten"
    if post.state == "unknown":
        looking = "" if post.delivery.trouble else ", so I am looking it up"
        return f"❓ Unknown: {post.route.via} has not confirmed it{looking}"
    if post.delivery.publication:
        return f"📤 Being published through {post.route.via}. {approval}"
    if post.state == "due":
        return f"⏰ Due now. {approval}"
    if post.state == "scheduled":
        return f"✅ {approval}"
    if post.approved_by:
        return f"⚠️ Held back, and needs a new time. {approval}"
    if post.has_passed(now) or post.state == "missed":
        return "⚠️ Missed. Its time has passed"
    edits = [change for change in post.history if change.text_before]
    if edits and edits[-1].action != "rewritten":
        return f"Draft, {edits[-1].action} by <@{edits[-1].by}>"
    return "Draft, rewritten" if edits else "Draft"


def _choices(post: Post, now: datetime) -> Block:
    problems, is_draft = post.open_problems, not post.approved_by
    more: dict[str, Verb] = {
        "Move": "move",
        "Assign": "assign",
        "Post now": "post_now",
        "Picture": "picture",
        "Skip": "skip",
    }
    if problems or post.state == "due" or post.hold:
        del more["Post now"]
    first: dict[str, Verb] = {}
    if post.state == "missed" or (is_draft and post.has_passed(now)):
        first = (
            {"Move": "move"} if problems or post.hold else {"Post now": "post_now", "Move": "move"}
        )
    elif is_draft and not problems:
        first = {"Approve": "approve"}
    elif is_draft and all(problem.can_be_overridden for problem in problems):
        first = {"Approve anyway": "override"}
    elif any(_is_about_a_picture(problem, post) for problem in problems):
        first = {"Picture": "picture"}
    if post.hold:
        first["Release"] = "release"
    labels: dict[str, Verb] = first | {"Edit": "edit"}
    if is_draft:
        labels["Rewrite"] = "rewrite"
    elif post.state == "missed":
        labels["Already posted"] = "posted"
    if post.text_version > 1:
        labels["Versions"] = "versions"
    if post.account and post.account.has_others and not post.live.parts:
        labels["Account"] = "account"
    if post.needs_a_file or not NETWORKS[post.network].is_social:
        labels["Download"] = "download"
    options = {label: press_on(post, verb) for label, verb in more.items() if label not in labels}
    return actions(*_buttons(post, labels), menu(options))


def _is_about_a_picture(problem: Problem, post: Post) -> bool:
    is_in_alt_text = problem.start > len(post.words.with_extras)
    return is_in_alt_text or problem.kind in ("media", "alt", "picture", "pictures")


def _buttons(post: Post, labels: Mapping[str, Verb]) -> list[Block]:
    return [
        button(label, press_on(post, verb), "primary" if verb in ("approve", "post_now") else None)
        for label, verb in labels.items()
    ]
