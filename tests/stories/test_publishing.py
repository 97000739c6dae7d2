"""From approval to a live post, through the real bot. Nothing is ever doubled."""

import pytest

from sandbox.model.faults import Hold
from sandbox.model.images import stripes
from sandbox.slack import LEAD
from scheduler.publishing.publications import Publication
from tests.publishers.bluesky import BlueskyServer
from tests.publishers.mastodon import MastodonServer
from tests.publishers.postiz import PostizServer
from tests.publishers.webhook import WebhookServer
from tests.publishers.x import XServer
from tests.team import asked_of

pytestmark = pytest.mark.slow

WORDS = "Offline mode has landed!"


@pytest.fixture
async def service(request, team):
    kind = getattr(request, "param", BlueskyServer)
    async with kind(**({} if kind is WebhookServer else {"clock": team.clock})) as server:
        await team.start(**{name.lower(): value for name, value in server.settings.items()})
        yield server


def on(*kinds):
    return pytest.mark.parametrize("service", kinds, indirect=True)


every_service = on(BlueskyServer, MastodonServer, PostizServer, WebhookServer, XServer)


async def approve(team, service):
    card = await team.draft(when=f"on {service.network}")
    assert "*Will be published*" in card.text
    await card.click("Approve")
    await team.quiet()
    return card


async def wait_out(team, minutes):
    for _ in range(minutes):
        await team.pass_time(minutes=1)


@every_service
@pytest.mark.parametrize("fault", [None, "drop", "500"])
async def test_a_post_goes_live_once_whatever_becomes_of_the_answer(team, service, fault):
    if fault:
        service.apply_then(fault)
    card = await approve(team, service)
    assert bool(card.thread.cards("Unknown")) == bool(fault)
    await wait_out(team, 1)
    await card.shows("Published through")
    assert service.texts == [WORDS]
    assert not card.thread.reminders()


@every_service
async def test_an_expired_token_becomes_a_reminder_with_the_reason(team, service):
    service.expire_token()
    card = await approve(team, service)
    (reminder,) = card.thread.reminders()
    assert "Not published" in reminder.text
    assert reminder.copy == WORDS
    service.renew_token()
    await reminder.click("Snooze")
    await team.quiet()
    await team.pass_time(hours=1)
    assert (len(card.thread.reminders()), service.texts) == (2, [])


@on(MastodonServer, WebhookServer)
async def test_a_refused_second_try_does_not_make_a_live_post_a_failure(team, service):
    service.apply_then("drop")
    card = await approve(team, service)
    service.expire_token()
    await wait_out(team, 7)
    assert not card.thread.reminders()
    doubt = await card.shows("Please look")
    assert doubt.buttons == ["It is live", "It is not", "Skip"]
    await doubt.click("It is live")
    await card.shows(f"Posted by <@{LEAD}>")
    service.renew_token()
    await team.pass_time(hours=1)
    assert service.texts == [WORDS]


@on(PostizServer)
async def test_the_owner_hears_within_minutes_of_a_post_that_sits_in_a_queue(team, service):
    service.is_paused = True
    card = await approve(team, service)
    assert (await card.shows("Being published")).buttons == []
    assert "cannot be changed" in await card.refusal("Edit")
    await wait_out(team, 6)
    told = await card.thread.card("by hand. I will not")
    service.work("PUBLISHED")
    await wait_out(team, 2)
    await told.shows("live after all")
    assert service.texts == [WORDS]


@on(PostizServer)
async def test_with_no_idempotency_key_only_a_person_settles_a_post_that_is_not_found(
    team, service
):
    service.refuse(502)
    card = await approve(team, service)
    await wait_out(team, 6)
    await (await card.shows("Please look")).click("It is not")
    await team.quiet()
    assert len(card.thread.reminders()) == 1
    assert service.calls.count(f"POST {service.posting_path}") == 1


@on(BlueskyServer, MastodonServer)
async def test_a_thread_goes_in_order_with_its_picture_and_resumes_part_way(team, service):
    card = await team.written(f"write a {service.network} thread about our bottle")
    await card.thread.say("for post 1, alt: A bottle", files=[("b.png", stripes("bottle", 8, 8))])
    await team.quiet()
    service.let_pass()
    service.apply_then("drop")
    await card.thread.posts()[0].click("Approve")
    await team.quiet()
    assert len(service.published) == 2
    await wait_out(team, 1)
    parts = service.published
    assert service.texts == card.copy.split("\n\n---\n\n")
    assert [part.parent for part in parts] == [None, *(part.id for part in parts[:-1])]
    assert [picture.alt for picture in parts[0].media] == ["A bottle"]


async def test_a_short_outage_does_not_end_in_a_burst_of_posts(team, service):
    for minutes in (5, 10, 15):
        await team.approved(f"News {'!' * minutes}", f"on Bluesky in {minutes} minutes")
    alone = await team.approved("Alone", "on Bluesky in 45 minutes")
    await team.quiet()
    await team.pass_time(minutes=25)
    (question,) = team.top_level(words="3 posts fell due")
    assert ("Space them out" in question.buttons, service.texts) == (True, [])
    await team.pass_time(minutes=40)
    await alone.shows("Published through")


async def test_a_thread_that_fails_part_way_hands_over_only_the_rest(team, service):
    card = await team.written("write a Bluesky thread about our bottle")
    service.let_pass()
    service.refuse(400)
    await card.click("Approve")
    reminder = await card.thread.card("live up to part 1")
    assert reminder.copy == "".join(card.copy.split("\n\n---\n\n")[1:])


async def test_a_post_that_was_approved_as_a_reminder_is_never_published(team):
    approved = await team.approved(when="on Bluesky in 5 minutes")
    draft = await team.draft("Not yet", when="on Bluesky")
    async with BlueskyServer() as service:
        await team.start(**{name.lower(): value for name, value in service.settings.items()})
        await draft.shows("Will be published")
        assert "changed after you saw it" in await draft.refusal("Approve")
        await team.pass_time(minutes=5)
        assert (len(approved.thread.reminders()), service.texts) == (1, [])


async def test_nothing_is_published_unapproved_paused_or_long_overdue(team, service):
    await team.draft("Unapproved", when="on Bluesky today at 13:00")
    await team.approved("Overdue", when="on Bluesky in 5 minutes")
    await team.approved("Paused", when="on Bluesky in 3 hours")
    await team.pass_time(hours=2)
    await (await team.mention("pause")).card("paused everything")
    await team.pass_time(hours=1)
    assert not service.posting_calls


async def test_a_rewrite_that_ends_after_publication_does_not_revive_the_post(team, service):
    card = await team.written("one Bluesky post about our bottle, in 5 minutes")
    await card.click("Approve")
    await card.shows("Approved by")
    team.model.script(slow := Hold(), when=asked_of("creator"))
    await card.thread.say("post 1, warmer")
    await card.thread.apply("Rewrite 1 post")
    await slow.reached()
    team.advance(minutes=5)
    await card.shows("Published through")
    slow.release()
    await team.quiet()
    assert "Published through" in card.thread.posts()[0].text


@on(MastodonServer)
async def test_a_part_that_is_found_live_leaves_the_rest_to_post(team, service):
    card = await team.written("write a Mastodon thread about our bottle")
    service.apply_then("drop")
    await card.click("Approve")
    await team.quiet()
    service.expire_token()
    await wait_out(team, 7)
    await (await card.shows("Please look for part 1")).click("It is live")
    reminder = await card.thread.card("live up to part 1")
    assert reminder.copy == "".join(card.copy.split("\n\n---\n\n")[1:])
    due = await card.shows("Due now")
    assert "live up to part 1" in str(await due.fill("Edit", copy0="Only this"))


@on(BlueskyServer, MastodonServer, WebhookServer)
async def test_saying_that_it_was_posted_by_hand_stops_a_second_try_at_once(team, service):
    service.refuse(502, times=2)
    card = await approve(team, service)
    await team.pass_time(minutes=2)
    team.model.script(reading := Hold(), when=asked_of("reader"))
    await card.thread.say("I posted it")
    await reading.reached()
    # A look-up finds nothing while the message is still being read.
    team.advance(seconds=30)
    async for _ in team.store.changes(Publication, every=0.05):
        if not await team.store.scan(Publication, "open", up_to=team.clock().timestamp()):
            break
    assert service.texts == []
    reading.release()
    await card.thread.card("second copy", "Apply")
    await wait_out(team, 2)
    await card.thread.apply("as posted")
    await card.shows(f"Posted by <@{LEAD}>")
    await wait_out(team, 6)
    assert (service.texts, card.thread.reminders()) == ([], [])


async def test_a_thread_in_doubt_that_was_posted_by_hand_is_posted_whole(team, service):
    card = await team.written("write a Bluesky thread about our bottle")
    service.apply_then("drop")
    await card.click("Approve")
    await team.quiet()
    await team.reply_to(card.thread, "I posted it")
    await card.thread.apply("as posted")
    await card.shows(f"Posted by <@{LEAD}>")
    await wait_out(team, 2)
    assert (len(service.published), card.thread.reminders()) == (1, [])


async def test_a_post_that_waited_for_the_news_that_it_was_posted_does_not_go_out(team, service):
    card = await team.approved(when="on Bluesky in 5 minutes")
    team.model.script(reading := Hold(), when=asked_of("reader"))
    await card.thread.say("I posted it")
    await reading.reached()
    team.advance(minutes=5)
    reading.release()
    await team.quiet()
    await card.thread.apply("as posted")
    await card.shows(f"Posted by <@{LEAD}>")
    assert service.texts == []


async def test_a_pause_holds_the_rest_of_a_thread_for_a_person(team, service):
    card = await team.written("write a Bluesky thread about our bottle")
    service.apply_then("drop")
    await card.click("Approve")
    await team.quiet()
    await (await team.mention("pause")).card("paused everything")
    await wait_out(team, 2)
    await (await team.mention("resume")).card("Resumed")
    await (await card.shows("Held back")).click("Post now")
    await card.thread.card("live up to part 1")
    assert len(service.published) == 1


async def test_a_bluesky_post_gets_its_language_and_a_card_for_its_link(team, service):
    team.web.add_response("/card.png", stripes("card", 64, 48), "image/png")
    head = '<title>Hors ligne</title><meta property="og:image" content="/card.png">'
    head += '<meta name="description" content="Café &amp; code">'
    url = team.web.add_response("/new", f"<html><head>{head}</head></html>".encode())
    for link in url, f"{url}/gone":
        card = await team.approved(f"Le mode hors ligne est enfin arrivé ! {link}", "on Bluesky")
        await card.shows("Published through")
    with_card, without = (stored["value"] for stored in service.records.values())
    external = with_card["embed"]["external"]
    assert external.pop("thumb")["mimeType"] == "image/png"
    assert external == {"uri": url, "title": "Hors ligne", "description": "Café & code"}
    assert (with_card["langs"], "embed" in without) == (["fr"], False)
