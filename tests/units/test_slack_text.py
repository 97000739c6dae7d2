import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.slack_text import as_typed
from bot.views.blocks import PAGE_SIZE, Message, pages, passage
from bot.views.forms import FIELD_LIMIT, copy_parts, edited_copy
from copydesk.lengths import utf16_units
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
    ],
)
def test_a_message_is_read_as_it_was_typed(sent, typed):
    assert as_typed(sent, "UBOT", {"U1": "Lead"}) == typed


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
