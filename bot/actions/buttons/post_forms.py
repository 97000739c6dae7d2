"""The buttons of a post's card and its reminder that open a form."""

from collections.abc import Callable
from datetime import date, time

from bot.slack.buttons import Press
from bot.slack.verbs import FormWanted, Opens, Submission, form, its_post, modal
from bot.views import copy_forms, forms
from bot.views.blocks import Block
from bot.views.picture_form import edited_pictures, picture_form
from bot.views.sources import sources_view
from copydesk.access.members import require_teammate
from copydesk.access.visibility import require_can_see
from copydesk.calendar.slots import instant
from copydesk.campaigns.campaign import Turn, queue_turn
from copydesk.errors import Refused
from copydesk.posts import changes
from copydesk.posts.post import Post
from copydesk.posts.saving import save_post


async def _current_post(wanted: FormWanted) -> Post:
    post = await wanted.store.get(Post, wanted.press.subject)
    changes.require_current(post, seen_version=wanted.press.version, by=wanted.by)
    return post


def _if_current(draw: Callable[[Press, Post], Block]) -> Opens:
    async def opens(wanted: FormWanted) -> Block:
        return draw(wanted.press, await _current_post(wanted))

    return opens


async def _post_of(sent: Submission) -> Post:
    return await sent.tx.get(Post, sent.press.subject)


async def _changed_as_seen(sent: Submission, change: Callable[..., Post], *args: object) -> Post:
    seen = sent.press.version
    return change(await _post_of(sent), *args, seen_version=seen, by=sent.by, now=sent.tx.now)


def _turn(sent: Submission, kind: str) -> Turn:
    return Turn(
        id=sent.id,
        thread=sent.thread,
        by=sent.by,
        at=sent.tx.now,
        kind=kind,
        text=sent.words,
        subject=sent.press.subject,
    )


async def _save_reworded(sent: Submission, post: Post) -> None:
    before = await _post_of(sent)
    await save_post(sent.tx, post)
    if post.text_version != before.text_version:
        sent.tx.put(_turn(sent, "gloss"))


@form("edit", opens=_if_current(copy_forms.edit_form))
async def edit(sent: Submission) -> None:
    post = await _post_of(sent)
    text = copy_forms.edited_copy(post.text, sent.values)
    title = sent.values.get("title", post.title).strip()
    extras = copy_forms.edited_extras(post.extras, sent.values)
    await _save_reworded(sent, await _changed_as_seen(sent, changes.edit, text, title, extras))


@form("versions", opens=_if_current(copy_forms.versions_form))
async def restore(sent: Submission) -> None:
    position = int(sent.values["version"])
    await _save_reworded(sent, await _changed_as_seen(sent, changes.restore, position))


@form("rewrite", opens=_if_current(forms.rewrite_form))
async def rewrite(sent: Submission) -> None:
    seen = sent.press.version
    post = changes.request_rewrite(await _post_of(sent), sent.id, seen_version=seen, by=sent.by)
    turn = _turn(sent, "rewrite").but(claimed=[post.id])
    if request := forms.chosen_format(sent.values):
        turn = turn.but(request=request, text=sent.words or request.instruction)
    await queue_turn(sent.tx, turn)
    await save_post(sent.tx, post)


async def _override_form(wanted: FormWanted) -> Block:
    changes.require_may_approve(await wanted.store.get(Post, wanted.press.subject), wanted.by)
    return forms.override_form(wanted.press, await _current_post(wanted))


@form("override", opens=_override_form)
async def override(sent: Submission) -> None:
    await save_post(sent.tx, await _changed_as_seen(sent, changes.override, sent.words))


@modal("sources")
async def sources(wanted: FormWanted) -> Block:
    post = await wanted.store.get(Post, wanted.press.subject)
    require_teammate(wanted.by, post.owner)
    return sources_view(post)


async def _move_form(wanted: FormWanted) -> Block:
    return forms.move_form(wanted.press, await _current_post(wanted), wanted.store.clock())


@form("move", opens=_move_form)
async def move(sent: Submission) -> None:
    day, clock = date.fromisoformat(sent.values["day"]), time.fromisoformat(sent.values["time"])
    at = instant(day, clock, (await _post_of(sent)).zone)
    await save_post(sent.tx, await _changed_as_seen(sent, changes.move, at))


@form("picture", opens=_if_current(picture_form), stops=its_post)
async def picture(sent: Submission) -> None:
    post, alt = await _post_of(sent), sent.values.get("alt", "")
    changes.require_current(post, seen_version=sent.press.version, by=sent.by)
    if unusable := [
        *sent.attached.failures,
        *map("{} is not a picture.".format, sent.attached.files),
    ]:
        raise Refused(" ".join([*unusable, f"Post {post.number} keeps the pictures that it had."]))
    pictures = edited_pictures(post, sent.values, sent.attached.pictures)
    post = changes.illustrate(post, pictures, sent.words, by=sent.by, now=sent.tx.now, alt=alt)
    await save_post(sent.tx, post)


@form("assign", opens=_if_current(forms.assign_form))
async def assign(sent: Submission) -> None:
    post = changes.assign(await _post_of(sent), sent.named[0], by=sent.by, now=sent.tx.now)
    await require_can_see(sent.tx, post.thread, sent.named[0])
    await save_post(sent.tx, post)


@form("copy", opens=_if_current(copy_forms.copy_form), needs_its_brand=False)
async def mark_posted(sent: Submission) -> None:
    await _save_with_link(sent, await _changed_as_seen(sent, changes.mark_posted))


async def _link_form(wanted: FormWanted) -> Block:
    post = await wanted.store.get(Post, wanted.press.subject)
    changes.require_poster(post, wanted.by)
    return forms.link_form(wanted.press, post)


@form("add_link", opens=_link_form, needs_its_brand=False)
async def add_link(sent: Submission) -> None:
    await _save_with_link(sent, await _post_of(sent))


async def _save_with_link(sent: Submission, post: Post) -> None:
    link = sent.values["link"].strip() or post.live.link
    await save_post(sent.tx, changes.with_link(post, link, by=sent.by))
