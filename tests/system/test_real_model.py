"""A campaign on a real, very small model. Its words are poor; the rules must hold regardless."""

from datetime import UTC, datetime

import pytest
from rich.console import Console

from copydesk.posts.saving import thread_posts
from copydesk.settings import SMALL_PROMPT_TOKENS
from sandbox.model.launch import launch
from sandbox.slack import LEAD
from tests import team as harness

pytestmark = [pytest.mark.slow, pytest.mark.real_model]
SMALL = "HuggingFaceTB/SmolLM2-360M-Instruct"


async def test_the_rules_hold_on_a_real_model(team, monkeypatch):
    monkeypatch.setattr(harness, "PATIENCE", 300)
    # This model is too small to read a brief, so the stand-in makes the plan.
    thread = await team.mention(harness.BRIEF.replace("3 posts", "2 posts"))
    plan = await thread.plan()
    async with launch("local", source=SMALL, fall_back=False, console=Console()) as model:
        small = {"copydesk_prompt_tokens": SMALL_PROMPT_TOKENS, "copydesk_reader_timeout": 300}
        await team.start(openai_base_url=model.url, **small)
        # One of its worked examples, to show that the engine takes the reader's schema.
        talk = await team.mention("off to lunch, back soon")
        await team.quiet()
        assert "could not read" not in talk.cards()[0].text
        await plan.click("Approve plan")

        # A task may fail on a model this small. Then a person decides, as they would.
        await team.quiet()
        while failures := [card for card in thread.cards("failed") if "Retry" in card.buttons]:
            is_a_post = "Post " in failures[0].text
            assert len(thread.cards("failed")) < 6
            await failures[0].click("Retry" if is_a_post else "Skip")
            await team.quiet()
        await team.stop()

    await team.start()
    assert thread.cards("*Done.* Wrote 2 drafts")
    posts = await thread_posts(team.store, thread.id)
    assert [(post.network, post.at) for post in posts] == [
        ("x", datetime(2027, 3, 30, 8, tzinfo=UTC)),
        ("linkedin", datetime(2027, 4, 1, 8, tzinfo=UTC)),
    ]
    for post, card in zip(posts, thread.posts(), strict=True):
        assert card.copy == post.text
        assert not post.text.startswith(("{", "```"))
        assert ("Approve" in card.buttons) == (not post.open_problems)

    card = thread.posts()[1]
    if "Approve" not in card.buttons:
        await card.fill("Edit", copy0="It keeps drinks cold for 24 hours.")
        card = await card.shows("edited by")
    await card.click("Approve")
    await team.quiet()
    team.clock.now = posts[1].at
    await team.quiet()
    assert [reminder.copy for reminder in thread.reminders()] == [card.copy]
    assert {who for _, who in team.slack.pings} == {LEAD}
