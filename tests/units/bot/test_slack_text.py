import json

import emoji
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.slack.emoji import with_newer_emoji
from bot.slack.text import as_typed
from bot.views.blocks import PAGE_SIZE, Message, pages, passage
from bot.views.copy_forms import FIELD_LIMIT, copy_parts, edited_copy
from copydesk.checks import Copy, Rules, check
from copydesk.networks import NETWORKS
from copydesk.text.lengths import utf16_units
from sandbox.slack.text import from_typing
from tests.team import texts_in

LONG_TEXT = st.builds(
    lambda unit, times: (unit * times).strip(),
    st.text('ab \n"中🚀', min_size=1, max_size=9),
    st.integers(1, 2200),
).filter(bool)


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ("<@UBOT>: ask <@U1> in <#C1|news> <!here>", "ask @Lead in #news @here"),
        ("hey <@UBOT> R&amp;D &amp;lt; &lt;@U1&gt;", "hey R&D &lt; <@U1>"),
        ("<http://a.com|a.com> <https://a.com/?b=1&amp;c=2>", "a.com https://a.com/?b=1&c=2"),
        ("<https://a.com|our site> <mailto:a@b.com|a@b.com>", "our site (https://a.com) a@b.com"),
        (":rocket: :+1::skin-tone-4: :our_logo: 10:30:45", "🚀 👍🏽 :our_logo: 10:30:45"),
        ("<@UBOT> :egg::first_place_medal::thumbsup::flag-sark::flag-scotland:", "🥚🥇👍🇨🇶🏴󠁧󠁢󠁳󠁣󠁴󠁿"),
        (":handshake::skin-tone-2-6: :people_holding_hands::skin-tone-3:", "🫱🏻‍🫲🏿 🧑🏼‍🤝‍🧑🏼"),
        ("1:100:5, 1:100: Size:m:blue `a :id: b`", "1:100:5, 1:100: Size:m:blue `a :id: b`"),
        ("Go!:rocket: 你好:rocket: won:first_place_medal:", "Go!🚀 你好🚀 won🥇"),
        ("<https://a.com/x:smile:y>:smile:", "https://a.com/x:smile:y😄"),
        (
            "<https://www.a.com/b/c/d?e=1&amp;f|a.com/…/d?e=1&amp;…>",
            "https://www.a.com/b/c/d?e=1&f",
        ),
        ("<https://a.com/bb/cc?d=1|https://a.com/b[…]c>", "https://a.com/bb/cc?d=1"),
        ("<https://a.com/%E4%B8%AD?d=1|https://a.com/中>", "https://a.com/%E4%B8%AD?d=1"),
        ("<http://xn--mnchen-3ya.de/|münchen.de>", "münchen.de"),
        (
            "<https://a.com|Read more…> <https://a.com|a>",
            "Read more… (https://a.com) a (https://a.com)",
        ),
        (
            "<tel:+15551234567|555-123-4567> <tel:5551234> <mailto:a@b.com>",
            "555-123-4567 5551234 a@b.com",
        ),
        ("<tel:+1555|Call us> <mailto:a@b.com|Room 4>", "Call us (+1555) Room 4 (a@b.com)"),
        ("<#C1|> <@U9> <!date^1^{date}|1 May>", "#[channel name] @[name] 1 May"),
        ("post this on X: Thanks <@UBOT> for it", "post this on X: Thanks @Copydesk for it"),
        ("post this on X: Hello <@UBOT>", "post this on X: Hello"),
    ],
)
def test_a_message_is_read_as_it_was_typed(sent, typed):
    assert as_typed(sent, "UBOT", {"U1": "Lead"}) == typed


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ("hey <@UBOT> pause", "hey pause"),
        ("skip post 2 <@UBOT>", "skip post 2"),
        ("a post that thanks <@UBOT> for the help", "a post that thanks @Copydesk for the help"),
        ("post this on X: Made with <@UBOT>", "post this on X: Made with @Copydesk"),
        ("<@UBOT> post this on X: <@UBOT> helps", "post this on X: @Copydesk helps"),
    ],
)
def test_in_a_direct_message_a_mention_may_be_part_of_the_words(sent, typed):
    assert as_typed(sent, "UBOT", {"UBOT": "Copydesk"}, is_direct=True) == typed


@given(st.lists(st.sampled_from(["1:100:", "a:100", "💯", "🚀", "👍🏽", "x:rocket:", " b", "<c"])))
def test_a_messages_blocks_tell_emoji_from_the_same_letters_typed(parts):
    message = from_typing(typed := "Say" + "".join(parts))
    assert as_typed(with_newer_emoji(message["text"], message["blocks"]), "UBOT", {}) == typed


def test_every_emoji_that_is_typed_in_the_local_slack_comes_back():
    for character, known in emoji.EMOJI_DATA.items():
        if known["status"] == emoji.STATUS["fully_qualified"]:
            message = from_typing(character)
            sent = with_newer_emoji(message["text"], message["blocks"])
            assert as_typed(sent, "UBOT", {}) == character


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("Hi :our_logo: and:acme:! :404: :ロゴ:", [":our_logo:", ":acme:", ":404:", ":ロゴ:"]),
        (
            ":acme::acme: new:party-parrot:now :acme:now",
            [":acme::acme:", ":party-parrot:", ":acme:"],
        ),
        ("10:30:45, 9:30am-10:30am, HH:MM:SS, mm:ss:ff, 16:9:4, a:b:c, 时间:明天:好", []),
        ("std::unique_ptr::get Note:https://a.com/b:our_logo:c :-) :D", []),
    ],
)
def test_what_only_slack_can_draw_is_marked(text, marked):
    assert [p.text for p in check(Copy(text), Rules(NETWORKS["x"])).problems] == marked


@given(LONG_TEXT)
def test_long_text_is_paged_whole(text):
    messages = pages(Message("summary", passage(text, "quote")))
    assert "".join(texts_in([message.blocks for message in messages])) == text
    assert all(len(json.dumps(m.blocks, separators=",:")) <= PAGE_SIZE + 2 for m in messages)


@given(LONG_TEXT)
def test_copy_comes_back_from_an_untouched_form_unchanged(text):
    fields = {f"copy{i}": part.strip() for i, part in enumerate(copy_parts(text))}
    assert all(utf16_units(value) <= FIELD_LIMIT for value in fields.values())
    assert edited_copy(text, fields) == text
