import json
import re
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from copydesk.checks.claims import Source, trace

TODAY = date(2026, 12, 25)
BOTTLE = [
    Source("cold", "Keeps drinks cold for 24 hours."),
    Source("hot", "Keeps drinks hot for 12 hours."),
    Source("price", "Price: $35."),
    Source("site", "Sold at https://flask.example/buy"),
]


def labelled_sheets():
    text = Path(__file__).with_name("test_claims_posts.txt").read_text(encoding="utf-8")
    sheets = [sheet.strip().splitlines() for sheet in text.split("\n= ")[1:]]
    return {facts: [post.replace("⏎", "\n") for post in posts] for facts, *posts in sheets}


SHEETS = labelled_sheets()


def mistake(facts, labelled):
    post = re.sub("[«»]", "", labelled)
    claims = trace(post, [Source("facts", facts)], today=TODAY).unsupported
    start, end = labelled.find("«"), labelled.find("»") - 1
    right = any(c.start < end and start < c.end for c in claims) if start >= 0 else not claims
    return None if right else (labelled, [(post[c.start : c.end], c.message) for c in claims])


@pytest.mark.parametrize("facts", SHEETS, ids=range(len(SHEETS)))
def test_model_labelled_posts_are_marked_where_they_invent(facts):
    posts = [post for post in SHEETS[facts] if not post.startswith("? ")]
    assert [wrong for post in posts if (wrong := mistake(facts, post))] == []


def test_the_sample_posts_are_marked_as_labelled(samples):
    for line in (samples / "claims.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        if not (case["flag"] or "").startswith("["):  # placeholders are not claims
            claims = trace(case["post"], [Source("facts", case["facts"])]).unsupported
            assert bool(claims) == bool(case["flag"]), case["post"]


def test_a_misplaced_number_is_told_what_the_facts_say():
    [claim] = trace("Hot for 24 hours.", BOTTLE).unsupported
    assert claim == ("number", 8, 16, "The facts say “Keeps drinks hot for 12 hours”.")


def test_a_post_relies_only_on_the_sources_that_back_it():
    assert trace("Cold for a full day: flask.example/buy", BOTTLE) == ([], {"cold", "site"})
    assert trace("Stay thirsty.", BOTTLE) == ([], frozenset())


@pytest.mark.parametrize(
    ("post", "marked"),
    [
        ("Luma is the perfect way to enjoy a book. Get yours today for $79!", []),
        ("Our newest lamp comes in four colours, and lands this Thursday.", []),
        ("Five brightness levels, 60 days to send it back.", []),
        ("Luma comes in 5 colours.", ["5"]),
        ("Save $79 on Luma.", ["$79"]),
    ],
)
def test_facts_may_come_one_to_a_source(post, marked):
    lines = ["Price: $79", "Colours: 4", "Brightness levels: 5", "Returns: 60 days", "Out Thursday"]
    sources = [Source(line, f"Luma lamp. {line}") for line in lines]
    claims = trace(post, sources, today=TODAY).unsupported
    assert [post[claim.start : claim.end] for claim in claims] == marked


def test_each_kind_of_claim_is_named():
    post = 'I tried it. The best, $9, 3 L, out May 4 at a.com. "So very good," says Al.'
    kinds = [claim.kind for claim in trace(post, []).unsupported]
    assert kinds == ["experience", "superlative", "price", "number", "date", "link", "quotation"]


def test_a_relative_day_needs_the_day_of_the_brief():
    brief = [Source("brief", "We open tomorrow.")]
    assert not trace("Opening 26 December.", brief, today=TODAY).unsupported
    assert trace("Opening 26 December.", brief).unsupported


@pytest.mark.parametrize(
    "piece",
    ["1", "1 ", "a.", '"', "一", "$5 off ", " ", "最", "may 1 ", "a: b, ", "no fee ", "all 5 ("],
)
def test_long_repetitive_text_is_read_to_its_end(piece):
    """A pattern that backtracked without bound would never get there."""
    text = piece * (600 // len(piece))
    post = f"{text}\nIt weighs 987 kg."
    claims = trace(post, [Source("page", text)], today=TODAY).unsupported
    assert post[claims[-1].start : claims[-1].end] == "987 kg"


FRAGMENTS = [
    *'0123456789 .,:/-%$¥"“”\n#İß½²٣一两十万点半折月日号元最',
    "May ",
    "am",
    " hours",
    "周五",
    "I used ",
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS) | st.characters(), max_size=30).map("".join)


@given(post=TEXTS, facts=TEXTS)
def test_offsets_always_lie_within_the_post(post, facts):
    found = trace(post, [Source("facts", facts)], today=TODAY)
    assert all(0 <= c.start < c.end <= len(post) and c.message for c in found.unsupported)
    assert found.relied_on <= {"facts"}


SENTENCES = st.builds(
    str.format,
    st.sampled_from(
        [
            "Stays cold for {} hours and hot for {} hours.",
            "Basic is ${} a month, Pro is ${} a month.",
            "Save {}% on {} colours.",
            "Ships {} March, with {} g of protein.",
            "一盒{}片，售价{}元。",
        ]
    ),
    st.integers(1, 28),
    st.integers(1, 5000),
)


@given(st.lists(SENTENCES, min_size=1, max_size=4))
def test_a_fact_repeated_word_for_word_is_clean(facts):
    sources = [Source(str(n), fact) for n, fact in enumerate(facts)]
    assert trace(facts[0], sources, today=TODAY).unsupported == []
