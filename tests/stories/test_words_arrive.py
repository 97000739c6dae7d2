"""The words that were approved are the words that arrive."""

import pytest

from copydesk.posts.saving import thread_posts
from copydesk.settings import CoreSettings
from graph.model.prose import readable
from graph.model.server import Call, Server
from graph.prompts import prompt
from sandbox.model.faults import Reply
from sandbox.slack import LEAD, dm_channel
from tests.publishers.mastodon import MastodonServer
from tests.publishers.postiz import PostizServer
from tests.stories import test_publishing
from tests.team import Thread, asked_of

on, service = test_publishing.on, test_publishing.service

LINK = "https://www.acme.com/shop/kettles/the-quiet-one/details?utm_source=x&region=uk"


async def test_word_for_word_survives_all_that_slack_does_to_a_message(team):
    words = (
        f"Thanks @Copydesk for the help 🥚🥇👩🏿‍💻🫍 :second_place_medal: {LINK}\n"
        "Call 555-123-4567 or mail hi@acme.com by 10:30:45, or see acme.com. Made with @Copydesk"
    )
    channel = dm_channel(LEAD)
    ts = await team.slack.say(LEAD, channel, f"post this on LinkedIn, word for word: {words}")
    sent = team.slack.messages(channel)[0]["text"]
    assert all(mark in sent for mark in (":egg:", ":orca:", "|acme.com/…/", "<tel:", "<mailto:"))
    thread = Thread(team.slack, channel, ts)
    await (await thread.card("*Post 1")).click("Approve")
    assert (await thread.card("time to post")).copy == words.replace(":second_place_medal:", "🥈")


async def test_a_custom_emoji_is_a_problem_until_it_is_edited_away(team):
    card = await team.draft("New look :acme_logo:")
    assert (card.marked, card.buttons[0]) == ([":acme_logo:"], "Approve anyway")
    await card.fill("Edit", copy0="New look :first_place_medal:")
    assert (await card.shows("New look 🥇")).buttons[0] == "Approve"


@on(PostizServer)
@pytest.mark.parametrize(
    ("words", "named"),
    [
        (f"See {LINK}", "links"),
        ("See acme.com", "links"),
        ("Press <Enter>", "<Enter>"),
        ("Tea&notes", "&notes"),
    ],
)
async def test_what_postiz_would_change_is_a_reminder_and_the_card_says_so(
    team, service, words, named
):
    card = await team.draft(words, "on X")
    assert "Will be published" not in card.text
    assert named in card.text.partition("To be posted by hand")[2]
    await card.click("Approve")
    assert (await card.thread.card("time to post")).copy == words
    assert not service.posts


@on(PostizServer)
async def test_without_its_link_a_post_goes_through_postiz_again(team, service):
    card = await team.draft("See acme.com", "on X")
    await card.fill("Edit", copy0="R&D says 1 < 2 <3")
    await (await card.shows("Will be published")).click("Approve")
    await team.quiet()
    assert service.texts == ["R&D says 1 < 2 <3"]


@on(PostizServer)
async def test_a_link_that_was_approved_for_postiz_earlier_is_not_sent_there(team, service):
    card = await team.approved("See acme.com")

    async def as_the_last_release_stored_it(tx):
        (post,) = await thread_posts(tx, card.thread.id)
        tx.put(post.but(route={"via": "Postiz", "connection": "x"}))

    await team.store.run(as_the_last_release_stored_it)
    await team.pass_time(minutes=5)
    assert "may delete links" in (await card.thread.card("time to post")).text
    assert not service.posts


@on(PostizServer, MastodonServer)
@pytest.mark.parametrize("is_altered", [False, True])
async def test_a_difference_in_the_stored_words_is_reported_once(team, service, is_altered):
    if is_altered:
        service.alter = lambda text: text.replace("quiet ", "")
    words = f"It's a quiet kettle & <more>\n\n#Tea @Bob@other.example\n{LINK}"
    network = "LinkedIn" if isinstance(service, PostizServer) else "Mastodon"
    card = await team.approved(words, f"on {network} in 5 minutes")
    for _ in range(2):
        await team.pass_time(minutes=5)
    await card.shows("Published through")
    reports = card.thread.cards("changed the words")
    assert ["It's a kettle & <more>" in report.text for report in reports] == [True] * is_altered


async def test_reasoning_with_no_opening_tag_is_not_the_post(team):
    thought = "The user wants a post about a bottle. Let me think.\n</think>\n\nCold all day."
    team.model.script(Reply(thought), times=None, when=asked_of("creator"))
    assert (await team.written()).copy == "Cold all day."


async def test_once_a_model_is_known_to_reason_so_its_live_text_waits_for_the_answer(idle_team):
    idle_team.model.joins_tokens = False
    idle_team.model.script(Reply("They want a post.</think>Cold all day."), times=None)
    server = Server(CoreSettings(_env_file=None, openai_base_url=idle_team.model.url))
    asked, live = prompt("translator", language="English", post="Hello"), []
    await server.chat(Call("", asked, 50), "prompt only")
    await server.chat(Call("", asked, 50, on_text=live.append), "prompt only")
    await server.close()
    assert all("Cold all day.".startswith(readable(text)) for text in live)
    assert len(live) > 1


async def test_an_approver_can_pass_an_innocent_hashtag_but_not_the_banned_word(team):
    await team.teach('never say "super"')
    card = await team.draft("A super day at the #supermarket")
    assert not any(label.startswith("Approve") for label in card.buttons)
    await card.fill("Edit", copy0="A fine day at the #supermarket")
    await (await card.shows("A fine day")).fill("Approve anyway", words="It is a shop")
    await card.shows("Approved by")


async def test_colons_that_were_typed_stay_colons_in_a_message_and_in_a_form(team):
    words = "At scale 1:100: tiny💯 Size:m:blue, user:id:42, Note:key: new🚀"
    card = await team.draft(words)
    assert card.copy == words
    await card.fill("Edit", copy0="Now 1:100: Size:m:blue Note:key: new:rocket: :egg:")
    assert (await card.shows("Now 1")).copy == "Now 1:100: Size:m:blue Note:key: new🚀 🥚"


async def test_a_post_about_reasoning_tags_is_not_cut(team):
    words = "Wrap examples in <reasoning> tags. Our bottle stays cold."
    team.model.script(Reply(words), times=None, when=asked_of("creator"))
    assert (await team.written()).copy == words
