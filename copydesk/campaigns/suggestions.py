"""Ideas and critiques that the model gave, stored so that posts can be made from them."""

from typing import Literal

from copydesk.checks.sources import OUR_ANSWER, Document, document_id, save_documents
from copydesk.outbox.views import Choice, Notice, tell
from copydesk.store import Record, Transaction

_THE_QUESTION = "the message that asked for suggestions"
_LABELS = {"ideas": "Make posts from these", "critique": "Write a better version"}


class Suggestions(Record):
    """Its notice has the same id."""

    table = "suggestions"
    thread: str
    kind: Literal["ideas", "critique"]
    question: str
    answer: str


async def offer(tx: Transaction, suggestions: Suggestions) -> None:
    await tx.find(Suggestions, suggestions.id)
    tx.put(suggestions)
    await hand_to_writers(tx, suggestions)
    button = Choice(label=_LABELS[suggestions.kind], verb="make_posts", subject=suggestions.id)
    notice = Notice(id=suggestions.id, text=suggestions.answer, choices=[button])
    await tell(tx, suggestions.thread, notice)


async def hand_to_writers(tx: Transaction, suggestions: Suggestions) -> None:
    """In place of any others. A claim may rest on the person's question, but not on our answer."""
    thread = suggestions.thread
    # Earlier posts may rest on an earlier question, so each is kept.
    asked = document_id(thread, f"{_THE_QUESTION}:{suggestions.question}")
    answer = document_id(thread, OUR_ANSWER)
    await save_documents(
        tx,
        Document(id=asked, thread=thread, name=_THE_QUESTION, text=suggestions.question),
        Document(id=answer, thread=thread, name=OUR_ANSWER, text=suggestions.answer),
    )
