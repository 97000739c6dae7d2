"""Long texts are worked on a piece at a time, which must change no result."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from copydesk.checks.claims import text as claims_text
from copydesk.documents import decoding
from copydesk.kit.quotations import spans_of

quickly = settings(max_examples=200, derandomize=True, deadline=None)


def joined(*pieces, least=0):
    return st.lists(st.sampled_from(pieces), min_size=least, max_size=30).map("".join)


@quickly
@given(joined("the ", "best", "best ", "ever", "not ", "."))
def test_a_search_in_windows_finds_what_one_search_would(text):
    pattern = r"(?<!not )\b(?:the )?best\b(?: ever)?"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(claims_text, "_WINDOW", 7)
        found = [match.span() for match in claims_text.matches_in(text, pattern)]
    assert found == [match.span() for match in re.finditer(pattern, text)]


@quickly
@given(joined("e", "m", "\u0301", "\r", "\n", "\x1b[1;3m", "\u200b", "ﬁ", " "))
def test_cleaning_in_pieces_gives_what_cleaning_it_whole_would(text):
    whole = decoding.cleaned(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decoding, "_PIECE", 2)
        assert decoding.cleaned(text) == whole


@pytest.mark.parametrize(
    ("quote", "text", "spans"),
    [
        ("a a b", "a a a b, a  a\nb", [(2, 7), (9, 15)]),
        ("holds >5 kg", "It holds\n>5 kg", [(3, 14)]),
        ("holds 5 kg", "> It holds\n> 5 kg", [(5, 17)]),
        ("istanbul ΟΔΟΣ 5", "İSTANBUL οδος 5", [(0, 15)]),
        ("cold tea", "coldtea, cold, tea", []),
    ],
)
def test_a_quotation_is_found_word_by_word(quote, text, spans):
    assert spans_of(quote, text) == spans
