"""A state machine that plays people, timers and networks, and checks each promise as it goes."""

import asyncio
import json
import re
from collections import defaultdict
from contextlib import AsyncExitStack, suppress
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from bot.actions.clicks import click
from bot.actions.submissions import submit
from bot.inbox.arrivals import Arrival
from bot.inbox.attached import Attached
from bot.sending.render import Renderer
from bot.slack.buttons import Press
from bot.views.post import post_card
from copydesk.access.members import Member
from copydesk.accounts.connecting import set_connections
from copydesk.accounts.records import Connection
from copydesk.brands.brand import WORKSPACE, BrandDefaults, set_brand_defaults
from copydesk.campaigns.campaign import Campaign, Turn
from copydesk.errors import Refused
from copydesk.kit.changes import amend_entry, teach
from copydesk.kit.entries import Entry
from copydesk.kit.rechecking import recheck
from copydesk.kit.records import Kit
from copydesk.outbox.views import View
from copydesk.posts import changes
from copydesk.posts.post import Draft, Picture, Post
from copydesk.posts.saving import Reminder, save_post
from copydesk.store import Store, Transaction
from copydesk.store.sqlite import open_sqlite
from graph.shortcuts.rewrites import _finish
from scheduler.delivery import handle_alarm
from scheduler.pauses.backlog import hold_overdue
from scheduler.publishers import Receipt
from scheduler.publishing import outcomes
from scheduler.publishing.publications import Publication
from tests.team import START

LEAD, MEMBER, GUEST = (
    Member(id=f"U{standing}", name=standing, zone="UTC", standing=standing)
    for standing in ("approver", "member", "guest")
)
THREAD, POSTS = "C1:1.0", ("p1", "p2")
PRICED, THREE_PARTS = "Our bottle costs $49.", "Hello\n---\nThere\n---\nOur bottle costs $49."
TEXTS = [PRICED, THREE_PARTS, "Hello\n---\nAgain", "Cold for 48 hours.", "See you tomorrow."]
CLICKS = ["approve", "post_now", "snooze", "posted", "not_live", "skip", "release", "unskip"]
FORMS = ["override", "edit", "rewrite", "versions", "picture", "assign", "move", "copy"]
WAYS_ON = ("approve", "override", "post_now", "move", "posted", "not_live", "release")

WHICH = st.sampled_from(POSTS)
PEOPLE = st.sampled_from([LEAD, LEAD, LEAD, MEMBER, GUEST])
ANSWERS = st.sampled_from(["landed", "failed", "lost", "landed unheard", "queued"])


def words_of(draft):
    return draft.text, draft.title, draft.extras, draft.pictures, draft.shot


async def no_uploads(pictures):
    return {}


class PostLife(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.loop, self.stack = asyncio.new_event_loop(), AsyncExitStack()
        self.wait = self.loop.run_until_complete
        folder = Path(self.stack.enter_context(TemporaryDirectory()))
        backend = self.wait(self.stack.enter_async_context(open_sqlite(folder)))
        # No power is cut here, and waiting for the disk would take most of the time.
        backend._thread.submit(backend._db.execute, "PRAGMA synchronous = OFF").result()
        self.now, self.serial = START, 0
        self.store = Store(backend, lambda: self.now)
        # The latest copy of every record that was committed.
        self.records = defaultdict(dict)
        self.posts = self.records[Post]
        # The test's own account, which never reads the product's state or approval.
        self.shown, self.approved, self.closed, self.trusted = {}, {}, {}, {}
        self.held_until, self.coming_back = {}, None
        self.parts_out = defaultdict(int)
        self.calls, self.result = {}, None
        self.price, self.is_paused = 49, False

    def teardown(self):
        try:
            renderer = Renderer(self.store, "https://slack.example/", no_uploads)
            for view in self.records[View].values():
                self.wait(renderer.pages(view))
        finally:
            self.wait(self.stack.aclose())
            self.wait(self.loop.shutdown_default_executor())
            self.loop.close()

    @initialize(
        via=st.sampled_from(["Bluesky", "Postiz", ""]),
        text=st.sampled_from([THREE_PARTS, PRICED]),
        is_dated=st.booleans(),
        is_under_way=st.sampled_from([True, True, False]),
    )
    def start(self, via=None, text=PRICED, is_dated=True, is_under_way=False):
        async def create(tx):
            await set_brand_defaults(tx, BrandDefaults(approvers=[LEAD.id]))
            tx.put(Campaign(id=THREAD, asker="Uasker", briefed_on=START.date()))
            connection = Connection(id="bluesky", network="bluesky", service=via or "")
            await set_connections(tx, [connection] if via else [])
            await teach(tx, "kit", THREAD, WORKSPACE, [Entry("fact", PRICED)], LEAD)
            for number, id in enumerate(POSTS, 1):
                at = START + timedelta(minutes=10) if is_dated else None
                place = {"thread": THREAD, "number": number, "owner": "Uasker", "card": f"{id}:c"}
                post = Post(id=id, network="bluesky", zone="UTC", text=text, at=at, **place)
                await save_post(tx, post.but(is_thread=True))

        self.run(create)
        self.act("p1", "approve")
        if is_under_way:
            self.act("p2", "approve")
            self.pass_time(10 if is_dated else 0)

    @rule(
        id=WHICH,
        verb=st.sampled_from(CLICKS + FORMS),
        by=PEOPLE,
        behind=st.sampled_from([0, 0, 0, 1, 2]),
        choice=st.integers(0, 29),
    )
    def click_or_submit(self, id, verb, by, behind, choice):
        self.act(id, verb, by, behind, choice)

    def act(self, id, verb, by=LEAD, behind=0, choice=0):
        before = self.posts[id]
        version = max(1, before.version - behind)
        is_out = self.parts_out[id] > before.live.parts
        says_so = verb in ("posted", "copy")
        # People tell the truth about what they see on the network.
        if (verb == "not_live" and is_out) or (
            says_so and before.delivery.publication and not is_out
        ):
            return False
        if verb == "unskip" and is_out:
            return False
        self.coming_back = id if verb == "unskip" else None
        was_approved = id in self.approved
        if not self.run(self.use, before, verb, version, by, choice):
            return False
        if verb in ("approve", "override", "post_now"):
            assert by == LEAD
            self.approved[id] = self.shown[id, version]
        elif verb == "assign" and (by == LEAD or before.assignee != self.posts[id].assignee):
            self.trusted[id] = self.posts[id].assignee if by == LEAD else None
        elif verb in ("move", "skip") and was_approved and before.approved_by:
            assert by.id in (LEAD.id, self.trusted.get(id))
        elif says_so and not before.delivery.publication:
            self.parts_out[id] = len(before.words.parts)
        elif verb in ("release", "unskip"):
            self.held_until.pop(id, None)
        return True

    @rule(id=WHICH, by=PEOPLE, minutes=st.sampled_from([None, 5, 20, 1500]))
    def hold(self, id, by, minutes=None):
        before, until = self.posts[id], minutes and self.now + timedelta(minutes=minutes)

        async def hold(tx):
            await save_post(tx, changes.hold(before, until, by=by, now=self.now))

        if self.run(hold):
            self.held_until[id] = until
            after = self.posts[id]
            assert (after.approved_by, after.at) == (before.approved_by, before.at)
            assert not self.open_reminders(id)

    @precondition(lambda self: any(p.hold or p.state == "skipped" for p in self.posts.values()))
    @rule(by=PEOPLE)
    def release_or_bring_back(self, by):
        for id in POSTS:
            self.act(id, "release" if self.posts[id].hold else "unskip", by)

    @rule(id=WHICH, choice=st.integers(0, 29))
    def follow_the_card(self, id, choice):
        if verbs := self.ways_on(self.posts[id]):
            self.act(id, verbs[choice % len(verbs)], choice=choice)

    @rule(minutes=st.sampled_from([10, 1, 5, 31, 60, 1500]), rings=st.sampled_from([2, 2, 1, 0]))
    def pass_time(self, minutes, rings=2):
        self.now += timedelta(minutes=minutes)
        while rings and not self.is_paused and self.run(hold_overdue) and self.result:
            pass
        for id in POSTS[:rings]:
            # One rings again if its hold has just ended, or a recheck has just unapproved it.
            for _ in range(3):
                assert self.run(handle_alarm, id)
            alarm = self.posts[id].alarm
            assert alarm is None or alarm > self.now

    @rule(by=PEOPLE)
    def pause_or_resume(self, by):
        press = Press(verb="resume" if self.is_paused else "pause", subject="")
        if self.run(click, self.new_id(), press, THREAD, by):
            assert by == LEAD or not self.is_paused
            self.is_paused = not self.is_paused
            assert not any(self.open_reminders(id) for id in POSTS)

    @precondition(lambda self: any(post.delivery.backlog for post in self.posts.values()))
    @rule(id=WHICH, verb=st.sampled_from(["space_out", "skip_all"]), by=PEOPLE)
    def answer_the_backlog(self, id, verb, by):
        if backlog := self.posts[id].delivery.backlog:
            press, asked = Press(verb=verb, subject=backlog), self.new_id()
            if self.run(click, asked, press, THREAD, by) and verb == "space_out":
                apply = Press(verb="apply_move", subject=f"{asked}:preview")
                self.run(click, self.new_id(), apply, THREAD, by)

    @precondition(lambda self: any(post.rewriting for post in self.posts.values()))
    @rule(text=st.sampled_from(TEXTS))
    def rewrites_arrive(self, text):
        for turn in [turn for turn in self.records[Turn].values() if turn.kind == "rewrite"]:
            self.run(_finish, turn, turn.subject, Draft(text=text))

    @precondition(lambda self: self.price < 69)
    @rule(is_swept=st.booleans())
    def change_the_price(self, is_swept=True):
        """Where the sweep has not come yet, delivery must notice the change by itself."""
        old, self.price = f"${self.price}", self.price + 10
        (fact,) = self.records[Kit][WORKSPACE].entries
        key, words = f"{WORKSPACE}/{fact.number}", f"Our bottle now costs ${self.price}."
        assert self.run(amend_entry, self.new_id(), key, words, THREAD, MEMBER)
        for id in POSTS:
            if is_swept or self.open_reminders(id):
                assert self.run(recheck, id)
            if old in self.approved.get(id, [""])[0]:
                del self.approved[id]

    @precondition(lambda self: self.open_publications())
    @rule(answer=ANSWERS, is_slow=st.booleans(), minutes=st.sampled_from([0, 6]))
    def publish(self, answer, is_slow=False, minutes=0):
        """Takes each publication a step on, as `Publishing` does. A slow call stays in flight."""
        self.now += timedelta(minutes=minutes)
        for publication in self.open_publications():
            id = publication.id
            if id not in self.calls and self.run(outcomes.begin, id) and self.result:
                self.call(*self.result)
            if id in self.calls and not is_slow:
                self.hear(*self.calls.pop(id), answer)

    def call(self, publication, is_first):
        is_absent = self.parts_out[publication.post] == len(publication.done)
        may_repeat = not is_first and is_absent and not publication.queued
        sends = is_first
        if may_repeat:
            sends = self.run(outcomes.may_send_again, publication.id) and self.result
        if sends:
            self.goes_out(publication, len(publication.done))
        if sends or not may_repeat:
            self.calls[publication.id] = publication, is_first

    def hear(self, publication, is_first, answer):
        id, post, step = publication.id, publication.post, len(publication.done)
        if self.posts[post].delivery.publication == id and answer.startswith("landed"):
            self.parts_out[post] = step + 1
        is_out = self.parts_out[post] > step
        if answer == "landed" or (answer == "queued" and not is_out):
            steps = len(publication.approved.words.messages) if publication.via == "Bluesky" else 1
            receipt = Receipt(id="r", is_queued=answer == "queued")
            assert self.run(outcomes.confirmed, id, receipt, steps)
        elif answer == "failed" and not is_out and (is_first or publication.queued):
            assert self.run(outcomes.failed, id, "Refused.")
        else:
            assert self.run(outcomes.in_doubt, id, "No answer.")

    async def use(self, tx, post, verb, version, by, choice=0):
        press = Press(verb=verb, subject=post.id, seen=str(version))
        if verb in CLICKS:
            await click(tx, self.new_id(), press, THREAD, by)
            return
        earlier = [n for n, change in enumerate(post.history) if change.text_before]
        if verb == "versions" and not earlier:
            raise Refused("The card has no such button.")
        at = self.now + timedelta(minutes=[10, 1500, 3000, -10][choice % 4])
        values = {
            "copy0": TEXTS[choice % len(TEXTS)],
            "words": "" if verb == "picture" and choice % 3 else "A reason",
            "version": str(earlier[choice % len(earlier)] if earlier else 0),
            "keep": "keep" if choice % 5 else "remove",
            "day": f"{at:%Y-%m-%d}",
            "time": f"{at:%H:%M}",
            "link": "",
            "comment0": ["", "More soon.", "Ask us."][choice % 3],
        }
        form = Arrival(id=self.new_id(), thread=THREAD, user=by.id, at=self.now, values=values)
        attached = Attached(pictures=[Picture(file=f"{choice}.png", alt="A bottle")] * (choice % 2))
        await submit(tx, form, press, attached, by, [[MEMBER, GUEST, LEAD][choice % 3]])

    def run(self, change, *arguments):
        """Commits a change and checks every promise. False if it was refused."""

        async def watched(tx):
            return await change(tx, *arguments), [*filter(None, tx.written.values())]

        try:
            self.result, written = self.wait(self.store.run(watched))
        except Refused:
            return False
        new = [r for r in written if r.id not in self.records[type(r)]]
        for record in written:
            self.records[type(record)][record.id] = record
        for post in self.posts.values():
            self.check(post)
        for record in new:
            if isinstance(record, Reminder | Publication):
                is_a_reminder = isinstance(record, Reminder)
                self.goes_out(record, self.posts[record.post].live.parts if is_a_reminder else 0)
        return True

    def goes_out(self, record, from_part):
        assert not self.is_paused
        assert words_of(record.approved) == self.approved.get(record.post)
        assert from_part == self.parts_out[record.post] < len(record.approved.words.messages)
        assert record.post not in self.closed
        if record.post in self.held_until:
            until = self.held_until[record.post]
            assert until is not None
            assert until <= self.now

    def check(self, post):
        id, words = post.id, words_of(post)
        assert self.shown.setdefault((id, post.version), words) == words
        if self.approved.get(id) != words:
            self.approved.pop(id, None)
        if id == self.coming_back and self.closed.get(id, [""])[0] == "skipped":
            del self.closed[id]
            self.approved.pop(id, None)
        if post.is_closed or id in self.closed:
            assert self.closed.setdefault(id, (post.state, words)) == (post.state, words)
        reminders = self.open_reminders(id)
        assert all(words_of(r.approved) == self.approved.get(id) for r in reminders)
        assert not (reminders and post.is_closed)
        # One that a person has settled makes no more calls, and closes when it is next read.
        publications = [p for p in self.open_publications() if p.id == post.delivery.publication]
        assert len(reminders) + len(publications) <= 1
        if not (post.is_closed or post.alarm or publications or reminders):
            assert any(self.works(post, verb) for verb in self.ways_on(post))

    def ways_on(self, post):
        card = json.dumps(post_card(post, self.now, {}, []).blocks)
        return [verb for verb in re.findall(r'"value": "(\w+)\|', card) if verb in WAYS_ON]

    def works(self, post, verb):
        with suppress(Refused):
            trial = Transaction(self.store.backend, self.now)
            self.wait(self.use(trial, post, verb, post.version, LEAD))
            return True
        return False

    def open_reminders(self, id):
        return [r for r in self.records[Reminder].values() if r.post == id and not r.outcome]

    def open_publications(self):
        return [p for p in self.records[Publication].values() if p.next_at]

    def new_id(self):
        self.serial += 1
        return f"id{self.serial}"
