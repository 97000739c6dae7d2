"""The small model's worked examples, which its engine holds to the same schema as its replies."""

from typing import get_args

import pytest

from copydesk.requests import Reading, Request
from graph.reader.examples import all_examples, examples_for, load
from graph.reader.kinds import reply_for

KINDS = {kind.model_fields["kind"].default for kind in get_args(Request)}


def check(written, read, message):
    if isinstance(written, list):
        for each, value in zip(written, read, strict=True):
            check(each, value, message)
    elif isinstance(written, dict):
        assert list(written) == [name for name in type(read).model_fields if name in written]
        assert "begins" not in written or read.cut([message])
        for name, value in written.items():
            check(value, getattr(read, name), message)


def test_each_example_is_a_valid_reading_in_the_schemas_order():
    for example in all_examples():
        reading = Reading(requests=example["requests"])
        said = example["message"] + example.get("exchanges", "")
        check(example["requests"], reading.requests, said)


@pytest.mark.parametrize(
    ("message", "nearest"), [("swap 1 and 4", '"swap"'), ("全部暂停发布", '"pause"')]
)
def test_the_opening_is_fixed_and_the_nearest_example_is_last(message, nearest):
    examples, opening = examples_for("posts", message, KINDS), len(load()["posts"]["opening"])
    assert examples[:opening] == examples_for("posts", "hello", KINDS)[:opening]
    assert nearest in examples[-1][1]


def test_no_example_shows_a_request_that_is_not_offered():
    assert '"swap"' not in str(examples_for("posts", "swap 1 and 4", KINDS - {"swap"}))


def test_a_small_model_is_offered_only_the_fields_that_it_is_shown():
    def fields(strict):
        schema = reply_for(get_args(Request), in_main_box=False, strict=strict)[1]
        return set(schema["$defs"]["Write"]["properties"])

    assert fields(strict=True) - fields(strict=False) == {"left_out", "accounts"}
