"""Each post that a person may see can be reached from the Home tab and from /copydesk."""

import json
import re
from datetime import UTC, datetime, timedelta

import pytest

from copydesk.posts.post import Post
from copydesk.store import StoreReader
from sandbox.slack import CHANNEL, GUEST, LEAD, WRITER
from tests.privacy import BOARD, SALES, add_channels, home_shows
from tests.team import START, texts_in

pytestmark = pytest.mark.slow

DRAFT = {"state": "draft", "approval": None}
on_both = pytest.mark.parametrize("surface", ["home", "command"])


class Screen:
    """What one person has in front of them."""

    def __init__(self, slack, member, surface):
        self.slack, self.member, self.surface = slack, member, surface

    async def open(self):
        if self.surface == "home":
            await self.changed_by(self.slack.open_home(self.member))
        else:
            await self.slack.command(self.member, CHANNEL, "/copydesk")
        return self

    @property
    def shown(self):
        if self.surface == "home":
            return self.slack.home(self.member)
        return self.slack.ephemerals(self.member)[-1]

    def part(self, heading):
        blocks = self.shown["blocks"]
        starts = [at for at, block in enumerate(blocks) if block["type"] == "section"]
        start = next(at for at in starts if heading in blocks[at]["text"]["text"])
        return blocks[start : next((at for at in starts if at > start), None)]

    def posts(self, heading="Calendar"):
        return re.findall(r"News (\w+)", "\n".join(texts_in(self.part(heading))))

    def offers(self, label, heading="Calendar"):
        return f'"text": "{label}"' in json.dumps(self.part(heading))

    async def choose(self, label, heading="Calendar"):
        shown = self.shown | {"blocks": self.part(heading)}
        await self.changed_by(self.slack.click(self.member, shown, label))
        return self.posts(heading)

    async def pages(self, way, heading="Calendar"):
        pages = [self.posts(heading)]
        while self.offers(way, heading):
            pages.append(await self.choose(way, heading))
        return pages

    async def changed_by(self, action):
        before = self.shown
        await action
        await self.slack.until(lambda: self.shown != before, timeout=30)


@pytest.fixture(autouse=True)
def channels(idle_team):
    add_channels(idle_team.slack)


async def fill_calendar(team, posts):
    """Copies of one real post, each with its changes, by name. That post is then taken away."""
    await team.approved("Sample", "on X on 20 April at 9am", channel=SALES)
    await team.draft("Falcon", channel=BOARD)
    await home_shows(team, WRITER, "Sample")
    await team.quiet()

    async def fill(tx):
        hidden, sample = sorted(await tx.scan(Post, "all"), key=lambda post: post.text)
        tx.delete(hidden)
        tx.delete(sample)
        for name, changes in posts.items():
            copy = sample.but(id=f"{sample.id}:{name}", text=f"News {name}").with_delivery(
                warn_at=None
            )
            tx.put(copy.but(**changes))

    await team.store.run(fill)
    await home_shows(team, WRITER, "Sample", is_there=False)


def joined(pages):
    return [name for page in pages for name in page]


@on_both
@pytest.mark.parametrize("redis", ["sqlite", "plain"], indirect=True)
async def test_pages_lead_through_every_post_and_back_past_none_that_is_private(team, surface):
    # Many share one time, and a private post lies between each two.
    times = {f"{n:02}": {"at": START + timedelta(days=1 + n // 25)} for n in range(47)}
    secret = {f"{name}secret": at | {"thread": f"{BOARD}:1.1"} for name, at in times.items()}
    await fill_calendar(team, times | secret)
    screen = await Screen(team.slack, WRITER, surface).open()
    assert "47 posts in all" in str(screen.shown)
    pages = await screen.pages("Next")
    assert joined(pages) == list(times)
    assert await screen.pages("Previous") == pages[::-1]
    assert len(team.slack.ephemerals(WRITER)) == (surface == "command")


@on_both
async def test_week_network_and_state_narrow_the_calendar_together(team, surface):
    # The clocks go forward in London that Sunday.
    monday = datetime(2027, 3, 28, 23, tzinfo=UTC)
    await fill_calendar(
        team,
        {
            "sunday": {"at": monday - timedelta(minutes=1)},
            "monday": {"at": monday},
            "linked": {"at": monday + timedelta(days=1), "network": "linkedin"},
            "drafted": {"at": monday + timedelta(days=2), "network": "linkedin", **DRAFT},
            "later": {"at": monday + timedelta(weeks=1)},
            "far": {"at": monday + timedelta(weeks=10)},
            "undated": {"at": None, **DRAFT},
        },
    )
    screen = await Screen(team.slack, LEAD, surface).open()
    assert screen.posts() == ["sunday", "monday", "linked", "later", "far"]
    assert await screen.choose("This week") == ["sunday"]
    assert await screen.choose("Next week") == ["monday", "linked"]
    assert await screen.choose("LinkedIn") == ["linked"]
    assert await screen.choose("Any state") == ["linked", "drafted"]
    assert await screen.choose("Drafts") == ["drafted"]
    assert await screen.choose("No date yet") == []
    assert await screen.choose("Any network") == ["undated"]
    await screen.choose("Approved")
    await screen.choose("Week of 3 May 2027")
    assert await screen.choose("Week of 7 Jun 2027") == ["far"]


async def test_a_list_with_a_past_opens_at_the_present(team):
    past = {f"{n:02}": {"at": START - timedelta(days=30 - n), "state": "posted"} for n in range(30)}
    await fill_calendar(team, past | {"coming": {}})
    screen = await Screen(team.slack, LEAD, "command").open()
    assert await screen.choose("Posted") == list(past)[-6:]
    assert await screen.choose("Any state") == ["coming"]
    assert joined((await screen.pages("Previous"))[::-1]) == [*past, "coming"]


@on_both
async def test_old_reminders_hide_nothing_new_and_can_all_be_reached(team, surface):
    due = {"state": "due", "delivery": {"reminder": "unanswered"}}
    old = {f"{n:02}": due | {"at": START - timedelta(days=1 + n)} for n in range(25)}
    new = {"today": due | {"at": START}, "draft": DRAFT}
    await fill_calendar(team, old | new)
    await (await team.mention("3 posts on X about our bottle", channel=SALES)).plan()
    screen = await Screen(team.slack, LEAD, surface).open()
    assert "A plan needs a decision" in str(screen.shown)
    pages = await screen.pages("Next", "Waiting")
    assert pages[0][:5] == ["today", "00", "01", "02", "draft"]
    assert joined(pages)[5:] == list(old)[3:]
    assert await screen.pages("Previous", "Waiting") == pages[::-1]


async def test_a_page_whose_posts_have_gone_gives_way_to_the_last_one(team):
    await fill_calendar(team, {f"{n}": {} for n in range(8)})
    screen = await Screen(team.slack, LEAD, "command").open()

    async def skip_the_last_three(tx):
        for post in (await tx.scan(Post, "scheduled"))[-3:]:
            tx.put(post.but(state="skipped"))

    await team.store.run(skip_the_last_three)
    assert await screen.choose("Next") == list("01234")
    assert not screen.offers("Next")


async def test_home_keeps_its_place_across_a_restart_but_not_until_tomorrow(team):
    await fill_calendar(team, {"approved": {}, "drafted": DRAFT})
    screen = await Screen(team.slack, LEAD, "home").open()
    await screen.choose("Drafts")
    await team.start()
    assert (await screen.open()).posts() == ["drafted"]
    team.advance(days=1)
    await team.slack.until(lambda: screen.posts() == ["approved"])


@on_both
async def test_a_guest_pages_through_their_own_posts_only(team, surface):
    theirs = {f"{n:02}": {"assignment": {"to": GUEST}} for n in range(21)}
    await fill_calendar(team, theirs | {f"{name}other": {} for name in theirs})
    screen = await Screen(team.slack, GUEST, surface).open()
    assert joined(await screen.pages("Next")) == list(theirs)
    assert "Brand kit" not in str(screen.shown)


async def test_the_fullest_answer_fits_in_a_message(team):
    for letter in "abcde":
        await team.teach(f"remember: {letter} is " + "very " * 40 + "good", channel=SALES)
    wordy = {
        "text": "News " + "长" * 33 + " and more",
        "network": "xiaohongshu",
        "zone": "America/Argentina/Buenos_Aires",
        "number": 1000,
    }
    posts = {f"{n}{'x' * 40}": wordy | (DRAFT if n % 2 else {}) for n in range(40)}
    await fill_calendar(team, posts)
    await (await team.mention("pause everything")).card("paused everything")
    screen = await Screen(team.slack, LEAD, "command").open()
    await screen.choose("Week of 19 Apr 2027")
    await screen.choose("Next")
    await screen.choose("Next", "Waiting")
    assert all(screen.offers("Previous", heading) for heading in ("Waiting", "Calendar"))
    # Slack has refused a message at 11,341 characters, and may count each escape in full.
    assert len(json.dumps(screen.shown["blocks"], separators=",:")) < 11_000
    assert len(screen.posts()) >= 3


async def test_a_page_reads_only_a_little_of_a_large_calendar(team, monkeypatch):
    posts = {f"{n:04}": {"at": START + timedelta(hours=1 + n)} for n in range(2000)}
    await fill_calendar(team, posts | {"rare": {"network": "weibo"}})
    await team.start()  # No Home tab is open now, to add its own reads.
    screen = await Screen(team.slack, LEAD, "command").open()
    read, load = [], StoreReader._load
    monkeypatch.setattr(StoreReader, "_load", lambda *args: read.append(args[1]) or load(*args))
    assert await screen.choose("Next") == list(posts)[6:12]
    assert await screen.choose("Weibo") == ["rare"]
    assert 7 <= read.count(Post) < 400
