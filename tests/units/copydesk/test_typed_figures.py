import pytest
from hypothesis import given
from hypothesis import strategies as st

from copydesk.errors import BadField
from copydesk.results.typed import typed_figures


@given(st.integers(0, 10**12 - 1), st.sampled_from(["", ",", ".", " ", "\u202f", "’"]))
def test_a_count_is_read_however_its_thousands_are_set_apart(count, mark):
    typed = {"likes": f"{count:,}".replace(",", mark), "clicks": " "}
    assert typed_figures(typed).known == {"likes": count}


@pytest.mark.parametrize(
    ("typed", "count"),
    [("1.2K", 1200), ("1,15 k", 1150), ("3m", 3_000_000), ("1.2万", 12_000), ("１２", 12)],
)
def test_a_count_may_be_rounded_as_a_network_shows_it(typed, count):
    assert typed_figures({"likes": typed}).likes == count


@pytest.mark.parametrize("typed", ["-1", "1.5", "0.500", "1,200k", "4%", "lots", "9" * 20])
def test_anything_else_is_refused_under_its_field(typed):
    with pytest.raises(BadField) as raised:
        typed_figures({"likes": "3", "clicks": typed})
    assert raised.value.field == "clicks"
