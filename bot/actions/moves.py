"""Moves and swaps. Those of one message become one preview, which takes one click."""

from collections.abc import Sequence
from datetime import date

from bot.actions.asked import Asked
from bot.actions.finding import posts_meant
from bot.actions.handlers import handler
from copydesk.access.members import require_teammate
from copydesk.calendar.slots import Move as TimeChange
from copydesk.calendar.when import known_zone
from copydesk.campaigns.campaign import Campaign
from copydesk.errors import Question, Refused
from copydesk.posts.changes.common import require_open
from copydesk.posts.post import Post
from copydesk.requests import AboutPosts, Move, Request, Swap
from scheduler.moves import shifts
from scheduler.moves.shifts import PostMove


@handler
async def move(asked: Asked, request: Move) -> None:
    await _preview(asked, [*asked.earlier_moves, request])


@handler
async def swap(asked: Asked, request: Swap) -> None:
    await _preview(asked, [*asked.earlier_moves, request])


def together(requests: Sequence[Request]) -> list[tuple[Request, list[Move | Swap]]]:
    """The requests in order, but with each campaign's moves gathered under its last one."""
    gathered: list[tuple[Request, list[Move | Swap]]] = []
    for request in requests:
        earlier: list[Move | Swap] = []
        for position, (other, before) in enumerate(gathered):
            if isinstance(other, Move | Swap) and _campaign(other) == _campaign(request):
                earlier = [*before, other]
                del gathered[position]
                break
        gathered.append((request, earlier))
    return gathered


def _campaign(request: Request) -> str | None:
    """None if it moves nothing."""
    if isinstance(request, Move):
        return request.campaign
    return "" if isinstance(request, Swap) else None


async def _preview(asked: Asked, requests: Sequence[Move | Swap]) -> None:
    """Each starts from where the last left its posts. Only the end result must not clash."""
    steps: dict[str, PostMove] = {}
    launch = None
    for request in requests:
        posts = [_as_moved(post, steps.get(post.id)) for post in await _meant(asked, request)]
        if isinstance(request, Swap):
            new = _swapped(asked, posts)
        else:
            new, days = await _moved(asked, request, posts)
            launch = days or launch
        for step in new:
            steps[step.post] = step.but(zones=step.zones or _zones(steps.get(step.post)))
    await shifts.preview(asked.tx, asked.id, asked.thread, [*steps.values()], launch)
    await asked.note("move")


async def _meant(asked: Asked, request: Move | Swap) -> list[Post]:
    if isinstance(request, Move):
        return await posts_meant(asked, request)
    return await posts_meant(asked, AboutPosts(kind="swap", posts=(request.first, request.second)))


def _zones(step: PostMove | None) -> tuple[str, str] | None:
    return step.zones if step else None


def _as_moved(post: Post, step: PostMove | None) -> Post:
    return post.but(at=step.after) if step else post


async def _moved(
    asked: Asked, request: Move, posts: Sequence[Post]
) -> tuple[list[PostMove], tuple[date, date] | None]:
    change = TimeChange(
        days=request.by_days,
        months=request.by_months,
        business_days=request.by_business_days,
        minutes=request.by_minutes,
        to_time=request.time,
        zone=known_zone(request.zone) or None,
        of_launch=request.launch,
    )
    if request.to:
        launch = (await asked.tx.get(Campaign, posts[0].thread)).launch
        now_on = await shifts.day_moved_from(asked.tx, posts, change)
        day = request.to.near(now_on, asked.today, launch, request.direction)
        change = change.but(to_day=day, days=0, months=0, business_days=0)
    if not change.model_dump(exclude_defaults=True, exclude={"zone", "of_launch"}):
        raise Question("To which day or time?")
    return await shifts.steps_for(asked.tx, posts, change, asked.by)


def _swapped(asked: Asked, posts: Sequence[Post]) -> list[PostMove]:
    if len(posts) != 2:
        raise Question("Which two posts should change places?")
    steps = []
    for post, other in (posts, posts[::-1]):
        require_teammate(asked.by, post.owner)
        require_open(post)
        if not other.at or other.has_passed(asked.tx.now):
            raise Refused(f"Post {other.number} has no future time to swap. Move it instead.")
        steps.append(shifts.step_to(post, other.at, asked.tx.now))
    return steps
