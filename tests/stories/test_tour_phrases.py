"""The stand-in reads the manual's Chinese phrases and slips, so that a tour meets no dead end."""

import pytest

pytestmark = pytest.mark.slow


async def test_teaching_timing_moving_and_undoing_in_chinese(team):
    assert "水瓶售价49元" in (await team.teach("请记住水瓶售价49元")).text
    await team.teach("不要说最好")
    card = await team.draft("最好的水瓶", "on 小红书 下周一 晚上8点")
    assert "Mon 29 Mar 2027, 20:00" in card.text
    assert card.marked == ["最好"]
    preview = await team.reply_to(card.thread, "把发布推迟两天")
    assert "Wed 31 Mar 2027, 20:00" in preview.text
    await card.thread.say("撤销")
    await preview.shows("Cancelled")


async def test_slips_are_forgiven_and_exact_words_keep_theirs(team):
    card = await team.written("one post on linkdin about tea, on wendesday at 9am")
    assert "LinkedIn*\nWed 31 Mar 2027, 09:00" in card.text
    assert "Fri 2 Apr" in (await team.reply_to(card.thread, "mvoe post 1 two days")).text
    assert (await team.draft("See you wendesday")).copy == "See you wendesday"
