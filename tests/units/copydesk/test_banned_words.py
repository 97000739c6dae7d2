import pytest
from hypothesis import given
from hypothesis import strategies as st

from copydesk.checks import Copy, Rules, check
from copydesk.networks import NETWORKS

BANNED = [
    "revolutionary",
    "game-changer",
    "hack",
    "cheap",
    "perfect",
    "world's best",
    "café",
    "最好",
]


def marked(text, title=""):
    problems = check(Copy(text, title), Rules(NETWORKS["tiktok"], banned=BANNED)).problems
    return [problem.text for problem in problems if problem.kind == "banned"]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("#RevolutionaryKettle", "Revolutionary"),
        ("#OurRevolutionaryKettle2027", "Revolutionary"),
        ("#therevolutionarykettle", "revolutionary"),
        ("#REVOLUTIONARYKETTLE", "REVOLUTIONARY"),
        ("＃UKHacks", "Hacks"),
        ("#2027hack", "hack"),
        ("#life_hack", "hack"),
        ("Our kettle #kettlehack", "hack"),
        ("#cheapeats", "cheap"),
        ("#dirtcheap", "cheap"),
        ("#TotalGameChanger", "GameChanger"),
        ("#game_changer", "game_changer"),
        ("#WorldsBestKettle", "WorldsBest"),
        ("The world’s  best", "world’s  best"),
        ("Revolutionary™", "Revolutionary"),
        ("🇬🇧Revolutionary🇺🇸", "Revolutionary"),
        ("so\u200brevolutionary", "revolutionary"),
        ("CAFE\u0301", "CAFE\u0301"),
        ("这是最\u200b好的hack", "最\u200b好 hack"),
    ],
)
def test_a_banned_word_is_found_and_marked_as_it_was_written(text, word):
    assert " ".join(marked(text)) == word
    assert " ".join(marked("Tea", title=text)) == word


@pytest.mark.parametrize(
    "word", ["ｈａｃｋ", "𝗵𝗮𝗰𝗸", "𝓗𝓪𝓬𝓴", "ⓗⓐⓒⓚ", "🅷🅰🅲🅺", "🄷🄰🄲🄺", "ʜᴀᴄᴋ", "h̲a̲c̲k"]
)
def test_styled_letters_hide_nothing(word):
    assert marked(f"A {word}!") == [word]


@given(
    st.text("-‐‑‒–—―−﹣－ \n\t\xa0\u2009\u202f\u3000", max_size=3),
    st.sampled_from("\xad\u200b\u200c\u200d\u2060\ufeff\u200e\u034f\ufe0f"),
    st.integers(1, 6),
)
def test_no_hyphen_space_or_invisible_character_hides_a_word(between, unseen, at):
    word = f"game{between}{'changer'[:at]}{unseen}{'changer'[at:]}"
    assert marked(f"🚀 A {word}.") == [word]


@pytest.mark.parametrize(
    "text",
    [
        "#shack #BeachShack #Hackney #hackney #imperfect #CheapsideMarket #evolutionary",
        "A shack in Cheapside, imperfect, with a cafe",
        "https://acme.com/revolutionary#RevolutionaryKettle",
    ],
)
def test_other_words_are_left_alone(text):
    assert marked(text) == []


@pytest.mark.parametrize(
    ("word", "text", "is_a_guess"),
    [
        ("ready", "#already", True),
        ("super", "#supermarket", True),
        ("smart", "#smartphone", True),
        ("rated", "#celebrated", True),
        ("limited", "#gounlimited", True),
        ("revolutionary", "#RevolutionaryKettle", False),
        ("smart", "#smart", False),
    ],
)
def test_only_a_guess_at_a_hashtags_words_can_be_overridden(word, text, is_a_guess):
    (problem,) = check(Copy(text), Rules(NETWORKS["x"], banned=[word])).problems
    assert problem.can_be_overridden == is_a_guess
