"""Thinks about the audience or the question. It has no search, so it may cite nothing."""

import re

from copydesk.lengths import links
from copydesk.steps import Step
from copydesk.wording import shortened
from graph.model.contracts import Contract, at_most
from graph.prompts import prompt
from graph.workers.assignment import Assignment

_CITATION = re.compile(
    r"\[\d+\]|\baccording to\b|\bsource:|\b(?:study|survey|report)\w* (?:by|from|show|found)", re.I
)


class Analysis(Contract):
    findings: list[str] = at_most(3, at_least=1)


async def analyze(job: Assignment) -> Step:
    task, brief = job.step.task, job.plan.brief
    asked = prompt(
        "analyzer",
        brief=brief,
        audience=job.plan.outline.audience,
        findings=job.findings,
        speciality=task.speciality,
        goal=task.goal,
        criterion=task.criterion,
    )
    analysis = await job.services.model.ask(job.call(asked, max_tokens=300), Analysis)
    kept = [finding for finding in analysis.findings if finding and not _cites(finding, brief)]
    return job.step.but(findings=[shortened(finding, 600) for finding in kept[:3]])


def _cites(finding: str, brief: str) -> bool:
    cited = [finding[start:end] for start, end in links(finding)] + _CITATION.findall(finding)
    return any(words.lower() not in brief.lower() for words in cited)
