"""A plan, as the manager proposes it and people approve it."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Literal, Self

from copydesk.accounts.records import AccountRef, named, place_of
from copydesk.accounts.roster import Roster
from copydesk.accounts.unknown import about_unknown
from copydesk.calendar.slots import Timing, day_name, describe, local_time
from copydesk.networks import NETWORKS
from copydesk.store import Record, StoreReader, Value
from copydesk.text.extras import Extra
from copydesk.text.wording import counted, listed

PlanState = Literal[
    "proposed", "replaced", "cancelled", "approved", "running", "stalled", "stopped", "done"
]


class PlannedPost(Value):
    network: str
    angle: str
    # The manager's word to its writer: which facts it owns, and how it differs from the others.
    direction: str = ""
    account: AccountRef | None = None
    # Names that its request gave, and that no account had.
    unknown_accounts: tuple[str, ...] = ()
    is_thread: bool = False
    extras: tuple[Extra, ...] = ()
    # What the request said that it is for.
    wish: str = ""
    language: str = ""
    needs_picture: bool = False
    # The rule that gives its time, if that is not the plan's, and the time.
    timing: Timing | None = None
    at: datetime | None = None

    @property
    def with_what(self) -> str:
        """Such as “with slides and a first comment”. Empty for a post that is only its text."""
        is_social = not self.network or NETWORKS[self.network].is_social
        names = [kind if kind == "slides" else f"a {kind}" for kind in self.extras if is_social]
        return f"with {listed(names)}" if names else ""

    @property
    def where(self) -> str:
        return named(self.network, self.account)

    @property
    def place(self) -> str:
        return place_of(self.network, self.account)

    def with_its_account(self, roster: Roster) -> Self:
        """Its network may have changed, or the account that was asked for may have been added."""
        added, unknown = roster.added(self.unknown_accounts, self.network)
        account = roster.ref(added) if added else roster.kept(self.network, self.account)
        return self.but(account=account, unknown_accounts=unknown)


def with_account_notes(
    posts: Sequence[PlannedPost], roster: Roster
) -> tuple[list[PlannedPost], list[str]]:
    """The posts with any account that has been added since, and a note on each that is in doubt."""
    known = [post.with_its_account(roster) if post.unknown_accounts else post for post in posts]
    notes = (about_unknown(p.unknown_accounts, p.account) for p in known if p.unknown_accounts)
    return known, list(dict.fromkeys(notes))


class Task(Value):
    id: str
    role: str
    goal: str
    speciality: str = ""
    criterion: str = ""
    depends_on: tuple[str, ...] = ()
    # For a creator, the positions of its posts in the plan.
    posts: tuple[int, ...] = ()
    # For an analyzer, all that it may send to a search service. The plan's card shows them.
    searches: tuple[str, ...] = ()


class Outline(Value):
    """What a plan says. Its tasks are ordered so that each follows those it depends on."""

    title: str
    goal: str
    audience: str
    posts: tuple[PlannedPost, ...]
    timing: Timing
    # Nobody named a zone, so a network that has its own may use that.
    zone_is_assumed: bool = False
    launch: date | None = None
    # The planner's last day for the posts to be of use, if it could not get them out by then.
    missed_last_day: date | None = None
    tasks: tuple[Task, ...]
    assumed: tuple[Literal["networks", "count", "dates"], ...] = ()
    notes: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()
    # What it took from the brand's results, in sentences that code wrote.
    results: tuple[str, ...] = ()
    # How it differs from the plan that it replaced.
    changes: tuple[str, ...] = ()

    @property
    def searches(self) -> list[str]:
        return list(dict.fromkeys(search for task in self.tasks for search in task.searches))

    @property
    def too_late(self) -> list[str]:
        """A warning, for as long as a post falls after that day."""
        if not (last := self.missed_last_day):
            return []
        late = sum(self.timing.day_of(post.at) > last for post in self.posts if post.at)
        words = (
            f"{counted(late, 'post')} may be too late: as I read the brief, the last useful day is "
            f"{day_name(last)}. Check the dates."
        )
        return [words] * bool(late)

    def when(self, post: PlannedPost) -> str:
        timing = post.timing or self.timing
        if not post.at:
            return describe(timing) or "the planner picks the day"
        return local_time(post.at, timing.zone).removesuffix(f" ({self.timing.zone})")


class Plan(Record):
    """One version. A change makes a new record, so an old button cannot approve a new plan."""

    table = "plan"
    thread: str
    version: int
    asker: str
    card: str
    brief: str
    outline: Outline
    first_number: int
    # The campaign's launch day before this was proposed.
    launch_before: date | None = None
    state: PlanState = "proposed"
    approved_by: str | None = None
    ended_by: str | None = None
    # Goes up with each answer to a failure.
    attempt: int = 1
    started_at: datetime | None = None
    ended_at: datetime | None = None
    tokens_at_start: int = 0
    tokens_used: int = 0

    def indexes(self) -> dict[str, float]:
        waits = {"waiting": 0.0} if self.state in ("proposed", "stalled") else {}
        return {f"thread:{self.thread}": self.version, **waits}

    @property
    def is_working(self) -> bool:
        return self.state in ("approved", "running")

    @property
    def numbers(self) -> range:
        return range(self.first_number, self.first_number + len(self.outline.posts))

    @property
    def progress_view(self) -> str:
        return f"{self.id}:run"

    def post_id(self, position: int) -> str:
        return f"{self.id}:{position + 1}"


async def thread_plans(reader: StoreReader, thread: str) -> list[Plan]:
    return await reader.scan(Plan, f"thread:{thread}")


async def unstarted_plan(reader: StoreReader, thread: str) -> Plan | None:
    """The plan that a change would replace: one approved moments ago has not begun either."""
    plans = await thread_plans(reader, thread)
    waiting = (plan for plan in plans if plan.state in ("proposed", "approved"))
    return next((plan for plan in waiting if not plan.started_at), None)
