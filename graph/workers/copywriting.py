"""Asks for a post's words, and shapes the reply into its title and parts."""

import re

from copydesk.checks.problems import PART_BREAK
from copydesk.kit.edit_lessons import with_fixes
from copydesk.posts.post import Draft
from copydesk.text.languages import language_of
from graph.model.client import Call
from graph.model.failures import UnusableReply
from graph.model.prose import plain_words
from graph.prompts import prompt
from graph.workers.commission import Commission

_TITLE_LABEL = re.compile(r"^[#*\s]*(?:(?:标题|title)\s*[:：])?\s*|[*\s]+$", re.I)
_BODY_LABEL = re.compile(r"^(?:正文|body)\s*[:：]\s*", re.I)
_PART_LABEL = re.compile(r"^(?:(?:tweet|part|post) ?\d+\s*[:.]|(?:\w+ )?thread:)\s*", re.I)


async def write_copy(
    job: Commission, earlier: Draft | None = None, feedback: str = "", looked_up: str = ""
) -> Draft:
    network, briefing = job.rules.network, job.briefing
    was_too_long = earlier and any(network.length(p) > network.limit for p in earlier.words.parts)
    words = min(network.usual_words, network.limit // 9) * (2 if was_too_long else 3) // 3
    shape = (
        "thread of 3 to 5 parts, with a blank line between them, each" if job.is_thread else "post"
    )
    asked = prompt(
        "creator",
        voice=briefing.voice,
        banned=briefing.banned,
        lessons=briefing.lessons,
        examples=briefing.examples,
        brief=briefing.brief,
        facts=f"{briefing.facts} {looked_up}".strip(),
        undecided=briefing.undecided,
        audience=job.audience,
        findings=job.findings,
        speciality=job.speciality,
        when=job.when,
        angle=job.angle,
        draft=earlier and earlier.words.whole,
        feedback=f"{job.instruction} {feedback}".strip(),
        network=network.name,
        shape=shape,
        words=words,
        language=job.language,
        style=network.style,
        hashtags=min(network.max_hashtags or 2, 3),
    )
    allowance = 150 + 4 * network.usual_words * (3 if job.is_thread else 1)
    call = Call(job.thread, asked, allowance, on_text=job.on_text)
    text = await job.services.model.write(call, lambda reply: _usable(reply, job))
    return _shaped(with_fixes(text, job.fixes), job)


def _usable(reply: str, job: Commission) -> str:
    text = plain_words(reply)
    if not re.search(r"[^\W\d]", re.sub(r"#\w+", "", text)):
        raise UnusableReply("was only hashtags")
    if job.language == "Chinese" and language_of(text) != "Chinese":
        raise UnusableReply("was not in Chinese")
    return text


def _shaped(text: str, job: Commission) -> Draft:
    network = job.rules.network
    if job.is_thread:
        parts = re.split(r"\n\s*\n" if re.search(r"\n\s*\n", text) else r"\n", text)
        parts = [_PART_LABEL.sub("", part.strip()) for part in parts if re.search(r"\w", part)]
        return Draft(text=PART_BREAK.join(filter(None, parts)), is_thread=True)
    first, _, rest = text.partition("\n")
    if "title" in network.style and rest.strip():
        return Draft(title=_TITLE_LABEL.sub("", first), text=_BODY_LABEL.sub("", rest.strip()))
    return Draft(text=text)
