"""One request being carried out: who asked, where, and the ways to answer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, time
from zoneinfo import ZoneInfo

from copydesk.access.members import Member
from copydesk.conversations.history import Said
from copydesk.conversations.request_records import Before, Did, Done, Preview
from copydesk.errors import CHANGED_SINCE, Refused
from copydesk.outbox.previews import open_preview
from copydesk.outbox.views import Choice, Notice, show, tell
from copydesk.posts.post import Post
from copydesk.requests import Move, Request, Swap
from copydesk.store import Transaction
from copydesk.text.passages import Passage
from copydesk.text.wording import counted, listed, shortened
from scheduler.files.dropped import Import

PAUSE_EVERYTHING = Choice(label="Pause everything", verb="pause")
_LINES_SHOWN = 30
_NAMED = 12


@dataclass(frozen=True)
class Asked:
    """What a handler is given besides its request."""

    tx: Transaction
    # The id that its reply will have.
    id: str
    thread: str
    said: Said
    # The messages that its quotations may come from, newest first.
    own_words: Sequence[str] = ()
    # The message that could not be carried out, which this one may complete.
    unfinished: Said | None = None
    calendars: Sequence[Import] = ()
    # No model read it: it is a click or an exact command.
    is_exact: bool = False
    # The arrival's id, if it was an exact command.
    arrival: str = ""
    # Its message also asks for writing.
    comes_with_work: bool = False
    # The message's other moves of the same campaign, which share this one's preview.
    earlier_moves: Sequence[Move | Swap] = ()
    # The hour that has done best for this place. Looked up only for a new series or feed.
    best_hour: time | None = None
    previewed: Preview | None = None
    attempt: int = 1

    @property
    def by(self) -> Member:
        return self.said.by

    @property
    def today(self) -> date:
        return self.said.at.astimezone(ZoneInfo(self.by.zone)).date()

    @property
    def material(self) -> Said:
        """The message with the files and people of the one that it completes."""
        earlier = self.unfinished or self.said
        return self.said.but(
            named=self.said.named or earlier.named,
            quoted=self.said.quoted or earlier.quoted,
            documents=self.said.documents or earlier.documents,
            pictures=self.said.pictures or earlier.pictures,
        )

    def cut(self, passage: Passage, *, longest: bool = False) -> str:
        words = passage.cut(self.own_words or [self.said.text], longest=longest)
        if not words:
            raise Refused("I could not find those words in your message. Please send it again.")
        return words

    async def say(self, text: str, *choices: Choice, about: str = "") -> None:
        await tell(
            self.tx, self.thread, Notice(id=self.id, text=text, choices=choices, about=about)
        )

    async def note(self, did: Did, posts: Iterable[Post] = (), keys: Iterable[str] = ()) -> None:
        """Keep what `Undo` needs. The posts are as they were before."""
        await self.tx.find(Done, self.id)
        done = Done(id=self.id, thread=self.thread, by=self.by.id, at=self.tx.now, did=did)
        self.tx.put(done.but(posts=[*map(Before.of, posts)], keys=[*keys]))

    async def may_go_on(
        self,
        request: Request,
        heading: str,
        lines: Sequence[str],
        posts: Sequence[Post],
        *,
        warning: str,
    ) -> bool:
        """Whether to act now. If not, a preview is shown, and `Apply` calls the handler again.

        Only a request with a `warning` is previewed. Its heading, its posts and their words must be
        the same at the click.
        """
        # Not their versions: a service's answer changes those, and must not spoil the preview.
        seen = {post.id: post.text_version for post in posts}
        if self.previewed and (heading, seen) != (self.previewed.heading, self.previewed.posts):
            raise Refused(CHANGED_SINCE)
        if self.previewed or self.is_exact or not warning:
            return True
        more = [f"And {len(lines) - _LINES_SHOWN:,} more"] * (len(lines) > _LINES_SHOWN)
        preview = Preview(
            id=self.id,
            thread=self.thread,
            request=request,
            said=self.material,
            own_words=self.own_words,
            heading=heading,
            lines=[*lines[:_LINES_SHOWN], *more],
            warning=warning,
            posts=seen,
        )
        self.tx.put(preview)
        open_preview(self.tx, self.id, (post.thread for post in posts), preview.expires_at)
        await show(self.tx, self.id, self.thread, "preview", self.id)
        await self.note("preview")
        return False

    async def may_change(
        self, request: Request, verb: str, posts: Sequence[Post], warning: str
    ) -> bool:
        """Whether to act now. A change to an approved post is shown as a preview first."""
        return await self.may_go_on(
            request,
            f"{verb} {counted(len(posts), 'post')}",
            [f"{post.name}, {post.when}: {shortened(post.text, 60)}" for post in posts],
            posts,
            warning=warning * any(post.approved_by for post in posts),
        )


def names_of(posts: Sequence[Post]) -> str:
    if len(posts) > _NAMED or len({post.thread for post in posts}) > 1:
        return counted(len(posts), "post")
    return listed(f"post {post.number}" for post in posts)
