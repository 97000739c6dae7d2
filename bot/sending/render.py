"""Loads the records that a view shows, as they are now, and has `bot.views` draw them."""

from collections.abc import Awaitable, Callable, Sequence

from bot.sending.links import Links
from bot.sending.lists import figures_wanted, list_message
from bot.sending.reports import load_report
from bot.sending.series import SeriesMessages
from bot.slack.buttons import Press
from bot.views.accounts import accounts_card
from bot.views.backlog import backlog_card
from bot.views.blocks import Message, button, escape, pages, with_button
from bot.views.calendar import calendar_card
from bot.views.digest import digest_message
from bot.views.importing import import_card
from bot.views.kit import kit_card
from bot.views.kit_proposal import proposal_card
from bot.views.listing import Listed
from bot.views.notice import notice_message
from bot.views.pause import pause_card
from bot.views.pitches import pitches_card
from bot.views.plan import plan_card
from bot.views.post import post_card
from bot.views.progress import progress_message, stall_card
from bot.views.reminder import reminder_message
from bot.views.requests import preview_card
from bot.views.shift import outdated_spacing_card, shift_card
from bot.views.wrap_up import wrap_up_message
from copydesk.access.visibility import is_closed_to_the_kit, is_shared
from copydesk.access.visible_posts import VisiblePosts
from copydesk.accounts.records import AccountsCard, Connection, free_connections
from copydesk.accounts.roster import roster_of
from copydesk.accounts.tracking import Tracking
from copydesk.brands.belonging import brand_of
from copydesk.brands.brand import load_brand
from copydesk.calendar.collisions import collisions
from copydesk.campaigns.campaign import Campaign, Turn
from copydesk.campaigns.plans import Plan
from copydesk.campaigns.steps import Stall, plan_steps
from copydesk.conversations.places import is_a_person
from copydesk.conversations.request_records import Done, Listing, Preview
from copydesk.kit.proposals import Proposal
from copydesk.kit.records import KitCard, entries_by_key
from copydesk.outbox.views import LiveText, Notice, Shows, View
from copydesk.posts.post import Picture, Post
from copydesk.posts.saving import Reminder, calendar_posts, thread_posts
from copydesk.posts.singles import Pitches
from copydesk.store import Store
from scheduler.files.dropped import Import
from scheduler.files.export.sharing import Export
from scheduler.follow_ups.digests import Digest
from scheduler.moves.shifts import Shift
from scheduler.moves.spacing import Spacing
from scheduler.pauses.backlog import Backlog, backlog_posts
from scheduler.pauses.pausing import Pause
from scheduler.pauses.restoring import in_question

PictureIds = Callable[[Sequence[Picture]], Awaitable[dict[str, str]]]


class Renderer:
    def __init__(self, store: Store, workspace_url: str, picture_ids: PictureIds) -> None:
        self._store = store
        self._links = Links(store, workspace_url)
        self._picture_ids = picture_ids

    async def pages(self, view: View) -> list[Message]:
        loaders: dict[Shows, Callable[[View], Awaitable[Message | None]]] = {
            "notice": self._notice,
            "plan": self._plan,
            "run": self._progress,
            "stall": self._stall,
            "post": self._post,
            "pitches": self._pitches,
            "kit": self._kit,
            "proposal": self._proposal,
            "calendar": self._calendar,
            "reminder": self._reminder,
            "backlog": self._backlog,
            "shift": self._shift,
            "pause": self._pause,
            "digest": self._digest,
            "wrap_up": self._wrap_up,
            "import": self._import,
            "export": self._export,
            "preview": self._preview,
            "list": self._list,
            "figures": lambda view: figures_wanted(self._store, self._links, view.subject),
            "accounts": self._accounts,
            **SeriesMessages(self._store, self._links).loaders,
            "report": self._report,
        }
        message = await loaders[view.shows](view)
        if message and await self._can_be_undone(view):
            message = with_button(message, button("Undo", Press(verb="undo", subject=view.id)))
        return pages(message) if message else []

    async def _can_be_undone(self, view: View) -> bool:
        """Plans, posts and previews have buttons of their own for that."""
        if view.shows not in ("notice", "kit") or not (
            done := await self._store.find(Done, view.id)
        ):
            return False
        turn = await self._store.find(Turn, view.id)
        return not done.is_undone and (not turn or (turn.state != "failed" and bool(turn.claimed)))

    async def _preview(self, view: View) -> Message:
        preview = await self._store.find(Preview, view.subject)
        why = await preview.why_outdated(self._store, self._store.clock()) if preview else ""
        return preview_card(preview, why)

    async def _list(self, view: View) -> Message:
        return await list_message(
            self._store, self._links, await self._store.get(Listing, view.subject)
        )

    async def _accounts(self, view: View) -> Message:
        store = self._store
        brand = await load_brand(store, (await store.get(AccountsCard, view.subject)).brand)
        connections = {each.id: each for each in await store.scan(Connection, "all")}
        free, tracking = len(await free_connections(store)), await store.find(Tracking, brand.id)
        return accounts_card(brand, await roster_of(store, brand.id), connections, free, tracking)

    async def _report(self, view: View) -> Message | None:
        return await load_report(self._store, self._links, self._picture_ids, view.subject)

    async def _notice(self, view: View) -> Message | None:
        notice = await self._store.get(Notice, view.subject)
        if not notice.text:
            return None
        texts = await self._live_texts(view) if notice.shows_live_text else {}
        link = await self._links.to_view(notice.about) if notice.about else ""
        return notice_message(notice, texts.values(), link)

    async def _plan(self, view: View) -> Message:
        plan = await self._store.get(Plan, view.subject)
        return plan_card(plan, await roster_of(self._store, plan.thread))

    async def _progress(self, view: View) -> Message:
        plan = await self._store.get(Plan, view.subject)
        steps = await plan_steps(self._store, plan.id)
        return progress_message(plan, steps, await self._live_texts(view))

    async def _stall(self, view: View) -> Message:
        stall = await self._store.get(Stall, view.subject)
        return stall_card(stall, await self._store.get(Plan, stall.plan))

    async def _post(self, view: View) -> Message:
        post, now = await self._store.get(Post, view.subject), self._store.clock()
        sight = VisiblePosts(self._store, post.thread)
        clashes = [
            Listed(other, await self._links.to_post(other)) if await sight.allows(other) else None
            for other in (await collisions(self._store, [post], now)).values()
        ]
        return post_card(post, now, await self._picture_ids(post.pictures), clashes)

    async def _pitches(self, view: View) -> Message:
        pitches = await self._store.get(Pitches, view.subject)
        return pitches_card(pitches, await pitches.why_outdated(self._store))

    async def _kit(self, view: View) -> Message:
        card = await self._store.get(KitCard, view.subject)
        brand = await brand_of(self._store, view.thread)
        outsiders = ""
        if await is_shared(self._store, view.thread):
            is_closed = await is_closed_to_the_kit(self._store, view.thread)
            outsiders = "kept out" if is_closed else "let in"
        return kit_card(card, await entries_by_key(self._store, view.thread), brand, outsiders)

    async def _proposal(self, view: View) -> Message:
        brand = await brand_of(self._store, view.thread)
        return proposal_card(await self._store.find(Proposal, view.subject), brand.title)

    async def _calendar(self, view: View) -> Message:
        posts, now = await calendar_posts(self._store, view.subject), self._store.clock()
        listed = await self._links.listed(posts)
        return calendar_card(listed, now, await collisions(self._store, posts, now))

    async def _reminder(self, view: View) -> Message | None:
        reminder = await self._store.get(Reminder, view.subject)
        if reminder.outcome and not view.pages:
            return None  # It was overtaken while it waited to be sent.
        post = await self._store.get(Post, reminder.post)
        uploads = await self._picture_ids(reminder.approved.pictures)
        return reminder_message(reminder, post, self._store.clock(), uploads)

    async def _backlog(self, view: View) -> Message:
        backlog = await self._store.get(Backlog, view.subject)
        posts = await backlog_posts(self._store, backlog)
        if is_a_person(view.thread):
            # It stays up to date, and its reader may since have left the posts' channel.
            posts = [post.but(text="") for post in posts]
        return backlog_card(backlog, await self._links.listed(posts))

    async def _shift(self, view: View) -> Message:
        shift = await self._store.get(Shift, view.subject)
        posts = [await self._store.get(Post, step.post) for step in shift.steps]
        moved = [post.but(at=step.after) for post, step in zip(posts, shift.steps, strict=True)]
        spacing, now = await self._store.find(Spacing, shift.id), self._store.clock()
        why = await shift.why_outdated(self._store, now)
        if why and spacing:
            backlog = await self._store.get(Backlog, spacing.backlog)
            if any(map(backlog.holds, posts)):
                return outdated_spacing_card(spacing, why)
        return shift_card(shift, posts, await collisions(self._store, moved, now), why)

    async def _pause(self, view: View) -> Message:
        pause = await self._store.get(Pause, view.subject)
        posts = (
            [] if pause.by or pause.resumed_by else await in_question(self._store, pause, view.id)
        )
        brand = await load_brand(self._store, pause.brand) if pause.brand else None
        return pause_card(pause, brand, await self._links.listed(posts))

    async def _digest(self, view: View) -> Message:
        digest = await self._store.get(Digest, view.subject)
        groups: dict[str, list[Listed]] = {}
        for heading, ids in digest.listed.items():
            posts = [await self._store.get(Post, id) for id in ids]
            groups[heading] = await self._links.listed(posts)
        return digest_message(digest, groups)

    async def _wrap_up(self, view: View) -> Message:
        campaign = await self._store.get(Campaign, view.subject)
        return wrap_up_message(await thread_posts(self._store, campaign.id), campaign.tokens)

    async def _import(self, view: View) -> Message:
        without_cards = await self._store.count(Post, f"without a card:{view.thread}")
        return import_card(await self._store.get(Import, view.subject), without_cards)

    async def _export(self, view: View) -> Message:
        export = await self._store.get(Export, view.subject)
        return Message(escape(export.comment), [], file=(export.name, export.content.encode()))

    async def _live_texts(self, view: View) -> dict[str, str]:
        live = await self._store.find(LiveText, view.id)
        return live.texts if live else {}
