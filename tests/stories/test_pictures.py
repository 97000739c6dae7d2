"""A picture, and its alt text, from Slack to the network."""

from io import BytesIO

import pytest
from PIL import Image

from bot.actions import clicks
from bot.slack.buttons import Press
from copydesk.access.members import Member
from copydesk.errors import Refused
from copydesk.posts.changes import override
from copydesk.posts.saving import approve_all, thread_posts
from sandbox.slack import LEAD
from tests.photos import SECRET, photo, saved
from tests.publishers.mastodon import MastodonServer
from tests.publishers.postiz import PostizServer
from tests.publishers.webhook import WebhookServer
from tests.stories import test_publishing

pytestmark = pytest.mark.slow

on, service = test_publishing.on, test_publishing.service

PHOTO = [("IMG_2024.jpg", photo("JPEG", 6))]


def has_a_picture(args):
    return "slack_file" in str(args)


def refuse_pictures(slack):
    for method in ("chat.postMessage", "chat.update"):
        slack.fail(method, "invalid_blocks", 10**6, has_a_picture)


@on(PostizServer, WebhookServer)
async def test_no_photo_says_where_it_was_taken(team, service):
    thread = await team.mention(f"post this on {service.network}: Look", files=PHOTO)
    card = await thread.card("*Post 1")
    assert ("does not pass it on to X" in card.text) == isinstance(service, PostizServer)
    await card.fill("Picture", files=[("b.webp", photo("WEBP", 6))], new_alt="A kettle")
    await (await card.shows("Alt text: A kettle")).click("Approve")
    await team.quiet()
    sent = [picture.data for picture in service.published[0].media]
    images = [Image.open(BytesIO(data)) for data in sent]
    assert [(i.format, i.size, dict(i.getexif())) for i in images] == [
        ("JPEG", (16, 32), {}),
        ("PNG", (16, 32), {}),
    ]
    assert SECRET not in b"".join(sent)


async def test_a_huge_picture_is_refused_by_name_and_the_words_are_kept(team):
    huge = saved(Image.new("1", (6000, 6000)), "PNG")
    thread = await team.mention("post this on X: Look", files=[("huge.png", huge)])
    await thread.card("huge.png is 6,000 × 6,000 pixels")
    assert (await thread.card("*Post 1")).copy == "Look"


@pytest.mark.parametrize("refused", ["the upload", "the card"])
async def test_an_unseen_picture_cannot_be_approved_until_slack_takes_it(idle_team, refused):
    team, is_down = idle_team, True
    await team.start()
    if refused == "the upload":
        team.slack.fail("files.getUploadURLExternal", "http_500", 10**6, lambda _: is_down)
    for method in ("chat.postMessage", "chat.update"):
        team.slack.fail(method, "invalid_blocks", 10**6, lambda a: is_down and has_a_picture(a))
    thread = await team.mention("post this on X in 5 minutes: Look", files=PHOTO)
    card = await thread.card("Picture not shown")
    assert card.buttons == ["Picture", "Edit", "Rewrite"]
    assert "Post now" not in str(card.elements)

    await team.start()
    is_down = False
    await (await card.thread.card("*Post 1", "Approve")).click("Approve")
    assert len((await card.shows("Approved by")).pictures) == 1


async def test_no_other_way_approves_an_unseen_picture(idle_team):
    team = idle_team
    await team.start()
    thread = await team.drafted()
    calendar = await thread.card(button="Approve all")
    team.slack.fail("files.getUploadURLExternal", "http_500", 10**6)
    await thread.say("for post 2", files=PHOTO)
    await thread.card("Picture not shown")
    await calendar.shows("1 draft left out")
    post = (await thread_posts(team.store, thread.id))[1]
    lead = Member(id=LEAD, name="Lead", zone="UTC", standing="approver")

    async def press(verb, subject, seen):
        click = Press(verb=verb, subject=subject, seen=seen)
        return await team.store.run(clicks.click, "click", click, thread.id, lead)

    for verb in ("approve", "post_now"):
        with pytest.raises(Refused, match="has not shown its picture"):
            await press(verb, post.id, str(post.version))
    with pytest.raises(Refused, match="has not shown its picture"):
        override(post, "Trust me", seen_version=post.version, by=lead, now=team.clock())
    (told,) = await press("approve_all", thread.id, f"2.{post.version}")
    assert "has not shown its picture" in told


async def test_an_approval_that_overtakes_the_refusal_of_a_picture_is_withdrawn(idle_team):
    team = idle_team
    await team.start()
    thread = await team.drafted()
    slow = team.slack.delay("chat.update", has_a_picture)
    await thread.say("for post 2", files=PHOTO)
    await slow.reached()
    post = (await thread_posts(team.store, thread.id))[1]
    lead = Member(id=LEAD, name="Lead", zone="UTC", standing="approver")
    assert await team.store.run(approve_all, thread.id, {2: post.version}, lead) == []
    refuse_pictures(team.slack)
    slow.release()
    assert "Approved by" not in (await thread.card("Picture not shown")).text
    assert (await thread_posts(team.store, thread.id))[1].state == "draft"


async def test_each_alt_text_is_checked_and_can_be_mended(team):
    await team.teach("never say revolutionary")
    card = await team.written()
    await card.thread.say("for post 1, alt: Two lemons and 3 mugs", files=PHOTO)
    await card.shows("Alt text: Two lemons")
    await card.thread.say(
        "for post 1, alt: A #RevolutionaryMug, now $14\n[name] :acme:", files=PHOTO
    )
    card = await card.shows("It is in the alt text")
    assert card.text.count("It is in the alt text") == 4
    assert all(f"“{words}”" in card.text for words in ("Revolutionary", "$14", "[name]", ":acme:"))
    assert card.buttons[0] == "Picture"
    await card.fill("Picture", alt2="A mug")
    card = await card.shows("Alt text: A mug")
    assert [alt for _, alt in card.pictures] == ["Two lemons and 3 mugs", "A mug"]
    assert card.buttons[0] == "Approve"


@on(MastodonServer)
async def test_alt_text_is_never_cut(team, service):
    card = await team.draft(when="on Mastodon")
    await card.thread.say(f"for post 1, alt: {'kettle ' * 500}end", files=PHOTO)
    card = await card.shows("The alt text has 3,503 characters, and Mastodon allows 1,500")
    alt = f"{'kettle ' * 200}end"
    await card.fill("Picture", alt=alt)
    await (await card.shows(f"Alt text: {alt}")).click("Approve")
    await team.quiet()
    assert service.published[0].media[0].alt == alt


@pytest.mark.parametrize("name", ["kettle [final].jpg", "kettle___2 50%.jfif", "a *b* {c}.JPG"])
async def test_a_file_name_that_stands_in_for_alt_text_has_no_gaps_or_claims(team, name):
    card = await (await team.written(files=[(name, photo())])).shows(name)
    assert card.buttons[0] == "Approve"
