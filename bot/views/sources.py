"""Which checks a post has had, and what each of its claims rests on."""

from bot.slack.buttons import press_on
from bot.views.blocks import Block, button, labelled, line, link, note, plain, rows, section, words
from copydesk.checks.findings import Finding, Quotation
from copydesk.posts.post import Post
from copydesk.text.wording import shortened

_SHOWN = 40


def checks_run(post: Post) -> list[Block]:
    """The card's lines about them."""
    verification = post.verification
    if verification is None:
        said = "Checked by the rules only. The verifier has not read it"
    elif verification.state == "pending":
        said = "⏳ Checked by the rules. The verifier is still reading it"
    elif verification.state == "failed":
        said = "⚠️ Checked by the rules only"
    else:
        said = "Checked by the rules and the verifier"
    blocks = [note(said)]
    if _judged(post) or _traced(post):
        blocks = [section(said) | {"accessory": button("Sources", press_on(post, "sources"))}]
    if verification and verification.state == "failed":
        again = " I will try again." if verification.retry_at else ""
        blocks += rows([labelled("The verifier could not run", verification.trouble + again)])
    return blocks


def sources_view(post: Post) -> Block:
    lines, judged = [], _judged(post)
    for finding in judged[:_SHOWN]:
        sign = "✅" if finding.verdict == "supported" else "⛔"
        lines.append(line(words(f"{sign} {shortened(finding.text, 300)}", "bold")))
        lines += map(_quotation, finding.quotations[:3])
    if not judged:
        lines += [
            labelled("The brand kit", shortened(fact, 500)) for fact in _traced(post)[:_SHOWN]
        ]
    if (more := len(judged or _traced(post)) - _SHOWN) > 0:
        lines.append(line(words(f"And {more} more.")))
    return {
        "type": "modal",
        "title": plain(f"Sources of post {post.number}"[:24]),
        "close": plain("Close"),
        "blocks": rows(lines) or [note("No claim in these words has been traced to a source.")],
    }


def _judged(post: Post) -> list[Finding]:
    return [finding for finding in post.findings if finding.quotations]


def _traced(post: Post) -> tuple[str, ...]:
    return (post.checks and post.checks.rests_on) or ()


def _quotation(quotation: Quotation) -> Block:
    quoted = shortened(quotation.fact or quotation.words, 500)
    if quotation.words not in quoted:
        quoted = shortened(quotation.words, 500)
    origin = link(quotation.url) if quotation.url else words(quotation.origin, "italic")
    return line(words(f"“{quoted}”, from "), origin)
