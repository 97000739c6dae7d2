"""Writes one instalment of a series: on its theme, about a new article, or with its fixed words."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher

from copydesk.accounts.roster import roster_of
from copydesk.calendar.dated_words import named_days
from copydesk.calendar.slots import Timing
from copydesk.campaigns.campaign import Turn, is_wanted
from copydesk.campaigns.plan_lifecycle import reserve_numbers
from copydesk.campaigns.plans import PlannedPost
from copydesk.checks.sources import Document, document_id, save_documents
from copydesk.outbox.views import refresh
from copydesk.posts.orders import Order
from copydesk.posts.post import Draft, Post
from copydesk.posts.saving import save_post, thread_posts
from copydesk.series.finding import latest_instalments
from copydesk.series.records import Article, Instalment, Repeated, Series
from copydesk.store import Transaction
from copydesk.text.wording import listed, shortened
from graph.context.material import read_links
from graph.context.other_posts import day_of
from graph.context.prompt_budget import room_for_posts, size
from graph.prompts import as_data, prompt
from graph.runtime.live_text import LiveFeed
from graph.state import Context, Services, State
from graph.web import WebFailure
from graph.workers.commission import Commission
from graph.workers.creator import create
from graph.workers.rough_drafts import with_rough_drafts

# Its own title is not used for a name, since names reach prompts as they are.
THE_ARTICLE = "the new article"
_REMEMBERED = 60
_SHOWN_WHOLE = 6
_ROOM_IN_A_SMALL_MODEL = 600
_TOO_ALIKE = 0.7


async def instalment(state: State, runtime: Context) -> None:
    services, store = runtime.context, runtime.context.store
    turn = await store.get(Turn, state["turn"])
    wanted = await store.get(Instalment, turn.subject)
    series = await store.get(Series, wanted.series)
    roster = await roster_of(store, turn.thread)
    posts = [planned.with_its_account(roster) for planned in wanted.plan.posts]
    orders = [_order(wanted, planned, series.repeats) for planned in posts]
    if series.repeats:
        drafts = [_again(series.repeats)] * len(orders)
    elif wanted.article:
        await _read_article(services, turn.thread, wanted.article)
        drafts = await _write(services, turn, orders, "article", [])
    else:
        unread = await read_links(services, turn)
        drafts = await _write(services, turn, orders, "theme", await _earlier(services, series))
        drafts = [draft.but(advice=[*draft.advice, *unread]) for draft in drafts]
    await store.run(_add, turn, orders, drafts, series.id)


def _order(wanted: Instalment, planned: PlannedPost, repeats: Repeated | None) -> Order:
    timing = wanted.plan.timing
    return Order(
        thread=wanted.thread,
        owner=wanted.by.id,
        timing=Timing(zone=timing.zone, minutes_after_approval=timing.minutes_after_approval),
        at=wanted.at,
        brief=wanted.plan.brief,
        word_for_word=bool(repeats and repeats.word_for_word),
        angle="" if repeats or wanted.article else wanted.plan.title,
        unknown_accounts=planned.unknown_accounts,
        **planned.model_dump(
            include={"network", "account", "is_thread", "extras", "language", "needs_picture"}
        ),
    )


def _again(repeats: Repeated) -> Draft:
    """No model writes it, so none can change it. Saving it checks it against today's kit."""
    days = listed(f"“{day}”" for day in named_days(repeats.words.words.with_extras))
    doubt = f"These words were written for another day. Is {days} still right?"
    return repeats.words.but(concerns=[doubt] * bool(days))


async def _read_article(services: Services, thread: str, article: Article) -> None:
    """Many feeds hold only a summary, so its page is read too."""
    page = ""
    if article.link:
        with suppress(WebFailure):
            page = (await services.fetcher.fetch(article.link)).text
    lines = [f"Title: {article.title}", article.link and f"Link: {article.link}"]
    # The feed's own words stay, since the page may be a login form or a list of everything.
    lines += [article.text, page * (len(page) > len(article.text))]
    document = Document(
        id=document_id(thread, THE_ARTICLE),
        thread=thread,
        name=THE_ARTICLE,
        text="\n".join(filter(None, lines)),
        url=article.link,
    )
    await services.store.run(save_documents, document)


async def _earlier(services: Services, series: Series) -> list[Post]:
    """Newest first. Skipped ones too, since nobody wants those again."""
    store = services.store
    threads = [each.thread for each in await latest_instalments(store, series.id, _REMEMBERED)]
    return [post for t in [*threads, series.thread] for post in await thread_posts(store, t)]


async def _write(
    services: Services, turn: Turn, orders: Sequence[Order], kind: str, earlier: Sequence[Post]
) -> list[Draft]:
    """In turn, so that the posts of one instalment share the subject that the first has chosen."""
    drafts: list[Draft] = []
    shown = _as_lines(earlier, room_for_posts(services) or _ROOM_IN_A_SMALL_MODEL)
    async with LiveFeed(services.store, turn.id) as live:
        for order in orders:
            direction = prompt(
                "instalment",
                article=kind == "article" and THE_ARTICLE,
                theme=kind == "theme" and not drafts and as_data(order.angle),
                first=drafts and as_data(drafts[0].words.laid_out),
                earlier=not drafts and shown,
            ).user
            job = await Commission.new(services, order.but(direction=direction))
            job = replace(job, on_text=live.writer("creator"))
            draft = await create(await with_rough_drafts(job))
            if twin := _twin_of(draft, earlier):
                again = f"It repeats {as_data(twin.text)}. Write about something else."
                draft = await create(replace(job, earlier=draft, instruction=again))
            if twin := _twin_of(draft, earlier):
                day = day_of(twin.at, twin.zone)
                concern = f"It is very like an earlier post{day and f', for {day}'}."
                draft = draft.but(concerns=[*draft.concerns, concern])
            drafts.append(draft)
    return drafts


def _as_lines(earlier: Sequence[Post], room: int) -> str:
    lines = ""
    for position, post in enumerate(earlier):
        length = min(room // 4, 3000 if position < _SHOWN_WHOLE else 200)
        row = f"\n- {as_data(shortened(post.text, length))}"
        if size(lines + row) > room:
            break
        lines += row
    return lines


def _twin_of(draft: Draft, earlier: Sequence[Post]) -> Post | None:
    def likeness(post: Post) -> float:
        # Chinese has no spaces, so there it goes by characters.
        ours, theirs = (text.casefold() for text in (draft.text, post.text))
        has_words = len(ours.split()) * 20 > len(ours)
        pair = (ours.split(), theirs.split()) if has_words else (list(ours), list(theirs))
        return SequenceMatcher(None, *pair).ratio()

    return next((post for post in earlier if likeness(post) >= _TOO_ALIKE), None)


async def _add(
    tx: Transaction, turn: Turn, orders: Sequence[Order], drafts: Sequence[Draft], series_id: str
) -> None:
    if await tx.find(Post, f"{turn.id}:1") or not await is_wanted(tx, turn):
        return
    first_number = await reserve_numbers(tx, turn.thread, len(orders))
    for position, (order, draft) in enumerate(zip(orders, drafts, strict=True)):
        id, number = f"{turn.id}:{position + 1}", first_number + position
        card = id if position else turn.id
        post = order.filled(draft, id=id, card=card, number=number, now=tx.now)
        await save_post(tx, post)
    # Its card shows the tokens.
    await refresh(tx, series_id)
