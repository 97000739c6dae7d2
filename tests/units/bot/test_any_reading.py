"""Whatever the reader returns, no reading alone costs an approval or lets anything out."""

from datetime import time
from typing import get_args

from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from bot.actions.apply import apply_message
from bot.actions.asked import Asked
from bot.actions.clicks import click
from bot.slack.buttons import Press
from copydesk import requests
from copydesk.calendar.days import Day
from copydesk.campaigns.campaign import Turn
from copydesk.conversations.history import Said
from copydesk.conversations.request_records import Preview
from copydesk.kit.deciding import settle
from copydesk.kit.edits import Edit
from copydesk.kit.entries import Entry
from copydesk.kit.proposals import Proposal
from copydesk.kit.rechecking import recheck
from copydesk.kit.records import load_kit
from copydesk.posts.post import Draft, Picture
from copydesk.posts.saving import Reminder
from copydesk.text.passages import Passage
from graph.shortcuts import rewrites
from scheduler.pauses.pausing import current_pause
from scheduler.publishing.publications import Publication
from tests.units.post_life import LEAD, MEMBER, PEOPLE, POSTS, THREAD, PostLife, words_of

LINES = ["Our bottle now costs $59.", "Never say bottle.", "Bluesky limit: 10", "It is blue."]
PASSAGES = st.sampled_from([Passage(begins=line, ends=line) for line in LINES])
NUMBERS = st.sampled_from([1, 1, 2, 2, 3])
DAYS = st.sampled_from([None, Day(days=1), Day(days=-1), Day(weekday="Friday")])
TIMES = st.sampled_from([None, time(12, 5), time(18)])
# Each kind of request is given those of these fields that it has.
FIELDS = {
    "posts": st.lists(NUMBERS, max_size=2),
    "post": NUMBERS,
    "first": NUMBERS,
    "second": NUMBERS,
    "every_campaign": st.booleans(),
    "until": DAYS,
    "time": TIMES,
    "by_days": st.integers(-1, 1),
    "words": PASSAGES,
    "results": PASSAGES,
    "about": st.sampled_from(["bottle", "blue"]),
    "what": st.just("logos"),
    "question": st.just("Which?"),
}
OWN_FIELDS = {
    requests.Assign: {"to": st.sampled_from(["me", MEMBER.name])},
    requests.ChangeAccount: {"to": st.just("Acme")},
    requests.Move: {"to": DAYS},
    requests.ChangePlan: {"posts": st.just(())},
    requests.StartSeries: {"posts": st.just([{"network": "X"}]), "when": st.just({"every": "day"})},
    requests.WatchFeed: {"posts": st.just(())},
    requests.ChangeSeries: {"posts": st.just(())},
    requests.PostExactly: {"networks": st.just(["X"])},
}


def any_of(kinds):
    def fields(kind):
        shared = {name: values for name, values in FIELDS.items() if name in kind.model_fields}
        return st.fixed_dictionaries(shared | OWN_FIELDS.get(kind, {}))

    return st.sampled_from(kinds).flatmap(lambda kind: fields(kind).map(kind.model_validate))


KINDS = get_args(requests.Request)
RISKY = [kind for kind in KINDS if issubclass(kind, requests.AboutPosts)]
RISKY += [requests.Undo, requests.Undo, requests.Teach, requests.Attach, requests.Swap]
READINGS = st.lists(any_of(KINDS) | any_of(RISKY), min_size=1, max_size=3)
# What people do between messages, so that later readings meet every state.
MEANWHILE = st.sampled_from(["", "", "approve", "apply", "hold", "wait", "pause"])


def meanwhile(life, what):
    match what:
        case "approve":
            for id in POSTS:
                life.act(id, "approve")
        case "apply":
            for id in list(life.records[Preview])[-1:]:
                life.run(
                    click, life.new_id(), Press(verb="apply_preview", subject=id), THREAD, LEAD
                )
            follow_through(life)
        case "hold":
            life.hold("p1", LEAD)
        case "wait":
            life.pass_time(10)
        case "pause":
            life.run(click, life.new_id(), Press(verb="pause", subject=""), THREAD, LEAD)
    life.pass_time(0)


def worst_edits(life, proposal):
    """The kit's model takes a line for what it is, or forgets all that there is."""
    if proposal.wants == "forget":
        known = life.wait(load_kit(life.store, "workspace")).entries
        return [Edit(old=entry, scope="workspace") for entry in known]
    line = proposal.sources[0].text if proposal.sources else LINES[0]
    kind = {LINES[1]: "banned", LINES[2]: "limit"}.get(line, "fact")
    return [Edit(new=Entry(kind, "bottle" if kind == "banned" else line))]


def follow_through(life):
    """What the graph and the kit's sweep go on to do."""
    for turn in list(life.records[Turn].values()):
        is_new = turn.state == "open" and not turn.claimed
        if (
            is_new
            and isinstance(turn.request, requests.Rewrite)
            and life.run(rewrites._claim, turn.id)
        ):
            for id in life.result:
                life.run(rewrites._finish, turn, id, Draft(text=f"Words of {turn.id}"))
    for proposal in list(life.records[Proposal].values()):
        life.run(settle, proposal.id, worst_edits(life, proposal))
    for id in POSTS:
        life.run(recheck, id)


def read(life, wanted, by):
    pictures = [Picture(file="bottle.png", alt="A bottle")]
    said = Said(by=by, at=life.now, text="\n".join(LINES), named=[MEMBER], pictures=pictures)
    id = life.new_id()
    life.run(lambda tx: apply_message(Asked(tx, id, THREAD, said), wanted))
    follow_through(life)
    life.pass_time(0)


class Life(PostLife):
    def goes_out(self, record, from_part):
        """The test below counts what goes out."""

    def check(self, post):
        """The state machine's own account knows nothing of requests."""
        self.shown[post.id, post.version] = words_of(post)


@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(
    via=st.sampled_from(["", "Bluesky"]),
    messages=st.lists(st.tuples(MEANWHILE, READINGS, PEOPLE), min_size=4, max_size=8),
)
@example(via="", messages=[("wait", [requests.Assign(to="me")], MEMBER)])
def test_no_reading_alone_touches_an_approved_post_or_sends_one(via, messages):
    life = Life()

    def sent():
        return {*life.records[Reminder], *life.records[Publication]}

    try:
        life.start(via)
        for what, wanted, by in messages:
            meanwhile(life, what)
            before, sent_before = dict(life.posts), sent()
            pause = life.wait(current_pause(life.store))
            read(life, wanted, by)
            assert sent() == sent_before
            assert not pause or life.wait(current_pause(life.store))
            for id, was in before.items():
                now = life.posts[id]
                if not was.approved_by or was.is_closed:
                    assert now.is_closed or not now.approved_by
                    continue
                assert (now.approved_by, now.at) == (was.approved_by, was.at)
                assert words_of(now) == words_of(was)
                assert now.state in (was.state, "missed")
                assert not was.hold or (now.hold and not was.hold.outlasts(now.hold.until))
    finally:
        life.teardown()
