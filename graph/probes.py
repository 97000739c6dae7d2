"""Real requests for `copydesk doctor`. Each says what it found, or raises `ModelFailure`."""

from langchain_core.tools import tool

from copydesk.requests import KINDS
from copydesk.settings import CoreSettings, Role
from copydesk.text.wording import counted
from graph.model.client import Call, Model
from graph.model.providers import provider_of
from graph.prompts import PROMPTS, Prompt
from graph.reader.kinds import reply_for
from graph.tools.loop import gather
from graph.workers.analyzer import Analysis

_READER = "You are the reader of a social media team. List the message's requests, in JSON."
_ANALYZER = "You are the analyzer of a social media team. Give two findings, in JSON."
_RESEARCHER = "You are the researcher of a social media team. Use your tool, then reply: done."
_BACKOFF_SECONDS = 0.1


@tool
async def stock(product: str) -> str:
    """Say how many of a product are in stock."""
    return "12 are in stock."


async def try_a_schema(settings: CoreSettings, role: Role) -> str:
    """The reader's schema is the largest. A small model is never sent the whole of it."""
    spent: list[int] = []
    async with Model(settings, None, _BACKOFF_SECONDS) as model:
        if role == "intake" and not settings.has_a_small_model:
            call = _call(role, _READER, "Message from a marketer:\nshow the calendar", spent)
            await model.ask(call, reply_for(KINDS, in_main_box=False))
        else:
            await model.ask(_call(role, _ANALYZER, "Brief: launch our flask", spent), Analysis)
    provider = provider_of(settings).name
    used = f"for {counted(sum(spent), 'token')}. COPYDESK_PROVIDER is taken to be {provider}."
    return " ".join([f"It filled in a schema, {used}", *_warnings(model)])


async def try_a_tool(settings: CoreSettings, role: Role) -> str:
    """A model with no tools is still of use, so that is only a warning."""
    async with Model(settings, None, _BACKOFF_SECONDS) as model:
        call = _call(role, _RESEARCHER, "Question: how many bottles are in stock?", [])
        results = await gather(model, call, [stock])
    if model.limits:
        return " ".join(["It called a tool."] * bool(results) + _warnings(model))
    if not results:
        return "Warning: it called no tool, so workers get only what code looks up for them."
    return "It called a tool, and took the result."


def _call(role: Role, system: str, user: str, spent: list[int]) -> Call:
    return Call("", Prompt(PROMPTS[role][0], system, user), 500, on_spent=spent.append)


def _warnings(model: Model) -> list[str]:
    return [f"Warning: {limit}" for limit in model.limits]
