"""What goes with a post's text: how it is laid out, read back and checked."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from copydesk.checks import Copy, Rules, check
from copydesk.checks.shapes import remarks_on_shapes
from copydesk.checks.verification import dossier_for
from copydesk.networks import NETWORKS
from copydesk.text.extras import Extras, Piece
from graph.workers.layout import taken_apart

WORDS = st.text("ab :\n#1", min_size=1, max_size=12).map(str.strip)
EXTRAS = st.builds(
    Extras,
    preview=WORDS,
    slides=st.lists(WORDS.filter(bool)).map(tuple),
    script=WORDS,
    comment=WORDS,
)


@given(WORDS, EXTRAS)
def test_what_is_laid_out_is_read_back_the_same(text, extras):
    laid_out = Copy(text, extras=extras).laid_out
    assert taken_apart(laid_out, Extras(), expects_pieces=True) == (text, extras)


def test_a_label_is_just_words_in_a_post_that_is_to_have_no_pieces():
    text = "A giveaway!\nFirst comment: wins a mug."
    assert taken_apart(text, Extras(), expects_pieces=False) == (text, Extras())


@pytest.mark.parametrize(
    ("kind", "line", "published"),
    [
        ("script", "0:00–0:03", ""),
        ("script", "[0-3s] Shot: 3 mugs", ""),
        ("script", "0:03 Say: Open 9:00-17:00", "Open 9:00-17:00"),
        ("script", "on screen：$5", "$5"),
        ("script", "9:30 is when we open", "9:30 is when we open"),
        ("script", "(Now only $5)", "(Now only $5)"),
        ("slide", "9:00-17:00", "9:00-17:00"),
        ("slide", "Shot: 3 mugs", ""),
        ("first comment", "Shot: by Ana", "Shot: by Ana"),
    ],
)
def test_only_what_is_plainly_for_the_crew_goes_unchecked(kind, line, published):
    found = Piece(kind, line).published
    assert (found.strip(), len(found)) == (published, len(line))


def test_marks_and_the_verifier_find_each_piece_in_the_same_place():
    extras = Extras(
        preview="cheap", slides=["cheap"], script="Shot: cheap\nSay: cheap", comment="cheap"
    )
    copy, rules = (
        Copy("cheap", alts=("cheap",), extras=extras),
        Rules(NETWORKS["x"], banned=["cheap"]),
    )
    problems, words = check(copy, rules).problems, dossier_for(copy, rules).words
    assert [words[p.start : p.end] for p in problems] == words.split() == ["cheap"] * 6
    assert len({problem.start for problem in problems}) == 6


@pytest.mark.parametrize(
    ("network", "extras", "message"),
    [
        ("x", Extras(slides=["a"] * 5), "It has 5 slides, and X allows 4."),
        ("linkedin", Extras(comment="a" * 1251), "The first comment has 1,251 characters"),
        ("x", Extras(comment="a" * 281), "The first comment has 281 characters"),
    ],
)
def test_a_piece_is_held_to_its_own_limit(network, extras, message):
    (problem,) = check(Copy("Hello", extras=extras), Rules(NETWORKS[network])).problems
    assert message in problem.message
    assert not problem.can_be_overridden


@pytest.mark.parametrize(
    ("sizes", "count"),
    [([(1080, 1350)], 0), ([(1080, 565), None], 0), ([(1080, 1920)], 1), ([(9, 9), (8, 10)], 1)],
)
def test_shapes(sizes, count):
    assert len(remarks_on_shapes(sizes, NETWORKS["instagram"])) == count
