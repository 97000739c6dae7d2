"""What `copydesk doctor` checks. None of it posts, or takes anything from a running bot."""

import os
from collections.abc import Awaitable, Callable, Collection, Iterator
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple

import aiohttp
from slack_sdk.web.async_client import AsyncWebClient

from bot.cli.workspace_probes import approvers, cards, channels, signed_in
from bot.runtime.startup import authenticate, require_scopes, socket_address
from bot.runtime.trace_export import collector_fault, export_mode
from bot.settings import NO_MODEL, Settings, prefix_of
from bot.slack.manifest import SCOPES
from copydesk.errors import SetupError
from copydesk.networks import NETWORKS
from copydesk.posts.post import Post
from copydesk.store.durability import durability_warnings
from copydesk.store.opening import has_a_store, open_store
from copydesk.text.wording import counted, listed
from graph.probes import try_a_schema, try_a_tool
from graph.prompts import PROMPTS
from sandbox.model.machine import default_model
from scheduler.publishers import SERVICES, Publisher, connect
from scheduler.publishers.api import revealed
from scheduler.publishers.buffer_key import BufferKey


class Check(NamedTuple):
    name: str
    # Says what it found, or raises `SetupError` with the way to fix it.
    run: Callable[[], Awaitable[str]]
    # How the names of the settings that it depends on begin.
    needs: tuple[str, ...] = ()
    # Where to look when it fails in any other way.
    suspects: str = "the settings"
    # How many times the usual wait it may take.
    slowness: int = 1


def checks(settings: Settings, session: aiohttp.ClientSession, bad: Collection[str]) -> list[Check]:
    token, url = revealed(settings.slack_bot_token), settings.slack_api_url
    slack = AsyncWebClient(token, url, session=session, retry_handlers=[])
    as_bot, as_app = ("SLACK_BOT", "SLACK_API"), ("SLACK_APP", "SLACK_SIGNING", "SLACK_API")
    network = "the network and SLACK_API_URL"
    return [
        Check("Bot token", partial(_bot_token, slack), as_bot, network),
        Check("Scopes", partial(_scopes, slack), as_bot, network),
        Check("App token", partial(_app_token, slack, settings), as_app, network),
        Check("Cards", partial(cards, slack), as_bot, network, 3),
        Check("Channels", partial(channels, slack), as_bot, network),
        Check(
            "Approvers",
            partial(approvers, slack, settings.copydesk_approvers),
            (*as_bot, "COPYDESK_APPROVERS"),
            network,
        ),
        *_models(settings),
        Check("Search", partial(_search, settings), ("COPYDESK_SEARCH", "TAVILY", "SEARXNG")),
        Check("Traces", _traces, ("OTEL", "LANGSMITH")),
        Check(
            "Store",
            partial(_store, settings),
            ("COPYDESK_DATA", "REDIS"),
            "COPYDESK_DATA_DIR or REDIS_URL",
        ),
        *_publishers(settings, session, bad),
    ]


async def _bot_token(slack: AsyncWebClient) -> str:
    auth = await authenticate(slack)
    return f"@{auth.get('user')} in {auth.get('team')}."


async def _scopes(slack: AsyncWebClient) -> str:
    if not (granted := require_scopes(await signed_in(slack))):
        return "Not checked: this server does not list them."
    if missing := sorted(set(SCOPES) - granted):
        return (
            f"Warning: it lacks {listed(missing)}, so every channel counts as private: what is "
            "taught stays in its channel, and Home tabs and feeds list only a person's own posts. "
            "Add them under the app's OAuth & Permissions, Bot Token Scopes, then reinstall it."
        )
    return f"All {len(SCOPES)} are granted."


async def _search(settings: Settings) -> str:
    if settings.search == "off":
        return (
            "Off, so no brief reaches a search engine. To turn it on, set TAVILY_API_KEY or "
            "SEARXNG_URL, or COPYDESK_SEARCH=ddgs for public engines."
        )
    to = {"tavily": "Tavily", "searxng": "your SearXNG", "ddgs": "public engines, through ddgs"}
    return f"Searches drawn from briefs go to {to[settings.search]}. None was tried."


async def _traces() -> str:
    mode = export_mode()
    if fault := collector_fault():
        raise SetupError(fault)
    if not mode:
        return "None leave this machine."
    collector = "your OpenTelemetry collector"
    to = {"langsmith": "LangSmith", "otel": collector, "hybrid": f"LangSmith and {collector}"}
    return f"They go to {to[mode]}, and can hold people's words. None was sent."


async def _app_token(slack: AsyncWebClient, settings: Settings) -> str:
    if not settings.slack_app_token and settings.slack_signing_secret:
        return "HTTP mode needs none."
    # The address is left unused: a second socket would take events from a running bot.
    await socket_address(slack, revealed(settings.slack_app_token))
    return "Socket Mode can connect."


def _models(settings: Settings) -> Iterator[Check]:
    needs = ("OPENAI", "COPYDESK_PROVIDER", "COPYDESK_ROLE_MODELS")
    if settings.embedded_model or not settings.has_model_server:
        yield Check("Model", partial(_embedded_model, settings), needs)
        return
    suspects = "the model's name, OPENAI_API_KEY and OPENAI_BASE_URL"
    # Each model is tried in the first of its roles.
    for name, role in {settings.model_for(role): role for role in reversed(PROMPTS)}.items():
        for kind, probe in (("Model", try_a_schema), ("Tools", try_a_tool)):
            yield Check(f"{kind} {name}", partial(probe, settings, role), needs, suspects, 3)


async def _embedded_model(settings: Settings) -> str:
    if not settings.embedded_model:
        raise SetupError(NO_MODEL)
    if settings.embedded_model == "stand-in":
        return "The rule-based stand-in would run. It was not started."
    if not find_spec("mistralrs"):
        raise SetupError("COPYDESK_MODEL=local needs mistralrs. Install the `local` extra.")
    return f"{settings.copydesk_local_model or default_model()} would run here. It was not started."


async def _store(settings: Settings) -> str:
    folder = settings.copydesk_data_dir.absolute()
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not (settings.redis_url or (nearest.is_dir() and os.access(nearest, os.W_OK))):
        raise SetupError(f"Cannot write in {nearest}. Set COPYDESK_DATA_DIR to another folder.")
    found = f"Nothing is stored in {folder} yet."
    if has_a_store(settings):
        async with open_store(settings) as store:
            posts = counted(await store.count(Post, "all"), "post")
        found = f"{posts} in {'Redis' if settings.redis_url else folder}."
    return " ".join(
        [found, *(f"Warning: {danger}" for danger in await durability_warnings(settings))]
    )


def _publishers(
    settings: Settings, session: aiohttp.ClientSession, bad: Collection[str]
) -> Iterator[Check]:
    for set_name, keys in settings.key_sets.items():
        outer, of_set = prefix_of(set_name), set_name and f" of {set_name.upper()}"
        connected = connect(keys, session)
        for service in SERVICES:
            prefix = outer + "".join(service.needs[0].partition(f"{service.name.upper()}_")[:2])
            lacks = [outer + name for name in service.lacks(keys)]
            if lacks and (len(lacks) < len(service.needs) or set(lacks) & set(bad)):
                yield Check(service.name + of_set, partial(_half_given, lacks), (prefix,))
            for network, publisher in connected.items():
                if publisher.name == service.name:
                    name = f"{service.name} ({network})".replace(f" ({service.name.lower()})", "")
                    suspects = f"the network and {prefix}URL"
                    yield Check(name + of_set, partial(_publisher, publisher), (prefix,), suspects)
        if keys.buffer_api_key:
            listing = partial(_buffer, BufferKey(keys, session))
            yield Check(f"Buffer{of_set}", listing, (f"{outer}BUFFER_",), "the network")


async def _buffer(key: BufferKey) -> str:
    channels = [
        f"{identity.name} on {NETWORKS[network].name}" + " (not usable: see Buffer)" * bool(trouble)
        for network, identity, trouble in await key.channels()
    ]
    if not channels:
        raise SetupError("It has no channel on a network that Copydesk writes for.")
    return f"It reaches {listed(channels)}. To give one to a brand, say in Slack: show accounts"


async def _publisher(publisher: Publisher) -> str:
    account = (await publisher.check()).name
    # A webhook has no call that posts nothing.
    return f"Would post to {account}." + " It was not called." * (publisher.name == "Webhook")


async def _half_given(lacks: list[str]) -> str:
    raise SetupError(f"Set {listed(lacks)} too, or unset the account's other settings.")
