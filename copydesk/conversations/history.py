"""What has lately been said to Copydesk in a thread, so that a follow-up can be understood."""

from datetime import datetime, timedelta

from copydesk.access.members import Member
from copydesk.posts.post import Picture
from copydesk.store import Record, StoreReader, Value

KEPT_FOR = timedelta(days=30)
EXCHANGES_KEPT = 5


class Said(Value):
    """A message. Only its text can ask for anything: the rest is material."""

    by: Member
    at: datetime
    text: str = ""
    # The people that it mentions.
    named: tuple[Member, ...] = ()
    # What colleagues told each other in the thread.
    context: str = ""
    # A message that was forwarded or pointed at.
    quoted: str = ""
    # Each file's name and text.
    documents: tuple[tuple[str, str], ...] = ()
    pictures: tuple[Picture, ...] = ()


class Exchange(Value):
    name: str
    text: str
    # The requests that it was read as, and why any was refused.
    outcome: str


class OpenQuestion(Value):
    """A message that could not be carried out, which the next one may complete."""

    # Of the notice that asks.
    id: str
    words: str
    choices: tuple[str, ...] = ()
    about: Said
    # Then a request to show something may be its answer.
    may_be_about_a_look: bool = False


class Conversation(Record):
    """Its id is the thread's."""

    table = "conversation"
    at: datetime
    exchanges: tuple[Exchange, ...] = ()
    question: OpenQuestion | None = None
    # What the latest message that changed anything did, for "undo".
    last_done: tuple[str, ...] = ()

    def indexes(self) -> dict[str, float]:
        return {"expires": (self.at + KEPT_FOR).timestamp()}

    def own_words(self, text: str) -> list[str]:
        """Where a request's quotations may come from, newest first."""
        asked = [self.question.about.text] if self.question else []
        return [text, *asked, *(exchange.text for exchange in reversed(self.exchanges))]


async def conversation_in(reader: StoreReader, thread: str, now: datetime) -> Conversation:
    return await reader.find(Conversation, thread) or Conversation(id=thread, at=now)
