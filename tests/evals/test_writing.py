"""The evaluation of writing, with the real bot and a scripted writer and judge."""

import json

import pytest

from copydesk.errors import SetupError
from evals.options import Options
from evals.writing.__main__ import OWN_CASES, write_pairs
from evals.writing.cases import Wish, Written
from evals.writing.counting import is_met
from evals.writing.judge import judge
from sandbox.model.faults import Reply
from tests.team import asked_of

CASE = {
    "name": "mug",
    "brief": "one post on X about our mug",
    "kit": {"voice": ["Dry as a kiln."]},
    "sources": {"notes.md": "It is glazed twice."},
    "wishes": [{"count": "hashtags", "max": 0}],
}


def verdict(better, a=(), b=()):
    found = {"unsupported_in_a": a, "unsupported_in_b": b}
    return Reply(json.dumps({"better": better, "reason": "It reads better.", **found}))


async def test_both_sides_get_the_same_and_a_win_takes_both_orders(model, lines, tmp_path, capsys):
    plain = json.dumps({"posts": [{"network": "X", "parts": ["Unbreakable mug. #mug"]}]})
    model.script(Reply(plain), when=lambda r: "senior social" in r.messages[0]["content"])
    model.script(Reply("A mug, glazed twice."), when=asked_of("creator"))
    pairs = tmp_path / "pairs.jsonl"
    assert await write_pairs(Options(lines(CASE)), pairs)
    assert "Wishes met, of 1: Copydesk 1, plain 0" in capsys.readouterr().out
    for side in ("You are the creator", "You are a senior"):
        (asked,) = [r for r in model.requests if r.messages[0]["content"].startswith(side)]
        assert asked.model == "under-test"
        assert all(w in asked.messages[-1]["content"] for w in ("as a kiln", "glazed twice"))
    with pytest.raises(SetupError, match="Name a new file"):
        await write_pairs(Options(lines(CASE)), pairs)

    model.requests.clear()
    ours_first = asked_of("judge", "Writer A\nPost 1, x, at once:\n«A mug")
    model.script(verdict("A", b=["Unbreakable", "not its words"]), when=ours_first)
    model.script(verdict("B", a=["Unbreakable"]), when=lambda r: not ours_first(r))
    assert await judge(Options(pairs), "other")
    assert "| Unsupported claims | 0 | 1 |" in capsys.readouterr().out
    assert [r.model for r in model.requests] == ["other"] * 2
    assert "copydesk" not in str([r.messages for r in model.requests]).lower()

    model.script(verdict("A"), times=2)
    assert not await judge(Options(pairs), "likes-the-first")
    assert "mug: level" in capsys.readouterr().out


async def test_our_own_cases_are_well_formed_and_a_wish_must_be_missable(lines, tmp_path):
    assert await write_pairs(Options(OWN_CASES, check=True), tmp_path)
    with pytest.raises(SetupError, match=r"line 1: wishes\.0: count goes with min or max"):
        await write_pairs(Options(lines(CASE | {"wishes": [{"count": "words"}]})), tmp_path)


@pytest.mark.parametrize(
    ("wish", "expected"),
    [
        ({"count": "words", "min": 3, "max": 3, "network": "x"}, True),
        ({"count": "characters", "min": 5, "max": 5, "post": 2}, True),
        ({"count": "hashtags", "min": 1, "max": 1}, True),
        ({"count": "parts", "min": 2}, False),
        ({"lacks": "MUG"}, False),
        ({"lacks": "cup", "network": "linkedin"}, False),
    ],
)
def test_counting(wish, expected):
    posts = [
        Written(network="x", parts=["Our mug -", "again #mug"]),
        Written(network="weibo", parts=["#新品#杯子 来了。"]),
    ]
    assert is_met(Wish(**wish), posts) == expected
