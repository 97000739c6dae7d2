"""Finds the posts that a request means: this thread's, or another campaign's in the channel."""

from collections.abc import Sequence

from bot.actions.asked import Asked
from copydesk.access.visible_posts import VisiblePosts, channel_posts
from copydesk.campaigns.plans import thread_plans
from copydesk.errors import Question, Refused
from copydesk.posts.post import Post
from copydesk.posts.saving import thread_posts
from copydesk.posts.selection import by_campaign, selected
from copydesk.requests import AboutPosts, Hold, Release

_CHOICES = 4


async def is_being_written(asked: Asked) -> bool:
    return any(plan.is_working for plan in await thread_plans(asked.tx, asked.thread))


async def posts_meant(asked: Asked, request: AboutPosts) -> list[Post]:
    tx = asked.tx
    is_a_brake = isinstance(request, Hold | Release)
    if isinstance(request, Hold | Release) and request.every_campaign and not request.posts:
        theirs = VisiblePosts(tx, asked.by)
        shown = [
            p
            async for p in VisiblePosts(tx, asked.thread).posts("unfinished")
            if await theirs.allows(p)
        ]
        return selected([post for post in shown if post.thread], request)
    posts = await thread_posts(tx, asked.thread)
    campaigns = await _in_the_channel(asked) if request.campaign or not posts else []
    fitting = _called(request.campaign, campaigns)
    # A name that fits no other campaign is taken as the author's own word for this one.
    if not (request.campaign and fitting) or any(own[0].thread == asked.thread for own in fitting):
        are_written = request.posts and set(request.posts) <= {post.number for post in posts}
        if not (are_written or (is_a_brake and posts)) and await is_being_written(asked):
            raise Refused(
                "I am still writing these posts. Ask me again once their calendar is here."
            )
        if posts:
            return selected(posts, request)
    if not campaigns:
        raise Refused("This thread has no posts. Say that in the campaign's own thread.")
    if is_a_brake and fitting and not request.posts:
        return selected([post for own in fitting for post in own], request)
    if len(fitting) != 1:
        names = dict.fromkeys(name for name, _ in campaigns)
        raise Question("Which campaign do you mean?", *list(names)[:_CHOICES])
    return selected(await thread_posts(tx, fitting[0][0].thread), request)


async def _in_the_channel(asked: Asked) -> list[tuple[str, list[Post]]]:
    posts = await channel_posts(asked.tx, asked.thread)
    return await by_campaign(asked.tx, [post for post in posts if not post.is_closed])


def _called(name: str, campaigns: Sequence[tuple[str, list[Post]]]) -> list[list[Post]]:
    """The campaigns that match a name, or all if it is empty. A button may have shortened it."""
    name = name.strip("«»… ").casefold()
    exactly = [own for its, own in campaigns if its.casefold() == name]
    return exactly or [own for its, own in campaigns if name in its.casefold()]


async def open_posts_meant(asked: Asked, request: AboutPosts) -> list[Post]:
    """Without posted and skipped ones, unless they were named: the refusal can then say why."""
    posts = await posts_meant(asked, request)
    return posts if request.posts else [post for post in posts if not post.is_closed] or posts
