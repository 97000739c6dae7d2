"""What an edit or a rewrite offers as a lesson."""

from datetime import UTC, datetime

import pytest

from copydesk.access.members import Member
from copydesk.checks import Problem
from copydesk.posts import changes
from copydesk.posts.post import Draft, Post
from copydesk.posts.values import Checks
from copydesk.text.extras import Extras

NOW = datetime(2027, 3, 26, tzinfo=UTC)
BY = Member(id="U1", name="Lead", zone="UTC", standing="approver")
TEXT = (
    "Our customers get a steel flask for £14 a month. It stays cold for 24 hours. "
    "I swear by it. Out on Monday, 18 April, at acme.com/flask"
)
MARK = Problem("claim", "No source says so.", "I swear by it.", TEXT.index("I swear"))
POST = Post(
    id="p", thread="C:1", number=1, owner=BY.id, network="linkedin", card="p", zone="UTC",
    text=TEXT, checks=Checks(problems=[MARK], limit=3000),
).with_kit_marks(corrections=[("The flask is steel", "The flask is glass")])  # fmt: skip


def lesson_of(text, extras=None):
    return changes.edit(POST, text, "", extras, seen_version=1, by=BY, now=NOW).learning.lesson


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("£14", "£16"),
        ("£14", "£14.50"),
        ("24 hours", "2 days"),
        ("Monday, 18 April", "Tuesday, 4 May"),
        ("acme.com/flask", "acme.com/shop"),
        ("I swear by it. ", ""),
        ("steel", "glass"),
    ],
)
def test_putting_a_fact_right_teaches_nothing(old, new):
    fixed = TEXT.replace(old, new)
    assert lesson_of(fixed) is None
    rewritten = changes.rewritten(POST, Draft(text=fixed), f"it is {new}", by=BY, now=NOW)
    assert rewritten.learning.lesson is None


def test_a_change_of_style_is_offered_without_the_facts_that_were_fixed_beside_it():
    text = TEXT.replace("customers", "members").replace("Monday", "Friday")
    assert lesson_of(text) == "Write “members”, not “customers”."


def test_leaving_a_price_out_is_a_matter_of_style():
    assert lesson_of(TEXT.replace(" for £14 a month", "")).startswith("Leave out")


def test_a_lesson_quotes_the_words_that_changed_wherever_they_are():
    assert "“Ask us anything.” than" in lesson_of(TEXT, Extras(comment="Ask us anything."))
