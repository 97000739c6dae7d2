"""Calendars dropped in Slack, and asked for there."""

import json
from datetime import timedelta

import pytest
from icalendar import Calendar

from copydesk.accounts.records import Account
from copydesk.brands.brand import WORKSPACE
from copydesk.posts.post import Post
from sandbox.model.faults import Reply
from sandbox.slack import CHANNEL, LEAD
from tests.processes import finished
from tests.team import START, Thread, asked_of, texts_in

pytestmark = pytest.mark.slow

SHEET = """Spring calendar;;;
Date;Time;Platform;Caption
05/04/2027;9am;Twitter;<!channel> First
06/04/2027;2:30 pm;LinkedIn;Second
07/04/2027;9am;Myspace;Third
""".encode("utf-16")


def files_in(thread):
    messages = thread.slack.thread(thread.channel, thread.ts)
    return [f for message in messages if message.get("bot_id") for f in message.get("files", [])]


async def test_a_dropped_calendar_asks_about_its_dates_previews_and_imports_once(team):
    thread = await team.mention("", files=[("spring.csv", SHEET)])
    await (await thread.card("ambiguous")).click("Day first")
    preview = await thread.card(button="Import 2 drafts")
    assert "Row 5" in preview.text
    assert not thread.posts()
    await preview.click("Import 2 drafts")
    await (await thread.card("*Calendar*")).click("Approve all")
    await team.quiet()
    assert "Tue 6 Apr 2027, 14:30 (Europe/London)" in thread.posts()[1].text
    assert "already imported" in await preview.refusal("Import 2 drafts")

    again = await team.mention("import this, day first", files=[("copy.csv", SHEET)])
    assert (await again.card("2 already here")).buttons == []
    team.clock.now = START.replace(month=4, day=5, hour=8)
    await team.quiet()
    assert thread.reminders()[0].copy == "<!channel> First"
    assert not [ping for ping in team.slack.pings if "channel" in ping]


async def test_a_thousand_posts_fit_slack_and_get_their_cards_in_time(team, tmp_path):
    times = (START + timedelta(days=3, hours=hour) for hour in range(1000))
    rows = "".join(f"{at.isoformat()},x,{'长' * 130}{n}\n" for n, at in enumerate(times))
    (tmp_path / "big.csv").write_text(f"Date,Network,Text\n{rows}", "utf-8")
    assert (await finished("import", "big.csv", cwd=tmp_path))[0] == 0
    told = await team.slack.command(LEAD, CHANNEL, "/copydesk")
    assert "1,000 drafts came from the command line" in "".join(texts_in(told))

    thread = await team.mention("review the import")
    await (await thread.card("980 have no card")).click("Show 20 more")
    await team.quiet()
    assert len(thread.posts()) == 40
    await team.slack.open_home(LEAD)
    assert "browse:waiting:next" in str(await thread.until(lambda: team.slack.home(LEAD)))
    await team.pass_time(days=2, hours=41)
    assert len(thread.posts()) == 60
    assert len(thread.cards("so it was missed")) == 1


async def test_an_export_arrives_once_as_a_file_in_the_thread(team):
    card = await team.approved(when="on X tomorrow at 9am")
    team.slack.fail("files.completeUploadExternal", "drop_response")
    await card.thread.say("export ics")
    await team.quiet()
    (file,) = files_in(card.thread)
    (event,) = Calendar.from_ical(team.slack.file_content(file["id"])).events
    assert event.start == START + timedelta(hours=21)

    elsewhere = await team.mention("export the calendar")
    await team.quiet()
    exported = team.slack.file_content(files_in(elsewhere)[0]["id"])
    await (await team.mention("", files=[("ours.csv", exported)])).card("1 already here")


async def test_rows_with_no_date_are_not_released_at_once_and_hide_no_dated_row(team):
    rows = "".join(f",x,Idea {n}\n" for n in range(45)) + "2027-03-26 12:20,x,Soon\n"
    thread = await team.mention("", files=[("ideas.csv", f"Date,Network,Text\n{rows}".encode())])
    await (await thread.card(button="Import 46 drafts")).click("Import 46 drafts")
    assert (await thread.card("*Calendar*")).buttons == []
    await team.pass_time(minutes=20)
    assert len(thread.posts()) == 21
    assert "Post now" in thread.posts()[-1].buttons


async def test_a_thread_of_imported_posts_gets_a_wrap_up(team):
    thread = await team.mention("import this, day first", files=[("spring.csv", SHEET)])
    await (await thread.card(button="Import 2 drafts")).click("Import 2 drafts")
    await thread.card("*Calendar*")
    await team.quiet()
    for card in thread.posts():
        assert not thread.cards("*Wrap-up*")
        await card.click("Skip")
        await team.quiet()
    await thread.card("*Wrap-up*  ·  0 of 2 posted, 2 skipped")


async def test_the_model_proposes_columns_that_code_checks_and_a_person_can_change(team):
    sheet = (
        "Wann,Idee,Wortlaut,Adresse\n"
        "2027-04-05 09:00,Tee im Frühling,Der neue Tee ist da.,https://a.test/tee\n"
    )

    def proposal(**holds):
        columns = [{"letter": letter, "holds": role} for letter, role in holds.items()]
        return {"header_row": 1, "columns": columns}

    for reply in (proposal(A="text", B="date"), proposal(A="date", B="text", D="link")):
        team.model.script(Reply(json.dumps(reply)), when=asked_of("spreadsheet reader"))
    thread = await team.mention("import this", files=[("plan.csv", sheet.encode())])
    card = await thread.card("no network column")
    assert "Idee → Text" in card.text
    assert len(team.requests("spreadsheet reader", "column A do not look like")) == 1
    assert not await card.fill("Choose the network", network="x", second="linkedin")

    stale = await thread.card(button="Import 2 drafts")
    assert "both hold" in str(await stale.fill("Change columns", C="text"))
    assert not await team.slack.submit(LEAD, {"B": "unused", "C": "text"})
    card = await card.shows("Wortlaut → Text")
    assert "did nothing" in await stale.refusal("Import 2 drafts")
    await card.click("Import 2 drafts")
    await team.quiet()
    assert [card.copy for card in thread.posts()] == [
        "Der neue Tee ist da.\n\nhttps://a.test/tee"
    ] * 2


async def test_a_corrected_sheet_updates_its_posts_after_a_preview(team):
    first = (
        "Date,Network,Text,Status\n2027-04-05 09:00,X,Our tea is back in teh shop,\n"
        "2027-04-06 09:00,X,Come and see the kiln,\n2027-04-07 09:00,X,Meet our potter,\n"
    )
    thread = await team.mention("", files=[("april.csv", first.encode())])
    await (await thread.card(button="Import 3 drafts")).click("Import 3 drafts")
    await (await thread.card("*Calendar*")).click("Approve all")
    await team.quiet()
    assert not team.requests("spreadsheet reader")

    second = (
        first.replace("teh", "the")
        .replace("06 09", "08 09")
        .replace("potter,", "potter,Do not post")
    )
    again = await team.mention("", files=[("final.csv", second.encode())])
    preview = await again.card(button="Update 3 posts")
    assert "“…back in teh shop” → “…back in the shop”. It needs approval again." in preview.text
    assert "teh" in thread.posts()[0].copy
    await preview.click("Update 3 posts")
    await preview.shows("3 posts updated")
    await team.quiet()
    assert not again.posts()
    await thread.posts()[0].click("Approve")
    await team.quiet()
    for day in (5, 6, 7, 8):
        team.clock.now = START.replace(month=4, day=day, hour=8)
        await team.quiet()
        assert len(thread.reminders()) == 1 + (day == 8)
    assert [each.copy for each in thread.reminders()] == [
        "Our tea is back in the shop",
        "Come and see the kiln",
    ]


async def test_a_pasted_table_is_a_calendar_and_a_passed_row_can_be_moved_and_approved(team):
    rows = [["Date", "Network", "Text"], ["2027-03-01 09:00", "X", "Tea | cups\nand more"]]
    ts = await team.slack.say(LEAD, CHANNEL, "@Copydesk import this", table=rows)
    thread = Thread(team.slack, CHANNEL, ts)
    await (await thread.card(button="Import 1 draft")).click("Import 1 draft")
    assert not await (await thread.card(button="Move")).fill("Move", day="2027-04-05", time="09:00")
    await (await thread.card(button="Approve")).click("Approve")
    await team.quiet()
    assert not thread.cards("*Wrap-up*")
    team.clock.now = START.replace(month=4, day=5, hour=8)
    await team.quiet()
    assert thread.reminders()[0].copy == "Tea | cups\nand more"

    typed = await team.mention(
        "import this:\n| Date | Channel | Copy |\n|-|-|-|\n| 9 May | X | Hi |"
    )
    assert "Sun 9 May 2027" in (await typed.card(button="Import 1 draft")).text


async def test_rows_go_to_the_account_that_they_name_or_else_the_usual_one(team):
    async def add_accounts(tx):
        for rank, name in enumerate(["Acme", "Ana"]):
            tx.put(Account(id=name, brand=WORKSPACE, network="x", name=name, rank=rank))

    await team.store.run(add_accounts)
    sheet = (
        "Date,Network,Account,Text\n2027-04-05,X,,Our tea is back in teh shop\n"
        "2027-04-05,X,ana,Our tea is back in teh shop\n2027-04-06,X (Bob),,Hello\n"
    )
    thread = await team.mention("", files=[("april.csv", sheet.encode())])
    preview = await thread.card("the account Bob, which I do not know")
    await preview.click("Import 3 drafts")
    await (await thread.card("*Calendar*")).click("Approve all")
    await team.quiet()
    posts = sorted(await team.store.scan(Post, "all"), key=lambda post: post.number)
    assert [(post.account.name, post.state) for post in posts] == [
        ("Acme", "scheduled"), ("Ana", "scheduled"), ("Acme", "draft"),
    ]  # fmt: skip

    mended = sheet.replace("ana,Our tea is back in teh", "ana,Our tea is back in the")
    again = await team.mention("", files=[("april.csv", mended.encode())])
    assert "Post 2 on X (Ana)" in (await again.card(button="Update 1 post")).text
    await thread.say("export csv")
    await team.quiet()
    exported = team.slack.file_content(files_in(thread)[0]["id"])
    assert b'"Ana"' in exported
    await (await team.mention("", files=[("ours.csv", exported)])).card("3 already here")
