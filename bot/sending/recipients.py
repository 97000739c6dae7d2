"""Whose DM a message goes to when Slack refuses to post it in its thread or channel."""

import structlog

from bot.slack.people import People
from copydesk.access.members import Member
from copydesk.access.visibility import Channel, may_show
from copydesk.access.visible_posts import VisiblePosts
from copydesk.brands.belonging import brand_of
from copydesk.conversations.places import channel_of
from copydesk.outbox.views import View
from copydesk.posts.post import Post
from copydesk.posts.saving import Reminder
from copydesk.store import StoreReader
from scheduler.pauses.backlog import Backlog, backlog_posts

log = structlog.get_logger()


async def direct_recipient(reader: StoreReader, people: People, view: View) -> str:
    """The view's own person, or else an approver, who may see all of it. Empty if nobody may."""
    if not view.is_redirectable:
        return ""
    person = await _looked_up(people, view.or_else_to)
    if not (posts := await _posts_in(reader, view)):
        return person.id if await may_show(reader, view.thread, person, [person.id]) else ""
    if await _sees_all(reader, person, posts):
        return person.id
    channel = await reader.find(Channel, channel_of(view.thread))
    others = [post.approved_by for post in posts if post.approved_by]
    others += (channel and channel.members) or ()
    brand = await brand_of(reader, posts[0].thread)
    for id in dict.fromkeys(id for id in others if id in (brand.approvers or [id])):
        other = await _looked_up(people, id)
        if brand.is_approved_by(other) and await _sees_all(reader, other, posts):
            return id
    return ""


async def _posts_in(reader: StoreReader, view: View) -> list[Post]:
    if view.shows == "reminder":
        return [await reader.get(Post, (await reader.get(Reminder, view.subject)).post)]
    if view.shows == "backlog":
        return await backlog_posts(reader, await reader.get(Backlog, view.subject))
    return []


async def _sees_all(reader: StoreReader, person: Member, posts: list[Post]) -> bool:
    sight = VisiblePosts(reader, person)
    return all([await sight.allows(post) for post in posts])


async def _looked_up(people: People, id: str) -> Member:
    """A reminder does not wait until Slack can say who someone is. They count as a guest."""
    try:
        return await people.get(id)
    except Exception as error:
        log.warning("could not look up a message's recipient", reason=repr(error))
        return Member(id=id, name="someone", zone="UTC", standing="guest")
