"""What came of a campaign. It holds only what was recorded, and updates as results come in."""

from collections import Counter
from collections.abc import Sequence

from bot.views.blocks import Block, Message, line, link, note, person, rows, section, words
from bot.views.listing import state_of
from copydesk.calendar.slots import local_time
from copydesk.posts.post import Post


def wrap_up_message(posts: Sequence[Post], tokens: int) -> Message:
    states = Counter(post.state for post in posts)
    tally = [f"{states.pop('posted', 0)} of {len(posts)} posted"]
    tally += [f"{count} {state}" for state, count in states.items()]
    heading = f"*Wrap-up*  ·  {', '.join(tally)}"
    hint = "To add results, tell me: results for post 1: 1,200 views"
    blocks = [
        section(heading),
        *rows([_row(post) for post in posts]),
        note(f"{tokens:,} tokens", hint),
    ]
    return Message(f"Wrap-up: {', '.join(tally)}", blocks)


def _row(post: Post) -> Block:
    planned = local_time(post.planned_at, post.zone) if post.planned_at else post.when
    parts = [words(f"{post.name}  ", "bold"), words(f"{state_of(post)}\nPlanned for {planned}")]
    if post.state == "posted" and post.history:
        posted = local_time(post.history[-1].at, post.zone)
        parts.append(words(f"\nPosted {'on time' if posted == planned else posted}  "))
        parts.append(link(post.live.link))
    if post.approved_by:
        parts += [words("\nApproved by "), person(post.approved_by)]
    if post.live.results:
        parts.append(words(f"\nResults: {post.live.results}"))
    return line(*parts)
