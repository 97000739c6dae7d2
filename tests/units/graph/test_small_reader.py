"""A small model's steps. Its engine holds it to the order and the shapes that its examples show."""

from datetime import date

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from copydesk.errors import Question
from graph.reader.small import steps
from graph.reader.small.notation import DayWords, day_of, length_of

TODAY = date(2027, 1, 20)


@pytest.mark.parametrize("name", steps.load()["forms"])
def test_each_example_fits_its_forms_schema_and_is_in_its_order(name):
    form, schema = steps.form(name)
    for _, reply in steps.load()["forms"][name]["examples"]:
        jsonschema.validate(reply, schema)
        form.model_validate(reply)
        assert list(reply) == [field for field in schema["properties"] if field in reply]


def test_every_label_is_shown_somewhere_and_has_its_forms():
    stages = [step for step in steps.load()["sorting"].values() if isinstance(step, dict)]
    shown = {label for step in stages for _, label in step["examples"]}
    assert shown == set(steps.labels())
    used = {form for label in steps.labels().values() for form in label.forms}
    assert used | {"time", "parts"} == set(steps.load()["forms"])


@pytest.mark.parametrize(
    ("words", "day"),
    [
        ("day after tomorrow", date(2027, 1, 22)),
        ("next Tuesday", date(2027, 1, 26)),
        ("last Friday", date(2027, 1, 29)),
        ("Friday 5 February", date(2027, 2, 5)),
        ("March 3 2028", date(2028, 3, 3)),
        ("the 2nd", date(2027, 2, 2)),
        ("in 2 weeks", date(2027, 2, 3)),
        ("in 3 business days", date(2027, 1, 25)),
        ("next month", date(2027, 2, 1)),
    ],
)
def test_a_day_in_its_notation(words, day):
    assert day_of(words).on(TODAY) == day


def test_a_length_in_its_notation():
    assert length_of("2 weeks earlier") == {"days": -14}
    assert length_of("1 hour later") == {"minutes": 60}
    assert length_of("2 May") == {}


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.from_regex(TypeAdapter(DayWords).json_schema()["pattern"], fullmatch=True))
def test_whatever_day_the_schema_allows_is_a_date_or_a_question(words):
    try:
        outcome = day_of(words.strip()).on(TODAY)
    except Question as question:
        outcome = str(question)
    assert outcome
