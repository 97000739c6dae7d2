"""What a writer is told of the other posts: the plan's outline, and those that are written."""

from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from copydesk.calendar.slots import day_name
from copydesk.campaigns.plans import Plan
from copydesk.posts.post import Post
from graph.context.prompt_budget import size

# Every post's prompts hold the plan, so its cost is squared. The further off a post is, the less is
# told of it: first its direction goes, then its network and day. Its angle always stays.
_NEAR = 6
_IN_SIGHT = 9


def day_of(at: datetime | None, zone: str) -> str:
    """Never the time of day, which a writer has no use for."""
    return day_name(at.astimezone(ZoneInfo(zone))) if at else ""


def arc_of(plan: Plan, number: int) -> str:
    # A plan that was given no goal has its title for one, which may be the raw request.
    goal = "" if plan.outline.goal == plan.outline.title else plan.outline.goal
    lines = [goal]
    for other, post in enumerate(plan.outline.posts, plan.first_number):
        if abs(other - number) > _IN_SIGHT:
            lines.append(f"{other}. {post.angle}")
            continue
        day = day_of(post.at, (post.timing or plan.outline.timing).zone)
        about = [post.angle, post.direction if abs(other - number) <= _NEAR else ""]
        heading = ", ".join(filter(None, [post.where, day]))
        what = "this one" if other == number else " | ".join(filter(None, about))
        lines.append(f"{other}. {heading}: {what}")
    return "\n".join(lines) if plan.outline.posts[1:] else goal


def place_in(plan: Plan, number: int) -> str:
    """Enough to tell whether a brief means this post by "the last one" or "the second on X"."""
    posts, position = plan.outline.posts, number - plan.first_number
    alike = [n for n, post in enumerate(posts) if post.network == posts[position].network]
    return (
        f"post {number} of the plan's posts {plan.first_number} to {plan.numbers[-1]}, and number "
        f"{alike.index(position) + 1} of the {len(alike)} on its network"
    )


def shown(post: Post) -> str:
    heading = ", ".join(filter(None, [post.where, day_of(post.at, post.zone)]))
    return f"\n{post.number}. {heading}: «{post.words.laid_out}»"


def siblings_of(posts: Sequence[Post], number: int, room: int) -> str:
    """Whole posts, the nearest first to be given room. A new post, number 0, follows the last."""
    others = [post for post in posts if post.number != number and post.state != "skipped"]
    fitting = set()
    for post in sorted(others, key=lambda p: abs(p.number - number) if number else -p.number):
        if (room := room - size(shown(post))) < 0:
            break
        fitting.add(post.id)
    return "".join(shown(post) for post in others if post.id in fitting)
