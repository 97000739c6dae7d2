"""Two ways to answer a brief with the same model."""

import re
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from zoneinfo import ZoneInfo

from bot.settings import Settings
from bot.slack.manifest import EVENTS, FEATURES, SCOPES
from copydesk.checks import Copy
from copydesk.networks import NETWORK_BY_NAME, SOCIAL
from copydesk.posts.post import Post
from copydesk.posts.saving import thread_posts
from evals.golden.scoring import Case, Shown
from graph.model.contracts import Contract, at_most, one_of
from graph.model.failures import UnusableReply
from graph.model.schemas import schema_of
from graph.model.server import Call, Server
from graph.prompts import Prompt
from sandbox.slack import LocalSlack
from tests.team import START, Card, Team, Thread
from tests.web import LocalWeb

PLAIN_PROMPT = (
    "You are a social media marketer. Write the posts that the brief asks for, and none if it asks "
    "for none. Use only its facts, and keep to each network's limits. Reply in JSON: posts, each "
    "with network, time (YYYY-MM-DD HH:MM, on the user's clock) and text."
)
MODEL_SETTINGS = (
    "copydesk_verify",
    "openai_", "copydesk_model", "copydesk_worker", "copydesk_role", "copydesk_prompt",
    "copydesk_reader", "copydesk_provider", "copydesk_reasoning",
)  # fmt: skip


class PlainPost(Contract):
    network: str = one_of(*SOCIAL)
    time: str = ""
    text: str = ""


class PlainReply(Contract):
    posts: list[PlainPost] = at_most(6)


async def plain_prompt(case: Case, settings: Settings) -> list[Shown]:
    now = START.astimezone(ZoneInfo(case["zone"]))
    asked = (
        f"It is {now:%A %d %B %Y, %H:%M} in {case['zone']}.\n{case.get('kit', '')}\n{case['brief']}"
    )
    call = Call("", Prompt("manager", PLAIN_PROMPT, asked), 1000, schema=schema_of(PlainReply))
    server = Server(settings)
    try:
        posts = PlainReply.read((await server.chat(call, "json_schema")).text).posts
    except UnusableReply:
        posts = []
    finally:
        await server.close()
    return [
        Shown(
            getattr(NETWORK_BY_NAME.get(post.network.lower()), "id", post.network),
            post.time.replace("T", " ")[:16],
            Copy(post.text),
        )
        for post in posts
    ]


async def copydesk(case: Case, settings: Settings) -> list[Shown]:
    """Through the real bot and the local Slack. The person clicks on, and changes nothing."""
    slack = LocalSlack(scopes=SCOPES, bot_events=EVENTS, features=FEATURES)
    await slack.start()
    chosen = {name: value for name, value in settings if name.startswith(MODEL_SETTINGS)}
    with TemporaryDirectory() as folder:
        team = Team(slack, SimpleNamespace(url=settings.openai_base_url), LocalWeb(), Path(folder))
        try:
            await team.start(copydesk_timezone=case["zone"], **chosen)
            return await _play(team, case)
        finally:
            await team.stop()
            await slack.stop()


async def _play(team: Team, case: Case) -> list[Shown]:
    if "kit" in case:
        # A lesson that is misread lowers the score, and must not stall the run.
        await _click_on(team, await team.mention(f"remember:\n{case['kit']}"), "Retry", "Apply")
    thread = await team.mention(case["brief"])
    await _click_on(team, thread, "Retry", "Approve plan", "Pick 1", "Retry")
    stored = await thread_posts(team.store, thread.id)
    return [
        _read(card, post, case["zone"]) for card, post in zip(thread.posts(), stored, strict=True)
    ]


async def _click_on(team: Team, thread: Thread, *labels: str) -> None:
    for label in labels:
        await team.quiet()
        for card in [card for card in thread.cards() if label in card.buttons]:
            await card.click(label)
    await team.quiet()


def _read(card: Card, post: Post, zone: str) -> Shown:
    heading, when = card.text.splitlines()[:2]
    if stated := re.fullmatch(r"(.+) \((.+)\)", when):
        at = datetime.strptime(stated[1], "%a %d %b %Y, %H:%M").replace(tzinfo=ZoneInfo(stated[2]))
        when = f"{at.astimezone(ZoneInfo(zone)):%Y-%m-%d %H:%M}"
    network = heading.strip("*").split()[-1].lower()
    copy = Copy(card.copy, post.title, post.is_thread)
    return Shown(network, when, copy, card.marked, "Over the limit" in card.text)
