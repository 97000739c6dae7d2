"""A subgraph that splits its question, researches the parts in parallel, and cites what it read."""

import operator
import re
from typing import Annotated, Any, TypedDict

from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Send

from copydesk.campaigns.steps import Finding, Step
from copydesk.checks.claims import Source, trace
from copydesk.checks.sources import Document, document_id, keep, thread_documents
from copydesk.text.relevance import keywords, most_relevant
from copydesk.text.wording import shortened
from graph.context.briefing import briefing_for
from graph.model.contracts import Contract, at_most
from graph.model.failures import UnusableReply
from graph.prompts import prompt
from graph.runtime.tracing import traced
from graph.tools.archive import NO_MATCH, posted_before
from graph.tools.loop import run_tools
from graph.tools.own import own_tools
from graph.tools.web import Browser, quoted
from graph.web import Page
from graph.workers.assignment import Assignment, Worker

NO_SEARCH = "No search is set up, so findings without a source are the model's own."
MAX_PAGES = 5
_NAMES_A_SOURCE = re.compile(
    r"\[\d+\]|\baccording to\b|\bsource:|\b(?:study|survey|report)\w* (?:by|from|show|found)", re.I
)


class Queries(Contract):
    queries: list[str] = at_most(3, at_least=1)


class Observation(Contract):
    text: str = ""
    source: int = 0


class Analysis(Contract):
    findings: list[Observation] = at_most(3, at_least=1)


class _Research(TypedDict):
    questions: list[str]
    findings: Annotated[list[dict[str, Any]], operator.add]
    shortfalls: Annotated[list[str], operator.add]


class _Part(TypedDict):
    question: str


async def analyze(job: Assignment) -> Step:
    done = await ANALYZER.ainvoke(_Research(questions=[], findings=[], shortfalls=[]), context=job)
    findings = {finding["text"]: finding for finding in done["findings"]}
    return job.step.but(findings=list(findings.values()), shortfalls=done["shortfalls"])


async def _split(state: _Research, runtime: Runtime[Assignment]) -> dict[str, list[str]]:
    job, goal = runtime.context, runtime.context.step.task.goal
    if not job.services.search:
        return {"questions": [goal], "shortfalls": [NO_SEARCH]}
    asked = prompt("splitter", brief=job.plan.brief, goal=goal)
    try:
        queries = (await job.services.model.ask(job.call(asked, 150), Queries)).queries
    except UnusableReply:
        queries = []
    return {"questions": list(dict.fromkeys(shortened(q, 200) for q in queries if q))[:3] or [goal]}


async def _research(state: _Part, runtime: Runtime[Assignment]) -> dict[str, list[Any]]:
    job, question = runtime.context, state["question"]
    services = job.services
    browser = Browser(services.search, services.fetcher, question)
    for linked in await thread_documents(services.store, job.plan.thread):
        if linked.url and not linked.is_cited:
            browser.add(Page(linked.url, linked.name, linked.text), linked.url)
    await browser.survey(question)
    own_posts = await posted_before(services.store, job.plan.thread)
    notes = most_relevant(own_posts, f"{job.plan.brief} {question}", 600, must_match=True)
    own = await own_tools(services, job.plan.thread)
    if tools := browser.tools + own:
        asked = prompt(
            "researcher",
            question=question,
            read="; ".join(page.title for page in browser.pages.values()),
            unread=" ".join(browser.unread),
        )
        for result in await run_tools(services.model, job.call(asked, 120), tools):
            if result.name in {tool.name for tool in own} and result.text != NO_MATCH:
                notes += result.text.splitlines()

    findings = await _findings(job, browser, notes)
    if services.search and not any(finding.url for finding in findings):
        pages_before = len(browser.pages)
        await browser.survey(
            shortened(f"{job.plan.outline.title} {job.plan.outline.audience}", 200)
        )
        if len(browser.pages) > pages_before:
            findings = await _findings(job, browser, notes)
    is_thin = services.search and not any(finding.url for finding in findings)
    thin = f"Insufficient: I found no source for “{question}”. {browser.failure}".strip()
    return {"findings": [f.model_dump() for f in findings], "shortfalls": [thin] if is_thin else []}


async def _findings(job: Assignment, browser: Browser, notes: list[str]) -> list[Finding]:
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
        goal=browser.question,
        criterion=task.criterion,
    )
    analysis = await job.services.model.ask(job.call(asked, max_tokens=350), Analysis)
    known = [Source("known", text) for text in (briefing.brief, briefing.facts, *notes)]
    findings = []
    for text, source in [(o.text, o.source) for o in analysis.findings[:3] if o.text]:
        page = pages[source - 1] if 0 < source <= len(pages) else None
        if page and _says(page, text):
            findings.append(Finding(text=shortened(text, 500), url=page.url))
            key = document_id(thread, page.url + page.text)
            cited = Document(
                id=key, thread=thread, name=page.title, text=page.text, url=page.url, is_cited=True
            )
            await store.run(keep, cited)
        elif not (trace(text, known).unsupported or _NAMES_A_SOURCE.search(text)):
            findings.append(Finding(text=shortened(text, 500)))
    return findings


def _says(page: Page, finding: str) -> bool:
    passage = f"{page.title}. {page.text}"
    shared = keywords(finding) & keywords(passage)
    is_about_it = len(shared) * 3 >= len(keywords(finding)) and shared
    return bool(is_about_it) and not trace(finding, [Source("page", passage)]).unsupported


ANALYZER = (
    StateGraph(_Research, context_schema=Assignment)
    .add_node("split", traced(_split))
    .add_node("research", traced(_research), input_schema=_Part)
    .add_edge(START, "split")
    .add_conditional_edges(
        "split",
        lambda state: [Send("research", _Part(question=q)) for q in state["questions"]],
        ["research"],
    )
    .compile(name="analyzer")
)


WORKER = Worker(
    "analyzer",
    "studies the audience",
    "Work out what the audience cares about",
    "research",
    analyze,
    also_called="analy|research",
    subgraph=ANALYZER,
)
