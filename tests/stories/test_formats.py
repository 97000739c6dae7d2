"""Copy that is more than one short text. Each piece stays apart, is checked, and arrives once."""

import csv
import io
import json

import pytest
from PIL import Image

from bot.views.copy_forms import copy_parts
from sandbox.model.faults import Reply
from sandbox.slack import LEAD, WRITER
from tests.photos import saved
from tests.publishers.buffer import BufferServer
from tests.publishers.mastodon import MastodonServer
from tests.publishers.postiz import PostizServer
from tests.publishers.webhook import WebhookServer
from tests.publishers.x import XServer
from tests.stories import test_publishing
from tests.team import asked_of

pytestmark = pytest.mark.slow

on, service = test_publishing.on, test_publishing.service

POST, COMMENT = "Offline mode has landed!", "How it works is on our blog."
SCRIPT = """0:00-0:03
Shot: 2 revolutionary mugs at 45 degrees
Say: Still cold.

0:03-0:09
On screen: Cold for {} hours"""


def writes(team, text, times=3, containing=""):
    team.model.script(Reply(text), times, asked_of("creator", containing))


def picture(name, width, height, colour="red"):
    return name, saved(Image.new("RGB", (width, height), colour), "PNG")


def files_in(thread):
    messages = thread.slack.thread(thread.channel, thread.ts)
    sent = [m for m in messages if m.get("user") == thread.slack.bot_user_id]
    return [thread.slack.file_content(f["id"]).decode() for m in sent for f in m.get("files", [])]


async def with_a_comment(team, network):
    request = {
        "kind": "post_exactly",
        "networks": [network],
        "words": {"begins": "Offline", "ends": "landed!"},
        "first_comment": {"begins": "How it"},
    }
    said = team.reads(f"on {network}: {POST} First comment: {COMMENT}", request)
    return await team.written(said)


@pytest.mark.parametrize(
    ("service", "network"),
    [
        (MastodonServer, "Mastodon"),
        (PostizServer, "LinkedIn"),
        (WebhookServer, "Facebook"),
        (XServer, "X"),
    ],
    indirect=["service"],
)
async def test_a_first_comment_follows_its_post_once_though_an_answer_is_lost(
    team, service, network
):
    service.apply_then("drop")
    card = await with_a_comment(team, network)
    await card.click("Approve")
    await team.quiet()
    await test_publishing.wait_out(team, 1)
    await card.shows("Published through")
    assert service.texts == [POST, COMMENT]
    assert service.published[1].parent == service.published[0].id
    assert not card.thread.reminders()


@on(BufferServer)
async def test_buffer_is_given_the_comment_and_no_picture_that_instagram_refuses(team, service):
    accounts = await (await team.mention("show accounts")).card(button="Add account")
    for where in ("LinkedIn: Acme Inc", "Instagram: acme.shop"):
        assert not await accounts.fill("Add account", where=f"{where}, through Buffer")
    card = await with_a_comment(team, "LinkedIn")
    await card.click("Approve")
    await team.quiet()
    assert service.texts == [POST, COMMENT]

    service.is_on_the_free_plan = True
    card = await with_a_comment(team, "LinkedIn")
    assert "Buffer sends it only on a paid plan" in card.text
    await card.click("Approve")
    reminder = await card.thread.card("a first comment needs a paid plan", "Posted")
    assert (reminder.copy, len(service.texts)) == (POST + COMMENT, 2)

    tall = await team.draft(when="on Instagram", files=[picture("tall.png", 90, 160)])
    await tall.shows("Picture 1 is 90 × 160, and Instagram takes shapes from 4:5 to 1.91:1")
    await tall.shows("Instagram refuses a picture of that shape from Buffer")


@on(MastodonServer)
async def test_a_comment_that_fails_is_handed_over_alone(team, service):
    card = await with_a_comment(team, "Mastodon")
    held = service.hold("after")
    await card.click("Approve")
    await held.reached.wait()
    service.is_expired = True
    held.release()
    reminder = await card.thread.card("Only its first comment is left", "Posted")
    assert (service.texts, reminder.copy) == ([POST], COMMENT)


async def test_a_post_a_reel_and_a_blurb_are_each_written_and_kept_apart(team):
    await team.teach("never say revolutionary")
    writes(team, f"{POST}\n=== First comment ===\n{COMMENT}", containing="one LinkedIn post")
    reel = f"Guess how long.\n\n=== Script ===\n{SCRIPT}"
    writes(team, reel.format(48), containing="one Instagram post")
    request = {
        "kind": "write",
        "groups": [
            {"networks": ["LinkedIn"], "count": 1, "extras": ["first comment"]},
            {"networks": ["Instagram"], "count": 1, "extras": ["script"]},
            {"networks": ["Newsletter"], "count": 1},
        ],
        "left_out": ["a press release"],
    }
    said = "A post, a reel, a blurb and a press release about our mug. It is cold for 24 hours."
    thread = await team.drafted(team.reads(said, request))
    (plan,) = thread.cards("LinkedIn with a first comment")
    assert all(w in plan.text for w in ("Instagram with a script", "Newsletter", "press release"))
    post, video, blurb = thread.posts()
    assert f"{POST}\n*First comment*\n{COMMENT}" in post.text
    assert "Newsletter" in blurb.text
    assert "Our mug" in blurb.text

    # Only what is said or shown is checked.
    assert video.marked == ["48 hours"]
    assert "It is in the script" in video.text
    assert not await video.fill("Edit", script0=SCRIPT.format(24))
    await team.quiet()
    assert thread.posts()[1].buttons[0] == "Approve"

    await post.click("Approve")
    approved = await post.shows("Approved by")
    assert not await approved.fill("Edit", comment0="A revolutionary blog.")
    edited = await post.shows("It is in the first comment")
    assert "Approved by" not in edited.text
    assert not await edited.fill("Versions")
    await team.quiet()
    await thread.posts()[0].click("Post now")
    assert (await thread.card("time to post on LinkedIn")).copy == POST + COMMENT

    for format in ("json", "csv"):
        await thread.say(f"export {format}")
        await team.quiet()
    as_json, as_csv = files_in(thread)
    by_network = {each["network"]: each for each in json.loads(as_json)}
    assert by_network["linkedin"]["first_comment"] == COMMENT
    assert by_network["instagram"]["script"] == SCRIPT.format(24)
    assert COMMENT in [row["first_comment"] for row in csv.DictReader(io.StringIO(as_csv))]
    corrected = as_csv.replace("Still cold.", "Yes, still cold.").encode()
    await thread.say("import this", files=[("calendar.csv", corrected)])
    assert "Yes, still cold." in (await thread.card("Post 2 on Instagram: ")).text


async def test_a_rewrite_changes_the_format_and_loses_no_piece_that_it_left_out(team):
    card = await team.written("one post on LinkedIn about our mug, with a first comment")
    writes(team, "Our mug.\nSlide 1: Tea\nSlide 2: More tea\nShot: A pot", times=1)
    assert not await card.fill("Rewrite", shape="slides")
    card = await card.shows("*Slide 2*\nMore tea")
    assert "*First comment*\nAsk us" in card.text
    assert "Writing a carousel" in team.requests("creator")[-1].messages[0]["content"]

    await card.fill("Picture", files=[picture("a.png", 8, 8), picture("b.png", 8, 8, "blue")])
    card = await card.shows("Alt text: More tea")
    assert [alt for _, alt in card.pictures] == ["Tea", "More tea"]

    plain = {"kind": "rewrite", "drop_extras": ["slides", "first comment"]}
    await team.reply_to(card.thread, "just a plain post", plain)
    assert "Slide" not in (text := card.thread.posts()[0].text)
    assert "First comment" not in text


async def test_a_piece_or_a_form_that_could_not_be_had_is_named_on_the_card(team):
    writes(team, "Our mug is here.")
    asked = {"kind": "write", "count": 1, "networks": ["LinkedIn"], "as_threads": True}
    card = await team.written(team.reads("a mug thread", asked | {"extras": ["first comment"]}))
    assert "This came back with no first comment" in card.text
    assert "LinkedIn has no threads" in card.text


async def test_an_article_is_edited_and_arrives_whole(team):
    letters = "abcdefghijklmnopqrstuvwxyz"
    body = "\n\n".join(
        f"## Part {a}\n\n" + " ".join(f"mug{a}{b}{c}" for b in letters for c in "xyz")
        for a in letters
    )
    body += "\n\n```\npour tea\n```\n\nThe end."
    writes(team, f"# On mugs\n\n{body}")
    thread = await team.mention("write an article about our mug")
    card = await thread.card(button="Approve")
    assert not await card.fill("Edit", title="Of mugs", **{f"copy{len(copy_parts(body))}": "P.S."})
    await team.quiet()
    await (await thread.card(button="Approve")).click("Approve")
    await thread.card("time to send out the article")
    await team.quiet()
    assert files_in(thread) == [f"# Of mugs\n\n{body}\n\nP.S.\n"]


async def test_an_email_has_a_subject_and_a_preview_and_a_long_thread_all_its_parts(team):
    writes(team, "Subject: Our mug\nIt is here.\n=== Preview text ===\nAnd it is blue.", times=1)
    email = await team.written("write an email about our mug")
    assert "Our mug\nIt is here.\n*Preview text*\nAnd it is blue." in email.text
    await email.click("Download")
    await team.quiet()
    assert files_in(email.thread)[0].startswith("Our mug\n\nIt is here.")

    parts = [f"On mug {a}{b}." for a in "abcdefghij" for b in "abcdefghij"]
    writes(team, "\n---\n".join(parts), times=1)
    card = await team.written("write one X thread about our mug")
    assert "100 parts" in card.text
    await card.click("Approve")
    await team.quiet()
    assert "".join(each.copy for each in card.thread.cards()[1:]) == "".join(parts)
    assert all(part in files_in(card.thread)[0] for part in parts)


async def test_one_picture_is_replaced_alone_and_a_failure_keeps_them_all(team):
    card = await team.written()
    red, blue, green = (picture(f"{c}.png", 8, 8, c) for c in ("red", "blue", "green"))
    await card.fill("Picture", files=[red, blue], alt="Red\nBlue")
    card = await card.shows("Alt text: Blue")
    before = card.pictures
    assert [alt for _, alt in before] == ["Red", "Blue"]

    for keep, file in (("remove", ("new.png", green[1][:40])), ("replace 1", ("a.png", b"Hello"))):
        told = len(team.slack.ephemerals(LEAD))
        assert not await card.fill("Picture", files=[file], keep=keep)
        refusal = await card.thread.until(lambda told=told: team.slack.ephemerals(LEAD)[told:])
        assert "keeps the pictures that it had" in str(refusal)
        await team.quiet()
        assert card.thread.posts()[0].pictures == before
    assert "Attach one picture" in str(await card.fill("Picture", keep="replace 1"))

    replace = {"kind": "attach", "replaces": [1], "alt_text": {"begins": "Green"}}
    await team.reply_to(card.thread, "use this for the first: Green", replace, files=[green])
    first, second = card.thread.posts()[0].pictures
    assert (first[1], second) == ("Green", before[1])
    assert first[0] != before[0][0]


async def test_versions_name_who_wrote_each(team):
    card = await team.written()
    assert not await card.fill("Edit", by=WRITER, copy0="Second words")
    assert not await (await card.shows("Second words")).fill("Rewrite", words="Warmer")
    await team.quiet()
    assert not await card.thread.posts()[0].fill("Versions", version="Version 2")
    await (await card.shows("restored by")).click("Versions")
    modal = await card.thread.until(lambda: team.slack.modal(LEAD))
    notes = [b["elements"][0]["text"] for b in modal["blocks"] if b["type"] == "context"]
    assert [note.split("  ·  ")[1] for note in notes] == [
        f"written by <@{WRITER}>",
        "written by Copydesk",
        f"written by <@{WRITER}>",
        "written by Copydesk",
    ]
    assert f"restored by <@{LEAD}>" in notes[0]
    assert f"asked for by <@{LEAD}>" in notes[1]


async def test_ideas_are_an_answer_whose_button_makes_posts_but_vouches_for_nothing(team):
    team.model.script(Reply("1. Say that it lasts 99 years."), 1, asked_of("strategist"))
    thread = await team.mention("ideas for our mug, which costs $12")
    answer = await thread.card("99 years", "Make posts from these")
    assert not thread.posts()
    writes(team, "Our mug costs $12, and lasts 99 years.")
    assert not await answer.fill("Make posts from these", words="one post on X from idea 1")
    card = await thread.card("*Post 1")
    assert team.requests("creator", "Say that it lasts 99 years")
    assert card.marked == ["99 years"]

    notes = await team.reply_to(thread, "critique post 1")
    assert notes.buttons == ["Write a better version"]
    assert team.requests("editor", "Our mug costs $12")
