"""The buttons and questions that format 1 left in Slack, answered as they were drawn then."""

import json

import pytest

from sandbox.slack import CHANNEL, LEAD
from tests.formats.samples import lay_out
from tests.publishers.bluesky import BlueskyServer
from tests.publishers.postiz import PostizServer
from tests.team import Thread, open_team

pytestmark = pytest.mark.slow


@pytest.fixture
async def team(tmp_path):
    await lay_out("version-1-cards", tmp_path)
    async with open_team(tmp_path, state_file=tmp_path / "slack.json") as team:
        team.advance(hours=2)  # When it was saved.
        named = json.loads((tmp_path / "threads.json").read_text())
        del named["in_dm"]  # The rest are in the channel.
        team.threads = {name: Thread(team.slack, CHANNEL, ts) for name, ts in named.items()}
        team.old_cards = {name: thread.cards() for name, thread in team.threads.items()}
        async with (
            BlueskyServer(clock=team.clock) as bluesky,
            PostizServer(clock=team.clock) as postiz,
        ):
            keys = bluesky.settings | postiz.settings | {"POSTIZ_NETWORKS": "linkedin"}
            await team.start(**{name.lower(): value for name, value in keys.items()})
            await team.quiet()
            team.services = bluesky, postiz
            yield team


def old_card(team, name, button):
    return [card for card in team.old_cards[name] if button in card.buttons][-1]


async def test_each_waiting_card_does_what_it_offered(team):
    for name, button, outcome in (
        ("plan", "Approve plan", "Wrote 3 drafts"),
        ("replanned", "Cancel", "Cancelled"),
        ("report", "Approve plan", "Here is the report"),
        ("move", "Apply", "Moved 2 posts"),
        ("failed_turn", "Retry", "Plan: Kettle"),
        ("failed_one", "Retry", "*Post 1"),
        ("failed_rewrite", "Retry", "I rewrote post 1"),
        ("failed_task", "Retry", "Wrote 2 drafts"),
        ("pitches", "Pick 1", "*Post 1"),
        ("ambiguous", "Day first", "Mon 5 Apr 2027"),
        ("import_preview", "Import 2 drafts", "2 posts imported"),
        ("imported", "Show 2 more", "*Post 22"),
        ("drafts", "Approve all", "Approved by <@U0LEAD>  ·  A reminder"),
        ("reminder", "Snooze", "Snoozed"),
    ):
        assert not team.threads[name].cards(outcome), name
        await old_card(team, name, button).click(button)
        await team.threads[name].card(outcome)


async def test_an_open_question_can_still_be_answered(team):
    card = await team.reply_to(team.threads["no_network"], "X")
    assert card.copy == "Where to?"


async def test_approved_posts_go_out_once_and_a_reminder_is_chased(team):
    await old_card(team, "draft_to_publish", "Approve").click("Approve")
    await team.quiet()
    # In short steps, since a long one is an outage, after which two late posts bring a question.
    for _ in range(16):
        await team.pass_time(minutes=4)
    assert [sorted(service.texts) for service in team.services] == [
        ["Draft on Bluesky", "Later on Bluesky"],
        ["Later by Postiz"],
    ]
    assert [card.copy for card in team.threads["approved"].reminders()] == ["Only $49 today"]
    assert len(team.direct(LEAD, "Has it gone out?")) == 1
