"""A subgraph that reads the plan's searches and the team's records in parallel, and cites them."""

import asyncio
import operator
import re
from collections.abc import Sequence
from typing import Annotated, Any, TypedDict

from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Send

from copydesk.campaigns.steps import Finding, Step
from copydesk.checks.claims import Source, trace
from copydesk.checks.sources import Document, document_id, save_documents
from copydesk.text.relevance import keywords
from copydesk.text.wording import shortened
from graph.context.briefing import briefing_for
from graph.context.records import records_for
from graph.model.contracts import Contract, at_most
from graph.prompts import as_data, prompt
from graph.runtime.meanwhile import meanwhile
from graph.runtime.tracing import traced
from graph.tools.archive import NO_MATCH
from graph.tools.loop import gather
from graph.tools.web import Browser, quoted
from graph.web import Page
from graph.workers.assignment import Assignment, Worker

NO_SEARCH = "No search is set up, so findings without a source are the model's own."
NONE_PLANNED = "The plan had no search, so findings without a source are the model's own."
FROM_RECORDS = "Findings without a link come from your own records, or are the model's own."
MAX_PAGES = 5
_NAMES_A_SOURCE = re.compile(
    r"\[\d+\]|\baccording to\b|\bsource:|\b(?:study|survey|report)\w* (?:by|from|show|found)", re.I
)


class Observation(Contract):
    text: str = ""
    source: int = 0


class Analysis(Contract):
    findings: list[Observation] = at_most(3, at_least=1)


class _Research(TypedDict):
    searches: list[str]
    findings: Annotated[list[dict[str, Any]], operator.add]
    shortfalls: Annotated[list[str], operator.add]


class _Search(TypedDict):
    search: str


async def analyze(job: Assignment) -> Step:
    searches = list(job.step.task.searches) if job.services.search else []
    start = _Research(searches=searches, findings=[], shortfalls=[])
    done = await ANALYZER.ainvoke(start, context=job)
    findings = {finding["text"]: finding for finding in done["findings"]}
    return job.step.but(findings=list(findings.values()), shortfalls=done["shortfalls"])


def _parts(state: _Research) -> list[Send | str]:
    return ["records", *(Send("web", _Search(search=search)) for search in state["searches"])]


async def _web(state: _Search, runtime: Runtime[Assignment]) -> dict[str, list[Any]]:
    job, search = runtime.context, state["search"]
    browser = Browser(job.services, search)
    await browser.survey(search)
    findings = await _findings(job, browser) if browser.pages else []
    if browser.unread and not any(finding.url for finding in findings):
        pages_before = len(browser.pages)
        asked = prompt(
            "researcher",
            question=f"{job.step.task.goal} ({search})",
            read=as_data("; ".join(page.title for page in browser.pages.values())),
            unread=" ".join(as_data(f"{url} {browser.listed[url]}") for url in browser.unread),
        )
        await gather(job.services.model, job.call(asked, 120), [browser.read_page])
        if len(browser.pages) > pages_before:
            findings = await _findings(job, browser)
    is_thin = not any(finding.url for finding in findings)
    thin = f"Insufficient: I found no source for “{search}”. {browser.failure}".strip()
    return {"findings": [f.model_dump() for f in findings], "shortfalls": [thin] if is_thin else []}


async def _records(state: _Research, runtime: Runtime[Assignment]) -> dict[str, list[Any]]:
    job, goal = runtime.context, runtime.context.step.task.goal
    plan, services = job.plan, job.services
    records = await records_for(
        services, plan.thread, f"{plan.brief} {goal}", is_a_report=not plan.outline.posts
    )
    notes = list(records.earlier_posts)
    if records.tools:
        asked = prompt("researcher", question=goal, read=" ".join(map(as_data, notes)), unread="")
        results = await gather(services.model, job.call(asked, 120), records.tools)
        notes += [line for result in results for line in result.splitlines() if line != NO_MATCH]
    if state["searches"] and not (notes or records.linked_pages):
        return {}
    browser = Browser(services, goal)
    for page in records.linked_pages:
        browser.add(page, page.url)
    findings = await _findings(job, browser, notes)
    unsearched = NONE_PLANNED if services.search else NO_SEARCH
    said = [] if services.search and plan.outline.searches else [unsearched]
    return {
        "findings": [finding.model_dump() for finding in findings],
        "shortfalls": [FROM_RECORDS] if notes else said,
    }


async def _findings(job: Assignment, browser: Browser, notes: Sequence[str] = ()) -> list[Finding]:
    store, thread, task = job.services.store, job.plan.thread, job.step.task
    pages = list(browser.pages.values())[-MAX_PAGES:]
    briefing = await briefing_for(job.services, thread, job.plan.brief, browser.question)
    asked = prompt(
        "analyzer",
        brief=briefing.brief,
        facts=briefing.facts,
        audience=job.plan.outline.audience,
        findings=job.findings,
        records=" ".join(dict.fromkeys(notes)),
        pages="".join(f"\n{number}. {quoted(page)}" for number, page in enumerate(pages, 1)),
        speciality=task.speciality,
        goal=task.goal,
        search=browser.listed and browser.question,
        criterion=task.criterion,
    )
    analysis, _ = await meanwhile(
        job.services.model.ask(job.call(asked, max_tokens=350), Analysis),
        lambda: asyncio.to_thread(_read_ahead, pages),
    )
    known = [Source("known", text) for text in (briefing.brief, briefing.facts, *notes)]
    findings = []
    for text, source in [(o.text, o.source) for o in analysis.findings[:3] if o.text]:
        page = pages[source - 1] if 0 < source <= len(pages) else None
        is_on_the_page = await asyncio.to_thread(_says, page, text) if page else False
        if page and is_on_the_page:
            findings.append(Finding(text=shortened(text, 500), url=page.url))
            key = document_id(thread, page.url + page.text)
            cited = Document(
                id=key, thread=thread, name=page.title, text=page.text, url=page.url, is_cited=True
            )
            await store.run(save_documents, cited)
        elif await asyncio.to_thread(_needs_no_source, text, known):
            findings.append(Finding(text=shortened(text, 500)))
    return findings


def _needs_no_source(finding: str, known: Sequence[Source]) -> bool:
    return not (trace(finding, known).unsupported or _NAMES_A_SOURCE.search(finding))


def _read_ahead(pages: Sequence[Page]) -> None:
    """The claim rules remember what they have read, so `_says` is then quick."""
    trace("", [Source("page", _passage(page)) for page in pages])


def _passage(page: Page) -> str:
    return f"{page.title}. {page.text}"


def _says(page: Page, finding: str) -> bool:
    passage = _passage(page)
    shared = keywords(finding) & keywords(passage)
    is_about_it = len(shared) * 3 >= len(keywords(finding)) and shared
    return bool(is_about_it) and not trace(finding, [Source("page", passage)]).unsupported


ANALYZER = (
    StateGraph(_Research, context_schema=Assignment)
    .add_node("web", traced(_web), input_schema=_Search)
    .add_node("records", traced(_records))
    .add_conditional_edges(START, _parts, ["web", "records"])
    .compile(name="analyzer")
)


WORKER = Worker(
    "analyzer",
    "reads up on the audience or the market",
    "Work out what the audience cares about",
    "research",
    analyze,
    also_called="analy|research",
    subgraph=ANALYZER,
)
