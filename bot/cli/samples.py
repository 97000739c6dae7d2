"""A sample of each kind of card and form, drawn by the real views from made-up records.

None has a picture, because an image block needs a file that was uploaded to the workspace.
"""

from datetime import UTC, datetime, timedelta

from bot.home.browsing import Browsing
from bot.slack.buttons import Press
from bot.views import accounts, copy_forms, forms, kit, results
from bot.views.backlog import backlog_card
from bot.views.blocks import Block, Message
from bot.views.brand import settings_form
from bot.views.calendar import calendar_card
from bot.views.digest import digest_message
from bot.views.importing import import_card
from bot.views.instalments import flood_card, instalment_message
from bot.views.kit_proposal import proposal_card
from bot.views.listing import Listed
from bot.views.notice import notice_message
from bot.views.overview import Overview, overview_blocks
from bot.views.pause import pause_card
from bot.views.picture_form import picture_form
from bot.views.pitches import pitches_card
from bot.views.plan import plan_card
from bot.views.post import post_card
from bot.views.progress import progress_message, stall_card
from bot.views.reminder import reminder_message
from bot.views.report import report_message
from bot.views.requests import list_card, preview_card
from bot.views.series import ListedSeries, series_card, series_list_message
from bot.views.shift import shift_card
from bot.views.wrap_up import wrap_up_message
from copydesk import requests
from copydesk.access.members import Member
from copydesk.accounts.records import Account
from copydesk.accounts.roster import Roster
from copydesk.brands.brand import Brand
from copydesk.calendar.slots import Timing
from copydesk.campaigns.plans import Outline, Plan, PlannedPost, Task
from copydesk.campaigns.steps import Stall, Step
from copydesk.checks import Problem
from copydesk.conversations.history import Said
from copydesk.conversations.request_records import Listing, Preview
from copydesk.kit.edits import Edit
from copydesk.kit.entries import Entry
from copydesk.kit.proposals import Proposal
from copydesk.kit.records import KitCard
from copydesk.outbox.listings import Page
from copydesk.outbox.views import Notice, Shows
from copydesk.posts.orders import Order
from copydesk.posts.post import Draft, Post
from copydesk.posts.saving import Reminder
from copydesk.posts.singles import Pitch, Pitches
from copydesk.posts.values import Approval
from copydesk.series.records import Article, Flood, Instalment, Series, SeriesPlan
from scheduler.files.dropped import Import
from scheduler.follow_ups.digests import Digest
from scheduler.moves.shifts import PostMove, Shift
from scheduler.pauses.backlog import Backlog
from scheduler.pauses.pausing import Pause
from scheduler.reports.records import Content, Gaps, Ranked, Report, WeeklyChoice

ID = "sample"
THREAD = "C012AB3CD:1798200000.000100"
URL = "https://example.com/bottle"
WORDS = "Cold for 24 hours 🧊"
NOW = datetime(2027, 1, 4, 9, tzinfo=UTC)
DUE = NOW + timedelta(days=1)


class Samples:
    """`user_id` is someone in the workspace, whom the cards mention."""

    def __init__(self, user_id: str) -> None:
        self.by = by = Member(id=user_id, name="Sample", zone="UTC", standing="approver")
        self.brand = Brand(id=ID, name="Sample", approvers=[by.id], language="English")
        self.entry = Entry("fact", WORDS, number=1)
        self.draft = Draft(text=WORDS)
        where = {"thread": THREAD, "owner": by.id, "network": "x"}
        self.post = Post(id=ID, number=1, card=ID, text=WORDS, zone="UTC", at=DUE, **where)
        self.listed = [Listed(self.post, URL)]
        timing = Timing(zone="UTC", weekdays=[DUE.weekday()], every="week", times=[DUE.time()])
        self.order = Order(timing=timing, **where)
        what = {
            "title": "Bottle launch",
            "posts": [PlannedPost(network="x", angle=WORDS, at=DUE)],
            "timing": timing,
        }
        task = Task(id=ID, role="creator", goal="Write it")
        self.step = Step(id=ID, plan=ID, order=1, task=task, position=0, state="running")
        outline = Outline(goal="Sell it", audience="Cyclists", tasks=[task], **what)
        self.plan = Plan(
            id=ID, thread=THREAD, version=1, asker=by.id, card=ID, brief=WORDS, outline=outline,
            first_number=1,
        )  # fmt: skip
        plan = SeriesPlan(brief=WORDS, **what)
        self.series = Series(id=ID, thread=THREAD, owner=by, began_at=NOW, plan=plan, kit_change=0)

    def cards(self) -> dict[Shows, Message]:
        return self._of_writing() | self._of_the_calendar() | self._of_a_brand()

    def views(self) -> dict[str, Block]:
        """The Home tab, and forms that between them have every kind of field."""
        press, post = Press(verb="edit", subject=ID), self.post
        return {
            "Home tab": {"type": "home", "blocks": overview_blocks(self._home(), is_brief=False)},
            "Edit form": copy_forms.edit_form(press, post),
            "Copy form": copy_forms.copy_form(press, post),
            "Rewrite form": forms.rewrite_form(press, post),
            "Move form": forms.move_form(press, post, NOW),
            "Assign form": forms.assign_form(press, post),
            "Picture form": picture_form(press, post),
            "Figures form": results.figures_form(press, post),
            "kit form": kit.teach_form(press, THREAD, self.brand, keeps_its_own=False),
            "account form": accounts.new_account_form(press, THREAD, [], 0),
            "Settings form": settings_form(press, THREAD, self.brand),
        }

    def _of_writing(self) -> dict[Shows, Message]:
        problem = Problem("claim", "No source says so.", "24 hours", WORDS.index("24"))
        option = Pitch(draft=self.draft, approach="Plain", problems=[problem])
        failed = self.step.but(state="failed", error="The model did not answer.")
        preview = Preview(
            id=ID, thread=THREAD, request=requests.Skip(), said=Said(by=self.by, at=NOW),
            own_words=[], heading="Skip 1 post", lines=[WORDS], warning="It is approved.", posts={},
        )  # fmt: skip
        return {
            "notice": notice_message(Notice(id=ID, text=WORDS, failed_attempt=1), [WORDS], URL),
            "plan": plan_card(self.plan, Roster()),
            "run": progress_message(self.plan.but(state="running"), [self.step], {ID: WORDS}),
            "stall": stall_card(Stall(id=ID, plan=ID, failed=[failed]), self.plan),
            "post": post_card(self.post, NOW, {}, self.listed),
            "pitches": pitches_card(Pitches(id=ID, order=self.order, options=[option], reason="")),
            "preview": preview_card(preview),
        }

    def _of_the_calendar(self) -> dict[Shows, Message]:
        by, post, listed = self.by, self.post, self.listed
        approved = post.but(state="scheduled", approval=Approval(by=by.id))
        held_back, posted = approved.but(state="missed"), approved.but(state="posted")
        reminder = Reminder(id=ID, post=ID, version=1, approved=self.draft, due_at=DUE)
        move = PostMove(post=ID, version=1, before=NOW, after=DUE, dated_words=["Monday"])
        backlog = Backlog(id=ID, cause="downtime", posts=[ID])
        digest = Digest(id=ID, listed={}, totals={"Due": 1})
        listing = Listing(
            id=ID, thread=THREAD, by=by, request=requests.ListPosts(), since=None, until=None
        )
        file = Import(id=ID, thread=THREAD, name="a.csv", question="Where?", needs_a_network=True)
        return {
            "calendar": calendar_card(listed, NOW, []),
            "reminder": reminder_message(reminder, approved, DUE, {}),
            "backlog": backlog_card(backlog, [Listed(held_back, URL)]),
            "shift": shift_card(Shift(id=ID, steps=[move]), [post], []),
            "pause": pause_card(Pause(id=ID, by=by.id, at=NOW, views=[]), None),
            "digest": digest_message(digest, {"Due": listed}),
            "wrap_up": wrap_up_message([posted], 1000),
            "list": list_card(listing, 100, 1, [(listed[0], "Bottle launch")], []),
            "import": import_card(file, 0),
            "figures": results.figures_wanted_message(ID, [Listed(posted, URL)], is_stopped=False),
        }

    def _of_a_brand(self) -> dict[Shows, Message]:
        by, brand, series = self.by, self.brand, self.series
        proposal = Proposal(
            id=ID, thread=THREAD, by=by, at=NOW, wants="teach", state="shown",
            edits=[Edit(new=self.entry)],
        )  # fmt: skip
        account = Account(id=ID, brand=ID, network="x", name="Company page", rank=1)
        article = Article(key=ID, title=WORDS, link=URL, text=WORDS)
        instalment = Instalment(
            id=ID, series=ID, number=1, made_at=NOW, plan=series.plan, by=by, at=DUE
        )
        flood = Flood(id=ID, series=ID, thread=THREAD, at=NOW, articles=[article], why="")
        entries = {f"{ID}:1": self.entry}
        return {
            "kit": kit.kit_card(KitCard(id=ID, thread=THREAD, heading="Brand kit"), entries, brand),
            "proposal": proposal_card(proposal, brand.title),
            "accounts": accounts.accounts_card(brand, Roster([account]), {}, 0, None),
            "series": series_card(series, Roster(), 0, 1000),
            "series_list": series_list_message([ListedSeries(series.but(state="on"), URL)]),
            "instalment": instalment_message(instalment, series, URL),
            "flood": flood_card(flood, series),
            "report": self._report(),
        }

    def _report(self) -> Message:
        day = NOW.date()
        report = Report(id=ID, place=THREAD, brand=ID, first=day, last=day, zone="UTC")
        content = Content(
            posted=1, others={}, measured=1, worst=[], bars=[], groups=[], effects=[], sample=1,
            best=[Ranked(post=ID, day=day, engagement=40, usual=20)], gaps=Gaps(), suggestions=[],
        )  # fmt: skip
        posts = {ID: self.listed[0]}
        choice = WeeklyChoice(id=ID, latest={report.place: ID})
        return report_message(report, content, posts, None, choice)

    def _home(self) -> Overview:
        return Overview(
            viewer=self.by,
            brands=[self.brand, Brand(id="other", name="Other")],
            brand=self.brand,
            paused_brands=[],
            brand_names={},
            today=NOW.date(),
            chosen=Browsing(),
            pause=None,
            waiting=Page([self.plan], None, None),
            calendar=Page([self.post], None, None),
            in_calendar=1,
            links={ID: URL},
            unplaced=0,
            series=[ListedSeries(self.series.but(state="on"), URL)],
            kit=[self.entry],
            knows_channels=True,
        )
