"""Asks for a post's words, and shapes the reply into its title, parts and extras."""

import re

from copydesk.kit.edit_lessons import with_fixes
from copydesk.posts.post import Draft, Post
from copydesk.text.extras import PART_BREAK, Extras
from copydesk.text.languages import language_of
from copydesk.text.wording import counted
from graph.model.client import Call
from graph.model.failures import UnusableReply
from graph.model.prose import plain_words
from graph.prompts import craft
from graph.workers.commission import Commission
from graph.workers.layout import GUIDES, layout_for, taken_apart

_MOST_TOKENS = 4000
_MOST_FOR_LONG_COPY = 8000
# The break that is asked for, and then what a model may give in its place.
_BREAKS = (r"(?m)^ *-{3,} *$", r"\n\s*\n", r"\n")
_TITLE_LABEL = re.compile(
    r"^[#*\s]*(?:(?:标题|title|subject(?: line)?|headline)\s*[:：])?\s*|[*\s]+$", re.I
)
_BODY_LABEL = re.compile(r"^(?:正文|body)\s*[:：]\s*", re.I)
_PART_LABEL = re.compile(r"^(?:(?:tweet|part|post) ?\d+\s*[:.]|(?:\w+ )?thread:)\s*", re.I)


async def write_copy(
    job: Commission, earlier: Draft | None = None, feedback: str = "", looked_up: str = ""
) -> Draft:
    network = job.rules.network
    formats = ["thread"] * job.is_thread + [GUIDES[kind] for kind in job.extras]
    guides = [craft(name) for name in [network.id, *formats]]
    asked = job.prompt(
        "creator",
        craft="\n\n".join(guide for _, guide in guides),
        habits=" ".join(habits for habits, _ in guides).strip(),
        limits=limits_of(job),
        layout=layout_for(job.extras, network, is_a_rewrite=isinstance(job.earlier, Post)),
        facts=f"{job.briefing.facts} {looked_up}".strip(),
        rough_drafts="" if earlier else job.rough_drafts,
        number=job.rough_drafts and job.order.number,
        draft=earlier and earlier.words.laid_out,
        feedback=f"{job.instruction}\n{feedback}".strip(),
    )
    call = Call(job.thread, asked, room_to_write(job), on_text=job.on_text)
    text = await job.services.model.write(call, lambda reply: _usable(reply, job))
    text, extras = _taken_apart(
        with_fixes(text, job.fixes), job, earlier.extras if earlier else Extras()
    )
    had = job.earlier.extras.kinds if job.earlier else ()
    unwanted = [kind for kind in had if kind not in job.extras]
    return _shaped(text, job).but(extras=extras.without(unwanted))


def _taken_apart(reply: str, job: Commission, known: Extras) -> tuple[str, Extras]:
    expects_pieces = bool(job.extras) or job.rules.network.has_preview
    return taken_apart(reply, known, expects_pieces=expects_pieces)


def room_to_write(job: Commission) -> int:
    network = job.rules.network
    if not job.services.has_a_small_model:
        return _MOST_TOKENS if network.is_social else _MOST_FOR_LONG_COPY
    # It may ramble until it is cut off, and writes slowly.
    is_long = job.is_thread or job.extras or not network.is_social
    return min(network.limit, 600) * (2 if is_long else 1)


def limits_of(job: Commission) -> str:
    network, extras = job.rules.network, job.extras
    limits = [f"{network.limit} characters" + " a part" * job.is_thread]
    if network.max_hashtags is not None:
        limits.append(counted(network.max_hashtags, "hashtag"))
    if network.needs_title:
        title = network.title_name.lower()
        limits.append(f"a {title} of {network.title_limit} characters, alone on the first line")
    if "slides" in extras:
        limits.append(f"{network.max_pictures} slides")
    if "first comment" in extras:
        limits.append(f"{network.comment_limit or network.limit} characters in the first comment")
    return "at most " + ", ".join(limits)


def _usable(reply: str, job: Commission) -> str:
    text = plain_words(reply, may_hold_code=not job.rules.network.is_social)
    own, _ = _taken_apart(text, job, Extras())
    if not own:
        raise UnusableReply("had no text for the post itself")
    if not re.search(r"[^\W\d]", re.sub(r"#\w+", "", own)):
        raise UnusableReply("was only hashtags")
    if job.language == "Chinese" and language_of(own) != "Chinese":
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
