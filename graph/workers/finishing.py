"""What goes with a post's words: a gloss, a shot to take, and a picture if a model is set."""

import asyncio

from copydesk.brands.belonging import brand_of
from copydesk.errors import Refused
from copydesk.posts.post import Draft, Picture, Post
from copydesk.text.languages import language_of
from copydesk.text.wording import shortened
from graph.model.client import Call
from graph.model.contracts import Contract
from graph.model.failures import ModelFailure, UnusableReply
from graph.model.prose import plain_words
from graph.prompts import prompt
from graph.state import Services
from graph.workers.commission import Commission

NO_GLOSS = "(The model gave no usable translation.)"
_GLOSSED = 4000


class Shot(Contract):
    shot: str
    alt_text: str


async def finished(job: Commission, draft: Draft) -> Draft:
    gloss, illustrated = await asyncio.gather(
        gloss_of(job.services, job.thread, draft.words.laid_out), _illustrated(job, draft)
    )
    return illustrated.but(gloss=gloss)


async def gloss_of(services: Services, thread: str, text: str) -> str:
    """Empty when the approver can read the text as it is."""
    language = (await brand_of(services.store, thread)).language
    if language_of(text) == language:
        return ""

    def translated(reply: str) -> str:
        if language_of(words := plain_words(reply)) != language:
            raise UnusableReply(f"was not in {language}")
        return words

    asked = prompt("translator", language=language, post=text[:_GLOSSED])
    try:
        gloss = await services.model.write(
            Call(thread, asked, 100 + len(text[:_GLOSSED])), translated
        )
    except UnusableReply:
        return NO_GLOSS
    return gloss + (" […]" if len(text) > _GLOSSED else "")


async def _illustrated(job: Commission, draft: Draft) -> Draft:
    # A post that is being reworded keeps the picture that it has.
    if isinstance(job.earlier, Post) or not job.needs_a_picture:
        return draft
    try:
        asked = prompt("art_director", post=draft.words.whole)
        shot = await job.services.model.ask(job.call(asked, 150), Shot)
    except UnusableReply:
        return draft
    draft = draft.but(shot=shortened(shot.shot, 400), alt=shot.alt_text)
    try:
        if (drawn := await job.services.model.draw(job.thread, draft.shot)) is None:
            return draft
        file = await job.services.files.save_picture("The model's picture", drawn)
    except (ModelFailure, Refused) as failure:
        # The words are worth keeping without it.
        return draft.but(advice=[*draft.advice, f"No picture was made. {failure}"])
    size = await job.services.files.size_of(file)
    return draft.but(pictures=[Picture(file=file, alt=draft.alt, size=size)])
