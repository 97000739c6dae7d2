import asyncio
from urllib.parse import urlsplit

import pytest
from icalendar import Calendar
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate

from bot.cli.data import exported
from bot.settings import Settings
from bot.web.api import MAX_BODY_BYTES, ROUTES
from copydesk.errors import Refused
from sandbox.slack import CHANNEL, FORMER, GUEST, LEAD, OUTSIDER, WRITER, dm_channel
from tests.team import BRIEF, Thread

START = {"channel": CHANNEL, "text": BRIEF}
KEY = {"Idempotency-Key": "launch"}


@pytest.mark.parametrize("redis", ["sqlite", "plain"], indirect=True)
async def test_a_campaign_from_brief_to_posts_with_a_restart_in_its_stream(http):
    await http.start(copydesk_approvers=LEAD)
    team = http.team
    first, second = await asyncio.gather(
        *(http.api("/campaigns", START, headers=KEY) for _ in "12")
    )
    assert first == second
    assert first[0] == 202
    id = first[1]["campaign"]

    async def decide(version, choice, by=LEAD, **more):
        body = {"version": version, "choice": choice, **more}
        return await http.api(f"/campaigns/{id}/decision", body, by)

    async with http.events(id) as before:
        assert (await before.until("plan"))["card"] == first[1]["card"]
        await team.quiet()
        assert (await decide(1, "change", WRITER, text="Make it 2 posts"))[0] == 200
        await before.until("plan", lambda plan: plan["version"] == 2)
        _, campaign = await http.api(f"/campaigns/{id}")
        thread = Thread(team.slack, *campaign["thread"].split(":"))
        await (await thread.plan("2 posts")).refusal("Approve plan", by=GUEST)
        await team.quiet()
        await http.start(copydesk_approvers=LEAD)
        await before.until()
    assert "can decide" not in str(before.seen)
    assert len([c for c in thread.cards("asked, through the API") if BRIEF in c.text]) == 1

    for refused, why in [(decide(1, "approve"), "replaced"), (decide(2, "cancel", WRITER), "Only")]:
        status, error = await refused
        assert (status, why in error["message"]) == (409, True)
    async with http.events(thread.id, after=before.last_id) as after:
        assert (await decide(2, "approve"))[1]["approved_by"] == LEAD
        await after.until("progress", lambda run: run["state"] == "done")
        _, said = await http.api(f"/campaigns/{id}/messages", {"text": "help"})
        await after.until("message", lambda message: message["card"] == said["card"])
    assert {data["version"] for name, data in after.seen if name == "plan"} == {2}
    _, listed = await http.api(f"/campaigns/{id}/posts")
    await team.quiet()
    assert [post["text"] for post in listed["posts"]] == [card.copy for card in thread.posts()]
    assert len({data["id"] for name, data in after.seen if name == "post"}) == 2

    _, described = await http.api("/openapi.json")
    validate(described)
    assert sum(map(len, described["paths"].values())) == len(ROUTES)
    for name, data in [*after.seen, ("campaign", campaign), ("posts", listed), ("error", error)]:
        schema = {"$ref": f"#/components/schemas/{name.title()}", **described}
        Draft202012Validator(schema).validate(data)
    for path, operations in described["paths"].items():
        body = {} if "post" in operations else None
        route = path.removeprefix("/api/v1").format(id=id)
        assert (await http.api(route, body, headers={"Authorization": "Bearer é"}))[0] == 401


async def test_a_program_sees_questions_and_previews_and_decides_as_a_click_would(http):
    await http.start()
    team = http.team
    thread = (await team.approved(when="on X tomorrow at 10am")).thread
    elsewhere = (await team.draft()).thread
    mine = f"/campaigns/{thread.id}"

    async def say(text):
        card = (await http.api(f"{mine}/messages", {"text": text}))[1]["card"]
        await team.quiet()
        return card

    async def decide(card, choice, path=mine):
        return await http.api(f"{path}/previews/decision", {"card": card, "choice": choice})

    async def post():
        return (await http.api(f"{mine}/posts"))[1]["posts"][0]

    async with http.events(thread.id) as stream:
        await stream.until("post")
        unclear = {"kind": "unclear", "question": "Which day?", "choices": ["Monday", "Friday"]}
        asked = await say(team.reads("later", unclear))
        reply = await stream.until("message", lambda message: message["card"] == asked)
        assert (reply["text"], reply["choices"]) == ("Which day?", ["Monday", "Friday"])
        move, skip = await say("move post 1 by 30 minutes"), await say("skip post 1")
        assert (await stream.until("card", lambda card: card["card"] == skip))["shows"] == "preview"

    shown = {each["card"]: each for each in (await http.api(f"{mine}/previews"))[1]["previews"]}
    assert shown[move]["moves"][0]["after"] == "2027-03-27T10:30:00Z"
    assert (shown[skip]["heading"], shown[skip]["state"]) == ("Skip 1 post", "waiting")
    assert (await decide(skip, "apply", f"/campaigns/{elsewhere.id}"))[0] == 404
    assert (await decide(asked, "apply"))[0] == 404
    assert (await decide(move, "apply"))[1]["state"] == "applied"
    assert (await decide(move, "cancel"))[0] == 409
    moved = await post()
    assert (moved["at"], moved["state"]) == ("2027-03-27T10:30:00Z", "scheduled")
    late = await say("move post 1 by 10 minutes")
    assert (await decide(skip, "apply"))[1]["state"] == "applied"
    assert (await post())["state"] == "skipped"
    listed = (await http.api(f"{mine}/previews"))[1]["previews"]
    assert [each["card"] for each in listed if each["state"] == "outdated"] == [late]

    news = await say("the price is now $59")
    waiting = (await http.api(f"{mine}/previews"))[1]["previews"][-1]
    assert (waiting["card"], waiting["lines"]) == (news, ["Facts: the price is now $59"])
    assert (await decide(news, "apply"))[1]["state"] == "applied"
    assert (await decide(news, "cancel"))[0] == 409
    await thread.card("Applied by")


async def test_a_bad_request_is_told_its_cause_and_changes_nothing(http):
    await http.start()
    team, words = http.team, "Fish &amp; <chips> <!channel>"
    exact = {"channel": CHANNEL, "text": f"post this on X in 5 minutes, word for word: {words}"}
    started = await http.api("/campaigns", exact, headers=KEY)
    mine = f"/campaigns/{started[1]['campaign']}"
    direct = await team.slack.say(WRITER, dm_channel(WRITER), "one post on X about our bottle")
    private = f"/campaigns/{dm_channel(WRITER)}:{direct}"
    await team.quiet()
    assert (await http.api(f"{mine}/posts"))[1]["posts"][0]["text"] == words
    assert {whom for _, whom in team.slack.pings} <= {LEAD, WRITER}
    assert (await http.api(private, by=WRITER))[0] == 200
    said = team.slack.messages(CHANNEL)
    team.slack.remove_bot()
    assert await http.api("/campaigns", exact, headers=KEY) == started

    for status, cause, *request in [
        (400, "Copydesk-Member", mine, None, ""),
        (400, "Last-Event-ID", f"{mine}/events", None, LEAD, {"Last-Event-ID": "x"}),
        (403, "not a member", "/campaigns", START, OUTSIDER),
        (403, "not a member", mine, None, FORMER),
        (403, "Guests", f"{mine}/events", None, GUEST),
        (403, "full members", "/feed", None, GUEST),
        (404, "No campaign", private),
        (404, "openapi.json", "/nothing"),
        (409, "Invite", "/campaigns", START),
        (409, "no version 1", f"{mine}/decision", {"version": 1, "choice": "approve"}),
        (413, "bytes", "/campaigns", b" " * (MAX_BODY_BYTES + 1)),
        (422, "Idempotency-Key", "/campaigns", START, LEAD, KEY),
        (422, "Invalid JSON", "/campaigns", b"\xff{"),
        (422, "must not be empty", f"{mine}/messages", {"text": " \0"}),
        (422, "text: `change`", f"{mine}/decision", {"version": 1, "choice": "change"}),
    ]:
        got, error = await http.api(*request)
        assert (got, cause in error["message"]) == (status, True), error
    await team.quiet()
    assert team.slack.messages(CHANNEL) == said


async def test_the_feed_and_the_metrics_follow_the_calendar(http):
    await http.start(copydesk_approvers=LEAD)
    card = await http.team.approved("Offline mode has landed!")
    paths = [urlsplit((await http.api("/feed", by=by))[1]["url"]).path for by in (LEAD, WRITER)]
    feeds = [Calendar.from_ical((await http.get(path))[1]).events for path in paths]
    assert [[e["DESCRIPTION"] for e in feed] for feed in feeds] == [
        ["Offline mode has landed!"],
        [],
    ]
    assert (await http.get(paths[1].replace(WRITER, LEAD)))[0] == 404

    await http.team.written()
    await http.team.pass_time(minutes=6)
    assert await http.get("/readyz") == (200, "ok\n")
    _, metrics = await http.get("/metrics")
    for line in (
        'copydesk_posts{state="due"} 1.0',
        "copydesk_overdue_seconds 0.0",
        'copydesk_slack_call_seconds_count{method="chat.postMessage",outcome="ok"}',
        'copydesk_model_tokens_total{role="creator"}',
    ):
        assert line in metrics
    assert not any(text in metrics for text in (LEAD, card.thread.ts, "reminders_total 0.0"))

    await http.start(copydesk_api_token="another")
    assert (await http.get(paths[0]))[0] == 404


async def test_the_api_the_feed_and_the_export_go_by_brand(http):
    team = http.team
    team.slack.set_channel("C0ACME", "public_channel", [LEAD, WRITER])
    await http.start()
    card = await team.slack.command(LEAD, "C0ACME", "/copydesk brand Acme")
    await team.slack.click(LEAD, card, "Settings")
    await team.slack.submit(LEAD, {"approvers": LEAD})
    await team.approved("Anvils!")
    await team.approved("Rockets!", channel="C0ACME")
    thread = await team.mention(BRIEF, channel="C0ACME")
    await thread.plan()
    assert (await http.api(f"/campaigns/{thread.id}"))[1]["brand"] == "Acme"
    decision = {"choice": "approve", "version": 1}
    _, refusal = await http.api(f"/campaigns/{thread.id}/decision", decision, by=WRITER)
    assert "or an approver" in refusal["message"]

    async def feed(by, query=""):
        path = urlsplit((await http.api("/feed", by=by))[1]["url"]).path
        events = Calendar.from_ical((await http.get(path + query))[1]).events
        return sorted(event["DESCRIPTION"] for event in events)

    assert await feed(LEAD) == ["Anvils!", "Rockets!"]
    assert await feed(LEAD, "?brand=acme") == ["Rockets!"]
    assert await feed(WRITER) == ["Anvils!"]

    await team.stop()
    settings = Settings(_env_file=None, copydesk_data_dir=team.folder)
    with pytest.raises(Refused, match="Workspace, Acme, or all"):
        await exported(settings, "csv", None, False)
    file = await exported(settings, "csv", None, False, "Acme")
    assert (b"Rockets!" in file, b"Anvils!" in file) == (True, False)
