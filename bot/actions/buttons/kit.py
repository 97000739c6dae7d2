"""The brand kit's buttons and forms."""

from bot.actions.kit import teach_by_form
from bot.slack.verbs import Click, FormWanted, Submission, any_post, button, form
from bot.views import kit
from bot.views.blocks import Block
from copydesk.access.members import require_full_member
from copydesk.brands.belonging import brand_of
from copydesk.brands.brand import is_a_brand
from copydesk.conversations.places import is_a_person
from copydesk.kit import changes, outsiders
from copydesk.kit.entries import KINDS, Entry
from copydesk.kit.records import KitCard, scopes_of
from copydesk.kit.scopes import keeps_its_own, require_brands_kit_is_open
from copydesk.posts.post import Post
from copydesk.posts.saving import save_post


@button("show_kit", is_personal=True)
async def show_kit(click: Click) -> None:
    require_full_member(click.by)
    card = KitCard(id=click.id, thread=click.thread, heading="Brand kit")
    await changes.show_card(click.tx, card)


@button("previous_page")
@button("next_page")
async def turn_the_page(click: Click) -> None:
    require_full_member(click.by)
    card = await click.tx.get(KitCard, click.press.subject)
    await changes.show_card(click.tx, card.but(page=int(click.press.seen)))


@button("open_kit")
@button("close_kit")
async def choose_for_outsiders(click: Click) -> None:
    card, is_open = await click.tx.get(KitCard, click.press.subject), click.press.verb == "open_kit"
    await outsiders.choose(click.tx, click.id, card, click.by, is_open=is_open)


@button("forget", stops=any_post)
async def forget(click: Click) -> None:
    await changes.amend_entry(click.tx, click.id, click.press.subject, "", click.thread, click.by)


@button("share", stops=any_post)
async def share(click: Click) -> None:
    await changes.share(click.tx, click.id, click.thread, [click.press.subject], click.by)


@button("share_card", stops=any_post)
async def share_card(click: Click) -> None:
    await changes.share_card(click.tx, click.press.subject, click.press.version, click.by)


async def _teach_form(wanted: FormWanted) -> Block:
    require_full_member(wanted.by)
    is_own = await keeps_its_own(wanted.store, wanted.thread)
    brand = await brand_of(wanted.store, wanted.thread)
    return kit.teach_form(wanted.press, wanted.thread, brand, keeps_its_own=is_own)


@form("teach", opens=_teach_form, stops=any_post, is_personal=True)
async def teach(sent: Submission) -> None:
    kind = next(kind for kind in KINDS if kind == sent.values["kind"])
    words, attached = sent.words, sent.attached
    if words or attached.documents or not (attached.failures or attached.unread):
        await teach_by_form(
            sent.tx,
            f"{sent.id}:kit",
            sent.thread,
            sent.by,
            scope=await _chosen_scope(sent),
            kind=kind,
            words=words,
            documents=attached.documents,
        )


async def _correct_form(wanted: FormWanted) -> Block:
    _, entry = await changes.find_entry(wanted.store, wanted.press.subject, wanted.by)
    is_own = await keeps_its_own(wanted.store, wanted.thread)
    brand = await brand_of(wanted.store, wanted.thread)
    return kit.correct_form(wanted.press, wanted.thread, entry, brand, keeps_its_own=is_own)


@form("correct", opens=_correct_form)
async def correct(sent: Submission) -> None:
    words, only_here = sent.required_words(), not is_a_brand(await _chosen_scope(sent))
    await changes.amend_entry(
        sent.tx,
        f"{sent.id}:kit",
        sent.press.subject,
        words,
        sent.thread,
        sent.by,
        only_here=only_here,
    )


async def _lesson_form(wanted: FormWanted) -> Block:
    require_full_member(wanted.by)
    post = await wanted.store.get(Post, wanted.press.subject)
    is_own = await keeps_its_own(wanted.store, post.thread)
    brand = await brand_of(wanted.store, post.thread)
    return kit.lesson_form(wanted.press, post, brand, keeps_its_own=is_own)


@form("remember", opens=_lesson_form)
async def remember(sent: Submission) -> None:
    lesson, scope = Entry("lesson", sent.required_words()), await _chosen_scope(sent)
    await changes.teach(sent.tx, f"{sent.id}:kit", sent.thread, scope, [lesson], sent.by)
    await save_post(sent.tx, (await sent.tx.get(Post, sent.press.subject)).with_lesson(None))


async def _chosen_scope(sent: Submission) -> str:
    """A form from the Home tab or /copydesk has no choice, and says that it is for the brand."""
    is_for_everyone = sent.values.get("scope") == "workspace" or is_a_person(sent.thread)
    brand, own = await scopes_of(sent.tx, sent.thread)
    if not is_for_everyone:
        return own
    await require_brands_kit_is_open(sent.tx, sent.thread)
    return brand
