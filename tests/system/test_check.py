import json

import pytest

from sandbox.model.faults import HttpError
from tests.processes import finished
from tests.verifying import Finds, part

pytestmark = pytest.mark.slow


async def check(folder, post, *options):
    code, output, errors = await finished("check", "--json", *options, cwd=folder, typed=post)
    return code, json.loads(output) if output else errors


async def test_a_clean_post_exits_0_however_it_was_saved(tmp_path):
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        result = await check(tmp_path, "Hi\r\n世界\r\n".encode(encoding), "--network", "Twitter")
        assert result == (0, {"length": 7, "limit": 280, "problems": []})


async def test_problems_exit_1_and_name_their_words(tmp_path):
    (tmp_path / "facts.md").write_text("- Cold for 24 hours\n\nBanned words: epic\n\nX limit: 500")
    post = b"**Epic** news: cold for 48 hours. [link]"
    code, result = await check(tmp_path, post, "--network", "x", "--facts", "facts.md")
    assert (code, result["limit"]) == (1, 500)
    assert {(problem["kind"], problem["text"]) for problem in result["problems"]} == {
        ("markdown", "**Epic**"),
        ("banned", "Epic"),
        ("claim", "48 hours"),
        ("placeholder", "[link]"),
    }


async def test_titles_and_media_are_checked(tmp_path):
    options = ("--network", "小红书", "--title", "水" * 21, "--no-media")
    _, result = await check(tmp_path, "你好".encode(), *options)
    assert [problem["kind"] for problem in result["problems"]] == ["title", "media"]


@pytest.mark.parametrize(
    ("post", "options", "cause"),
    [
        (b"Hi", ["--network", "myspace"], "myspace"),
        (b"Hi", ["--network", "x", "--facts", "gone.txt"], "gone.txt"),
        (bytes(range(256)), ["--network", "x"], "UTF-8"),
    ],
)
async def test_bad_usage_exits_2_and_names_the_cause(tmp_path, post, options, cause):
    code, errors = await check(tmp_path, post, *options)
    assert code == 2
    assert cause in errors


async def test_verify_marks_by_meaning_and_a_model_that_fails_exits_2(idle_team, tmp_path):
    (tmp_path / "facts.md").write_text("The flask is made of steel.")
    idle_team.model.script(Finds(part("contradicted", "titanium", "made of steel")))
    idle_team.model.script(HttpError(401))
    command = ("check", "--network", "x", "--facts", "facts.md", "--verify")
    given = {
        "cwd": tmp_path,
        "env": {"OPENAI_BASE_URL": idle_team.model.url},
        "typed": b"In titanium.",
    }
    code, output, _ = await finished(*command, **given)
    assert (code, "“titanium”: This conflicts with" in output) == (1, True)
    code, output, errors = await finished(*command, **given)
    assert (code, output, "refused the key" in errors) == (2, "", True)
    assert not (tmp_path / "data").exists()
