"""Figures that a person types in."""

from bot.slack.verbs import Click, FormWanted, Submission, button, form
from bot.views.blocks import Block
from bot.views.results import figures_form
from copydesk.access.members import Member
from copydesk.access.visible_posts import VisiblePosts
from copydesk.errors import Refused
from copydesk.outbox.views import refresh
from copydesk.posts.changes import require_poster
from copydesk.posts.post import Post
from copydesk.results.typed import typed_figures
from copydesk.store import StoreReader
from scheduler.results.asking import NotToBeAsked, note_by_hand


async def _post(reader: StoreReader, id: str, by: Member) -> Post:
    post = await reader.get(Post, id)
    require_poster(post, by)
    return post


async def _open(wanted: FormWanted) -> Block:
    post = await _post(wanted.store, wanted.press.subject, wanted.by)
    # The button in a DM outlasts its owner's place in the post's channel.
    is_elsewhere = wanted.thread != post.thread
    if is_elsewhere and not await VisiblePosts(wanted.store, wanted.by).allows(post):
        raise Refused("That post is in a channel that I cannot see you in.")
    return figures_form(wanted.press, post)


@form("figures", opens=_open)
async def save_figures(sent: Submission) -> None:
    post, figures = await _post(sent.tx, sent.press.subject, sent.by), typed_figures(sent.values)
    if not (figures.known or post.live.measured("hand")):
        raise Refused("Enter at least one figure.")
    await note_by_hand(sent.tx, post, figures, sent.by)


@button("ask_for_figures", needs_its_brand=False)
async def ask_for_figures(click: Click) -> None:
    stopped = await click.tx.find(NotToBeAsked, click.by.id)
    if click.press.seen == "off":
        click.tx.put(NotToBeAsked(id=click.by.id))
    elif stopped:
        click.tx.delete(stopped)
    await refresh(click.tx, click.press.subject)
