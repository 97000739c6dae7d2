"""Exact words are cut from the author's message, whatever a model says of them."""

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from copydesk.text.passages import Passage, quoted_from

PIECES = [
    *"ab “”\"「」«»'’\n.*(\\水杯。İß",
    "```",
    "ha ",
    "Ha",
    "👍",
    "👍🏽",
    "👩‍💻",
    "❤️",
    "é",
    "$4",
]
texts = st.lists(st.sampled_from(PIECES), max_size=20).map("".join)


@pytest.mark.parametrize(
    ("message", "begins", "ends", "words"),
    [
        ('post "Hi there" on X', "Hi", "there", "Hi there"),
        ("post this: “Hi there”", "Hi", "", "Hi there"),
        ('post this: "Hi" is all', '"Hi" is', "", '"Hi" is all'),
        ('post in "launch" Say "hi"', "Say", "", 'Say "hi"'),
        ("post this: ```a *b*\n c```", "a *b*", "", "a *b*\n c"),
        ("post this: ```a *b*```", "```a", "", "a *b*"),
        ("post this: ```a``` or ```b```", "```a", "", "```a``` or ```b```"),
        ("on X, we ship: we ship today", "we ship today", "", "we ship today"),
        ("the kit is red, and it is red too", "it is red", "", "it is red too"),
        ("remember: $49, or a lid for $4 ok?", "$49", "$4", "$49, or a lid for $4"),
        ("note: it’s  Cold\ntoday", "It's cold today", "", "it’s  Cold\ntoday"),
        ("发这个：「新品上市，限时九折」", "新品", "", "新品上市，限时九折"),
        ("请记住售价89元谢谢", "售价", "89元", "售价89元"),
        ("say: 👩‍💻 ships 👍🏽 ok?", "💻 ships", "👍", "👩‍💻 ships 👍🏽"),
        ("say: We ❤️", "We", "❤", "We ❤️"),
        ("it costs $49", "it costs $59", "", None),
        ("end, then start", "start", "end", None),
        ("anything", " ", "", None),
    ],
)
def test_a_passage_is_found_as_it_was_typed(message, begins, ends, words):
    assert Passage(begins=begins, ends=ends).cut([message]) == words


def test_a_repeated_ending_is_the_first_unless_the_longest_is_wanted():
    passage, messages = (
        Passage(begins="Oh", ends="ha ha"),
        ["no", "post Oh ha ha ha now", "Oh ha ha"],
    )
    assert passage.cut(messages) == "Oh ha ha"
    assert passage.cut(messages, longest=True) == "Oh ha ha ha"


@given(st.lists(texts, min_size=1, max_size=3), st.data(), st.booleans())
def test_whatever_a_model_says_the_words_are_the_authors(messages, data, longest):
    whole = "".join(messages)
    copied = st.slices(len(whole)).map(lambda part: whole[part.start : part.stop][:4])
    said = st.one_of(copied, copied.map(str.upper), texts)
    passage = Passage(begins=data.draw(said), ends=data.draw(said))
    for words in (passage.cut(messages, longest=longest), quoted_from(passage.begins, messages)):
        assert words is None or (words and any(words in message for message in messages))


@given(texts, st.integers(1, 6), st.integers(0, 6))
def test_words_that_are_pointed_at_rightly_come_back_whole(middle, first, last):
    words = f"Go {middle} on"
    characters = regex.findall(r"\X", words)
    ends = "".join(characters[-last - 1 :]) * bool(last)
    passage = Passage(begins="".join(characters[:first]), ends=ends)
    assert passage.cut([f"post this: {words}"], longest=True) == words
