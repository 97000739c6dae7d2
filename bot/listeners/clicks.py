import re
from typing import Any

import structlog
from slack_bolt.async_app import AsyncAck, AsyncApp

from bot.actions.submissions import changeable_plan
from bot.home.overviews import Overviews
from bot.inbox.arrivals import Arrival, admit
from bot.inbox.subjects import acting_on, with_its_brand
from bot.sending.wire import error_name
from bot.slack.buttons import Press
from bot.slack.people import People
from bot.views import forms, kit
from bot.views.blocks import Block
from bot.views.brand import settings_form
from bot.views.sources import sources_view
from copydesk.access.members import Member, require_approver, require_full_member, require_teammate
from copydesk.brands.brand import load_brand
from copydesk.brands.managing import require_manager
from copydesk.conversations.places import address, direct_to, is_private_talk, top_of
from copydesk.errors import Refused
from copydesk.kit.changes import find_entry
from copydesk.kit.scopes import keeps_its_own
from copydesk.outbox.views import Notice, tell
from copydesk.posts.changes import require_current, require_poster
from copydesk.posts.post import Post
from copydesk.store import Store

_POST_FORMS = {
    "edit": forms.edit_form,
    "rewrite": forms.rewrite_form,
    "override": forms.override_form,
    "picture": forms.picture_form,
    "versions": forms.versions_form,
    "assign": forms.assign_form,
    "copy": forms.copy_form,
}
_OPEN_A_FORM = (
    *_POST_FORMS,
    "move",
    "change_plan",
    "remember",
    "teach",
    "correct",
    "add_link",
    "sources",
    "write_one",
    "brand_settings",
)

log = structlog.get_logger()


def register(app: AsyncApp, store: Store, people: People, overviews: Overviews) -> None:
    @app.action(re.compile(".*"))
    async def on_click(ack: AsyncAck, body: dict[str, Any], action: dict[str, Any]) -> None:
        if body["container"]["type"] == "view":
            overviews.opened(body["user"]["id"])
        # A link button has no value, and needs only the ack.
        if value := action.get("value") or action.get("selected_option", {}).get("value"):
            press, user = Press.unpack(value), body["user"]["id"]
            # The answer to /copydesk is for one person, and so is what its kit buttons bring.
            place = direct_to(user) if _is_for_one(press) else _place_of(body)
            click = Arrival(
                id=f"{user}:{body['container'].get('message_ts', 'home')}:{action['action_ts']}",
                thread=await with_its_brand(store, press, place),
                user=user,
                at=store.clock(),
                press=press,
            )
            if press.verb not in _OPEN_A_FORM:
                await store.run_now(admit, click)
            elif refusal := await open_form(body["trigger_id"], press, click):
                await store.run(
                    tell, click.thread, Notice(id=click.id, text=refusal, only_for=user)
                )
        await ack()

    async def open_form(trigger: str, press: Press, click: Arrival) -> str:
        """A trigger lasts three seconds, so a form cannot wait in the inbox."""
        try:
            form = await _form(store, press, click.thread, await people.get(click.user))
            await app.client.views_open(trigger_id=trigger, view=form)
        except Refused as refusal:
            return str(refusal)
        except Exception as error:
            if error_name(error) != "exchanged_trigger_id":
                log.exception("could not open a form", click=click.id)
                return "I could not open the form. Please click again."
        return ""


def _is_for_one(press: Press) -> bool:
    return press.verb in ("show_kit", "teach") and not press.subject


def _place_of(body: dict[str, Any]) -> str:
    """Where an answer to the click belongs."""
    channel = (body.get("channel") or {}).get("id", "")
    if parent := (body.get("message") or {}).get("thread_ts") or body["container"].get("thread_ts"):
        return address(channel, parent)
    return (
        top_of(channel)
        if channel and not is_private_talk(channel)
        else direct_to(body["user"]["id"])
    )


async def _form(store: Store, press: Press, thread: str, by: Member) -> Block:
    """Refuses now what the submission would refuse, so that nobody types in vain."""
    by = await acting_on(store, press, thread, by)
    match press.verb:
        case "brand_settings":
            brand = await load_brand(store, press.subject)
            await require_manager(store, brand, by, "change its settings")
            return settings_form(press, thread, brand)
        case "change_plan":
            return forms.change_plan_form(press, await changeable_plan(store, press, by))
        case "write_one":
            require_teammate(by, by.id)
            return forms.one_post_form(press, thread, by.zone)
        case "correct":
            _, entry = await find_entry(store, press.subject, by)
            is_own = await keeps_its_own(store, thread)
            return kit.correct_form(press, thread, entry, keeps_its_own=is_own)
        case "teach":
            require_full_member(by)
            return kit.teach_form(press, thread, keeps_its_own=await keeps_its_own(store, thread))
        case "remember":
            require_full_member(by)
            post = await store.get(Post, press.subject)
            is_own = await keeps_its_own(store, post.thread)
            return kit.lesson_form(press, post, keeps_its_own=is_own)
        case "override":
            require_approver(by)
    post = await store.get(Post, press.subject)
    if press.verb == "sources":
        require_teammate(by, post.owner)
        return sources_view(post)
    if press.verb == "add_link":
        require_poster(post, by)
        return forms.link_form(press, post)
    require_current(post, seen_version=press.version, by=by)
    if press.verb == "move":
        return forms.move_form(press, post, store.clock())
    return _POST_FORMS[press.verb](press, post)
