"""A series and its instalments. A watched feed is a series whose instalments are new articles."""

from datetime import date, datetime
from typing import Literal

from copydesk.access.members import Member
from copydesk.calendar.slots import Timing, describe
from copydesk.campaigns.plans import PlannedPost
from copydesk.networks import NETWORKS
from copydesk.outbox.views import refresh
from copydesk.posts.post import Draft
from copydesk.settings import SERIES_TOKEN_BUDGET
from copydesk.store import Record, Transaction, Value
from copydesk.text.wording import listed

MOST_WAITING = 3
# In a brief, before each later wish.
CHANGE = "\nChange, which overrides the above: "


class SeriesPlan(Value):
    """What a person approves once. Each instalment is approved as well."""

    title: str
    brief: str
    # The passages of the brief that say when to post, which writers would take for news.
    posting_times: tuple[str, ...] = ()
    posts: tuple[PlannedPost, ...]
    timing: Timing
    # Of a feed, as it was typed.
    address: str = ""
    assumed: tuple[str, ...] = ()

    @property
    def lineup(self) -> str:
        def named(post: PlannedPost) -> str:
            is_thread = post.is_thread and NETWORKS[post.network].has_threads
            parts = [post.where, "thread" * is_thread, post.with_what]
            return " ".join(filter(None, [*parts, post.language and f"in {post.language}"]))

        return listed(map(named, self.posts))


class Repeated(Value):
    """Fixed words, with what their claims rested on."""

    words: Draft
    word_for_word: bool
    briefed_on: date


class Article(Value):
    """A feed's entry. Someone outside the team may have written all of it."""

    key: str
    title: str
    link: str
    text: str


class Feed(Value):
    """How far a feed has been followed."""

    # Where it really is, once a site has pointed to it or it has moved.
    url: str
    title: str = ""
    newest: str = ""
    etag: str = ""
    modified: str = ""
    first_read_at: datetime | None = None
    read_at: datetime | None = None
    look_at: datetime
    failures: int = 0
    trouble: str = ""
    is_reported: bool = False
    # After a hold, a pause or a new address, whatever is found next is asked about first.
    asks_first: bool = False
    # Oldest first. They are drafted as soon as nothing stands in the way.
    queue: tuple[Article, ...] = ()
    # The open question.
    flood: str = ""


class Rest(Value):
    """What keeps a series from drafting. It goes on by itself once that is gone."""

    cause: Literal["pause", "owner", "brand", "account", "budget", "unanswered"]
    words: str


class Series(Record):
    """Its card has the same id."""

    table = "series"
    thread: str
    owner: Member
    began_at: datetime
    plan: SeriesPlan
    # For Undo.
    earlier_plan: SeriesPlan | None = None
    repeats: Repeated | None = None
    feed: Feed | None = None
    # The last change to a kit before its brief. A later correction outranks the brief.
    kit_change: int

    state: Literal["proposed", "on", "held", "ended"] = "proposed"
    # Whatever a person does to it makes a new one.
    version: int = 1
    approved_by: str = ""
    # Who held or ended it. Empty if it ran out of dates.
    stopped_by: str = ""
    held_until: datetime | None = None
    held_posts: tuple[str, ...] = ()
    rest: Rest | None = None

    instalments: int = 0
    # No instalment is made for this time or an earlier one.
    done_up_to: datetime | None = None
    left_out: tuple[datetime, ...] = ()
    next_at: datetime | None = None
    is_wanted_now: bool = False
    # When a timer should next look at it.
    alarm: datetime | None = None

    def indexes(self) -> dict[str, float]:
        names = [f"thread:{self.thread}", *["standing"] * (self.state != "ended")]
        alarm = {"alarm": self.alarm.timestamp()} if self.alarm else {}
        return dict.fromkeys(names, self.began_at.timestamp()) | alarm

    @property
    def noun(self) -> str:
        return "feed" if self.feed else "repeated post" if self.repeats else "series"

    @property
    def name(self) -> str:
        return f"the {self.noun} “{self.plan.title}”"

    @property
    def rhythm(self) -> str:
        timing = self.plan.timing
        if self.feed and timing.minutes_after_approval is not None:
            return f"for each new article, {describe(timing)}"
        # Its start only anchors the rule, and the next date is shown beside this.
        rule = f"{describe(timing.but(start=None))} ({timing.zone})"
        if self.feed:
            return f"for each new article, {rule}"
        is_bare = timing.weekdays and timing.interval == 1 and not timing.nth
        return f"every {rule}" if is_bare else rule

    @property
    def standing(self) -> str:
        if self.state == "on":
            return "resting" if self.rest else "running"
        return {"proposed": "waiting for approval", "held": "on hold"}.get(self.state, "ended")


class Instalment(Record):
    """One round of a series. Its message has the same id, and its drafts go in that thread."""

    table = "instalment"
    series: str
    number: int
    made_at: datetime
    # The plan as it was then, and its owner.
    plan: SeriesPlan
    by: Member
    # When it goes out. None: on approval.
    at: datetime | None
    # The time that passed while Copydesk was down.
    missed: datetime | None = None
    article: Article | None = None
    # Empty until Slack has its message.
    thread: str = ""
    # It no longer counts among those that wait for a person.
    is_settled: bool = False

    def indexes(self) -> dict[str, float]:
        scores = {f"of:{self.series}": self.made_at.timestamp()}
        scores[f"thread:{self.thread}" if self.thread else "opening"] = self.number
        return scores if self.is_settled else scores | {f"unsettled:{self.series}": self.number}

    @property
    def turn(self) -> str:
        """Named after the thread, so that no card from before a restore can approve its posts."""
        return f"{self.thread}:instalment"


class Flood(Record):
    """The question of which new articles to draft. Its view has the same id."""

    table = "flood"
    series: str
    thread: str
    at: datetime
    # Newest first, and how many older ones are not listed.
    articles: tuple[Article, ...]
    more: int = 0
    why: str
    picked: tuple[str, ...] = ()
    version: int = 1
    closed_by: str = ""
    is_replaced: bool = False


class SeriesList(Record):
    """A message that lists the series which its place may be shown. Its view has the same id."""

    table = "series_list"
    at: datetime

    def indexes(self) -> dict[str, float]:
        return {"all": self.at.timestamp()}


class SeriesBudget(Record):
    """Tokens for each series in a month, as the settings had it at the last start."""

    table = "series_budget"
    id: str = "budget"
    tokens: int = SERIES_TOKEN_BUDGET


async def set_series_budget(tx: Transaction, tokens: int) -> None:
    if await tx.find(SeriesBudget, "budget") != (budget := SeriesBudget(tokens=tokens)):
        tx.put(budget)


async def save_series(tx: Transaction, series: Series) -> None:
    before = await tx.find(Series, series.id)
    tx.put(series)
    if before and before.but(alarm=None) == series.but(alarm=None):
        return
    await refresh(tx, series.id)
    if not before or (before.version, before.standing) != (series.version, series.standing):
        for listing in await tx.scan(SeriesList, "all", limit=5, backwards=True):
            await refresh(tx, listing.id)
