"""What came of a campaign. It holds only what was recorded, and updates as results come in."""

from collections import Counter
from collections.abc import Sequence

from bot.views.blocks import (
    Block,
    Message,
    labelled,
    line,
    link,
    note,
    person,
    rows,
    section,
    words,
)
from bot.views.listing import state_of
from bot.views.results import results_in_a_list
from copydesk.calendar.slots import local_time
from copydesk.posts.post import Post
from copydesk.results.measurements import Figures


def wrap_up_message(posts: Sequence[Post], tokens: int) -> Message:
    states = Counter(post.state for post in posts)
    tally = [f"{states.pop('posted', 0)} of {len(posts)} posted"]
    tally += [f"{count} {state}" for state, count in states.items()]
    heading = f"*Wrap-up*  ·  {', '.join(tally)}"
    hint = "For new figures, tell me: show results. Add those of a hand-posted post on its card."
    blocks = [
        section(heading),
        *rows(_totals([post for post in posts if post.state == "posted"])),
        *rows([_row(post) for post in posts]),
        note(f"{tokens:,} tokens", hint),
    ]
    return Message(f"Wrap-up: {', '.join(tally)}", blocks)


def _totals(posted: Sequence[Post]) -> list[Block]:
    """A sum says how many posts it covers, unless that is all of them."""
    measured = [post.live.latest.figures.known for post in posted if post.live.latest]
    sums = []
    # The same people may be in each post's reach.
    for name in (name for name in Figures.model_fields if name != "reach"):
        if counts := [known[name] for known in measured if name in known]:
            of = f" ({len(counts)} of {len(posted)} posts)" * (len(counts) < len(posted))
            sums.append(Figures(**{name: sum(counts)}).in_words + of)
    return [labelled("In all", ", ".join(sums))] if sums and len(measured) > 1 else []


def _row(post: Post) -> Block:
    planned = local_time(post.planned_at, post.zone) if post.planned_at else post.when
    parts = [words(f"{post.name}  ", "bold"), words(f"{state_of(post)}\nPlanned for {planned}")]
    if post.state == "posted" and post.history:
        last = post.history[-1]
        posted = local_time(last.at, post.zone)
        # A person may click days after it went out.
        did = "Marked as posted" if last.by else "Posted"
        parts.append(words("\nPosted on time  " if posted == planned else f"\n{did} {posted}  "))
        parts.append(link(post.live.link))
    if post.approved_by:
        parts += [words("\nApproved by "), person(post.approved_by)]
    if post.live.in_words:
        parts.append(words(f"\nResults: {results_in_a_list(post, is_being_fetched=False)}"))
    return line(*parts)
