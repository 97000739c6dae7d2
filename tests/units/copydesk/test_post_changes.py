import pytest

from copydesk.access.members import Member
from copydesk.checks import Copy, Problem, Rules, check
from copydesk.kit.edit_lessons import fixes_between, with_fixes
from copydesk.networks import NETWORKS
from copydesk.posts import changes
from copydesk.posts.post import Post
from tests.team import START

LEAD = Member(id="U1", name="Lead", zone="UTC", standing="approver")
POST = Post(id="p", thread="t", number=1, owner="U1", network="x", zone="UTC", card="c", text="Hi")


def test_an_instruction_adds_facts_but_does_not_vouch_for_a_marked_claim():
    marked = POST.but(
        checks={"limit": 280, "problems": [Problem("claim", "Not in the brief.", "48 hours")]}
    )
    brief = changes.as_brief("where is 48h from? it is 24 hours, and 480 g", marked)
    assert brief == "where is …h from? it is 24 hours, and 480 g"


@pytest.mark.parametrize(("text", "stands"), [("It cures colds. Buy!", True), ("Tasty.", False)])
def test_a_concern_outlasts_an_edit_that_keeps_its_words(text, stands):
    worried = POST.but(text="It cures colds.", concerns=["Legal: “cures colds”: a health claim"])
    edited = changes.edit(worried, text, "", seen_version=1, by=LEAD, now=START)
    assert bool(edited.concerns) is stands


def test_another_shot_needs_approval_again():
    approved = changes.approve(POST.but(shot="A loaf"), seen_version=1, by=LEAD, now=START)
    assert changes.illustrate(approved, [], "A loaf", by=LEAD, now=START).state == "scheduled"
    assert changes.illustrate(approved, [], "A rival", by=LEAD, now=START).state == "draft"


def test_markdown_does_not_hide_a_claim():
    found = check(Copy("**Cold for 48 hours**"), Rules(NETWORKS["x"], sources=[])).problems
    assert [problem.kind for problem in found] == ["markdown", "claim"]


@pytest.mark.parametrize(
    ("before", "after", "later", "fixed"),
    [
        ("For customers", "For members", "Customers love it", "Members love it"),
        ("这个水壶很轻", "这个水杯很轻", "新水壶，不是茶壶", "新水杯，不是茶壶"),
    ],
)
def test_a_fixed_word_stays_fixed(before, after, later, fixed):
    assert with_fixes(later, fixes_between(before, after)) == fixed
