"""The starting states, written straight into the store, so that no reader or model shapes them."""

from datetime import datetime, time, timedelta

from bot.inbox.arrivals import Arrival
from copydesk.access.members import Member
from copydesk.access.visibility import Channel
from copydesk.brands.brand import WORKSPACE
from copydesk.calendar.slots import Timing
from copydesk.campaigns import plan_lifecycle
from copydesk.campaigns.campaign import Campaign, Turn
from copydesk.campaigns.plans import Outline, Plan, PlannedPost, Task
from copydesk.campaigns.steps import steps_for
from copydesk.conversations.latest_threads import note_activity
from copydesk.kit.entries import Entry
from copydesk.kit.records import Kit
from copydesk.posts import changes
from copydesk.posts.post import Post
from copydesk.posts.saving import save_post
from copydesk.series import lifecycle
from copydesk.series.records import Series, SeriesPlan
from copydesk.store import Store, Transaction
from evals.reading.cases import ZONE, Case, Start
from sandbox.slack import CHANNEL, LEAD

# A Wednesday, so that the Friday after today is not the Friday after the launch.
NOW = datetime(2027, 1, 20, 12, tzinfo=ZONE)
ASKER = Member(id=LEAD, name="Lead", zone=ZONE.key, standing="approver")

BRIEF = "launch our smart bottle: 4 posts on X and LinkedIn, Tue and Thu at 9am"
LAUNCH = datetime(2027, 1, 26, 9, tzinfo=ZONE)
# Network, days after the launch, angle and words. None names a day, so a move keeps its approval.
POSTS = (
    ("x", 0, "Introduce it", "Meet the Brookel smart bottle. Take a look! #smartbottle"),
    (
        "linkedin",
        2,
        "Why we made it",
        "We kept forgetting to drink water at our desks, so we made a smart bottle.\n\n"
        "Here is the thinking behind it, and what we hope it does for you. #wellbeing",
    ),
    ("x", 7, "Ask the audience", "Where would you take your smart bottle? 💧 #smartbottle"),
    (
        "linkedin",
        9,
        "Invite people in",
        "Our smart bottle is ready for your team.\n\n"
        "Have a look, share it with a colleague, and tell us what you think. #wellbeing",
    ),
)

# Its first instalment is not drafted yet.
SERIES_BRIEF = "a hydration tip on LinkedIn every Tuesday at 9am, keep it going"

# Another campaign's approved post. It tells a pause from a hold of every post in the thread.
OTHER_POST = "other-campaign"
OTHER_WORDS = "Our doors are open. Come and say hello."
OTHER_BRIEF = f"post this on Mastodon in a week, at 3pm, word for word: {OTHER_WORDS}"


def now_of(case: Case) -> datetime:
    usual = LAUNCH + timedelta(minutes=10) if case.state == "due" else NOW
    return (case.now or usual).replace(tzinfo=case.zone)


def brief_of(case: Case) -> str:
    return SERIES_BRIEF if case.state == "series" else BRIEF


async def build(store: Store, case: Case, other_thread: str, thread: str | None) -> None:
    """Each thread's opening message is in Slack already, and the bot has not started."""
    await store.run(_surroundings, case, other_thread)
    if thread and case.state == "series":
        await store.run(note_activity, thread)
        await store.run(_start_series, thread)
    elif thread:
        await store.run(note_activity, thread)
        plan = await store.run(_propose, thread)
        if case.state != "plan":
            await store.run(_write, plan, case.state)
            await store.run(_end, plan, case.state)


def _answered(tx: Transaction, thread: str, brief: str) -> Turn:
    """The bot will take Slack's event for a repeat of one that it has handled."""
    tx.put(Arrival(id=thread, thread=thread, user=LEAD, at=tx.now, handled=True))
    tx.put(Campaign(id=thread, asker=LEAD, briefed_on=tx.now.date(), brief=brief))
    turn = Turn(
        id=thread, thread=thread, by=ASKER, at=tx.now, kind="message", text=brief, state="done"
    )
    tx.put(turn)
    return turn


async def _surroundings(tx: Transaction, case: Case, thread: str) -> None:
    tx.put(Channel(id=CHANNEL, kind="public"))
    facts = [Entry("fact", text, number=n, by=LEAD) for n, text in enumerate(case.kit, 1)]
    tx.put(Kit(id=WORKSPACE, entries=facts, last_number=len(facts)))
    _answered(tx, thread, OTHER_WORDS)
    post = Post(
        id=OTHER_POST,
        card=thread,
        thread=thread,
        number=1,
        owner=LEAD,
        network="mastodon",
        zone=case.zone.key,
        at=now_of(case).replace(hour=15, minute=0, second=0) + timedelta(days=7),
        text=OTHER_WORDS,
        brief=OTHER_WORDS,
        word_for_word=True,
    )
    await save_post(tx, _approved(post, tx))


async def _start_series(tx: Transaction, thread: str) -> None:
    _answered(tx, thread, SERIES_BRIEF)
    plan = SeriesPlan(
        title="Hydration tips",
        brief=SERIES_BRIEF,
        posts=[PlannedPost(network="linkedin", angle="")],
        timing=Timing(zone=ZONE.key, start=LAUNCH.date(), weekdays=[1], times=[time(9)]),
    )
    id = f"{thread}:series"
    series = Series(id=id, thread=thread, owner=ASKER, began_at=tx.now, plan=plan, kit_change=0)
    await lifecycle.approve(tx, series, seen_version=series.version, by=ASKER)


def _planned(network: str, days: int, angle: str) -> PlannedPost:
    return PlannedPost(network=network, angle=angle, at=LAUNCH + timedelta(days=days))


async def _propose(tx: Transaction, thread: str) -> str:
    outline = Outline(
        title="Smart bottle",
        goal="Launch our smart bottle",
        audience="People who follow us",
        posts=[_planned(network, days, angle) for network, days, angle, _ in POSTS],
        timing=Timing(zone=ZONE.key, start=LAUNCH.date(), weekdays=(1, 3), times=[time(9)]),
        tasks=[Task(id="t1", role="creator", goal="Write the posts", posts=range(len(POSTS)))],
    )
    await plan_lifecycle.propose(tx, _answered(tx, thread, BRIEF), BRIEF, outline)
    return f"{thread}:p1"


async def _write(tx: Transaction, plan_id: str, state: Start) -> None:
    tx.put((await tx.get(Plan, plan_id)).but(state="approved", approved_by=LEAD))
    plan = await plan_lifecycle.start(tx, plan_id)
    written = POSTS[:2] if state == "stopped" else POSTS
    for position, (network, days, angle, text) in enumerate(written):
        post = Post(
            id=plan.post_id(position),
            card=plan.post_id(position),
            thread=plan.thread,
            plan=plan.id,
            number=position + 1,
            owner=LEAD,
            network=network,
            angle=angle,
            zone=ZONE.key,
            at=LAUNCH + timedelta(days=days),
            text=text,
        )
        tx.put(steps_for(plan)[position].but(state="done"))
        await save_post(tx, _approved(post, tx) if state in ("approved", "due") else post)


async def _end(tx: Transaction, plan_id: str, state: Start) -> None:
    if state == "stopped":
        await plan_lifecycle.stop(tx, plan_id, ASKER)
    else:
        await plan_lifecycle.conclude(tx, plan_id, "")


def _approved(post: Post, tx: Transaction) -> Post:
    return changes.approve(post, seen_version=post.version, by=ASKER, now=tx.now)
