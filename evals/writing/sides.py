"""Two ways to answer a brief with the same model."""

from contextlib import AsyncExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from zoneinfo import ZoneInfo

from bot.settings import Settings
from bot.slack.manifest import EVENTS, FEATURES, SCOPES
from copydesk.brands.brand import WORKSPACE
from copydesk.kit.entries import Entry, Kind
from copydesk.kit.records import Kit
from copydesk.networks import NETWORK_BY_NAME, SOCIAL
from copydesk.posts.post import Post
from copydesk.posts.saving import thread_posts
from copydesk.store import Transaction
from evals.writing.asking import call_about
from evals.writing.cases import Case, Written
from graph.model.client import Model
from graph.model.contracts import Contract, one_of
from sandbox.slack import LEAD, LocalSlack
from tests.team import QUICK, Team
from tests.web import LocalWeb

_MODEL_SETTINGS = (
    "openai_", "copydesk_model", "copydesk_worker", "copydesk_role", "copydesk_prompt",
    "copydesk_reader", "copydesk_reasoning", "copydesk_verify", "copydesk_drafts",
)  # fmt: skip
# No case waits for a timer, and many bots are idle side by side.
_PACE = QUICK._replace(sweep_seconds=5)


class PlainPost(Contract):
    network: str = one_of(*SOCIAL)
    day: str = ""
    title: str = ""
    parts: list[str]


class PlainReply(Contract):
    posts: list[PlainPost]


async def plain(case: Case, model: Model) -> list[Written]:
    reply = await model.ask(call_about(case, "plain.md"), PlainReply)
    return [
        Written(
            network=getattr(NETWORK_BY_NAME.get(post.network.lower()), "id", post.network),
            **post.model_dump(exclude={"network"}),
        )
        for post in reply.posts
    ]


async def copydesk(case: Case, settings: Settings) -> tuple[list[Written], list[str]]:
    """Through the real bot. The person approves the plan, answers nothing and edits nothing."""
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        slack = LocalSlack(scopes=SCOPES, bot_events=EVENTS, features=FEATURES)
        await slack.start()
        stack.push_async_callback(slack.stop)
        # This web knows no host name, so a link in a case is never fetched.
        team = Team(slack, SimpleNamespace(url=settings.openai_base_url), LocalWeb(), folder)
        stack.push_async_callback(team.stop)
        chosen = {name: value for name, value in settings if name.startswith(_MODEL_SETTINGS)}
        await team.start(_PACE, copydesk_timezone=case.zone, **chosen)
        await team.store.run(_teach, case)
        files = [(name, text.encode()) for name, text in case.sources.items()]
        thread = await team.mention(case.brief, files=files)
        for label in ("Retry", "Approve plan", "Pick 1", "Retry"):
            await team.quiet()
            for card in [card for card in thread.cards() if label in card.buttons]:
                await card.click(label)
        await team.quiet()
        posts = await thread_posts(team.store, thread.id)
        return [_written(post) for post in posts], [card.text for card in thread.cards()]


async def _teach(tx: Transaction, case: Case) -> None:
    """Put straight into the store, since reading a guide is not what is measured."""
    kit = case.kit
    by_kind: dict[Kind, list[str]] = {
        "fact": kit.facts,
        "voice": kit.voice,
        "audience": kit.audience,
        "banned": kit.banned,
        "example": kit.examples,
    }
    taught = [(kind, text) for kind, texts in by_kind.items() for text in texts]
    entries = [Entry(kind, text, number=n, by=LEAD) for n, (kind, text) in enumerate(taught, 1)]
    await tx.find(Kit, WORKSPACE)
    tx.put(Kit(id=WORKSPACE, entries=entries, last_number=len(entries)))


def _written(post: Post) -> Written:
    day = post.at.astimezone(ZoneInfo(post.zone)).date().isoformat() if post.at else ""
    return Written(network=post.network, day=day, title=post.title, parts=post.words.parts)
