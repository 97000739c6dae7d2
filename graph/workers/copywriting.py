"""Asks for a post's words, and shapes the reply into its title and parts."""

import re

from copydesk.checks.problems import PART_BREAK
from copydesk.kit.edit_lessons import with_fixes
from copydesk.networks import Network
from copydesk.posts.post import Draft
from copydesk.text.languages import language_of
from copydesk.text.wording import counted
from graph.model.client import Call
from graph.model.failures import UnusableReply
from graph.model.prose import plain_words
from graph.prompts import craft
from graph.workers.commission import Commission

_MOST_TOKENS = 4000
# The break that is asked for, and then what a model may give in its place.
_BREAKS = (r"(?m)^ *-{3,} *$", r"\n\s*\n", r"\n")
_TITLE_LABEL = re.compile(r"^[#*\s]*(?:(?:标题|title)\s*[:：])?\s*|[*\s]+$", re.I)
_BODY_LABEL = re.compile(r"^(?:正文|body)\s*[:：]\s*", re.I)
_PART_LABEL = re.compile(r"^(?:(?:tweet|part|post) ?\d+\s*[:.]|(?:\w+ )?thread:)\s*", re.I)


async def write_copy(
    job: Commission, earlier: Draft | None = None, feedback: str = "", looked_up: str = ""
) -> Draft:
    network = job.rules.network
    guides = [craft(name) for name in [network.id, *["thread"] * job.is_thread]]
    asked = job.prompt(
        "creator",
        craft="\n\n".join(guide for _, guide in guides),
        habits=" ".join(habits for habits, _ in guides).strip(),
        limits=_limits(network, is_thread=job.is_thread),
        facts=f"{job.briefing.facts} {looked_up}".strip(),
        draft=earlier and earlier.words.whole,
        feedback=f"{job.instruction}\n{feedback}".strip(),
    )
    allowance = _MOST_TOKENS
    if job.services.has_a_small_model:
        # It may ramble until it is cut off, and writes slowly.
        allowance = min(network.limit, 600) * (2 if job.is_thread else 1)
    call = Call(job.thread, asked, allowance, on_text=job.on_text)
    text = await job.services.model.write(call, lambda reply: _usable(reply, job))
    return _shaped(with_fixes(text, job.fixes), job)


def _limits(network: Network, *, is_thread: bool) -> str:
    limits = [f"{network.limit} characters" + " a part" * is_thread]
    if network.max_hashtags is not None:
        limits.append(counted(network.max_hashtags, "hashtag"))
    if network.needs_title:
        limits.append(f"a title of {network.title_limit} characters, alone on the first line")
    return "at most " + ", ".join(limits)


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
        parts = next((re.split(mark, text) for mark in _BREAKS if re.search(mark, text)), [text])
        parts = [_PART_LABEL.sub("", part.strip()) for part in parts if re.search(r"\w", part)]
        return Draft(text=PART_BREAK.join(filter(None, parts)), is_thread=True)
    first, _, rest = text.partition("\n")
    if network.needs_title and rest.strip():
        return Draft(title=_TITLE_LABEL.sub("", first), text=_BODY_LABEL.sub("", rest.strip()))
    return Draft(text=text)
