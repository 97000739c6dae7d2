"""Calendars as teams and their tools lay them out."""

import pytest

from copydesk.calendar.layout import Layout
from copydesk.errors import Refused
from scheduler.files.parsing import MissingColumn, looks_like_calendar, open_calendar
from scheduler.files.parsing.columns import contradiction
from tests.units.scheduler.test_importing import bad, read

AT = "2027-05-04 10:00"


def posts(text, **options):
    sheet = read(text, zone="UTC", **options)
    assert not sheet.bad
    return [(row.network, row.at and f"{row.at:%Y-%m-%d %H:%M}", row.text) for row in sheet.rows]


@pytest.mark.parametrize(
    "text",
    [
        f"Date - in any format,Text,Link(s) - with commas,Media URL(s)\n{AT},New tea,,https://a.test/1",
        f"postAtSpecificTime (YYYY-MM-DD HH:mm:ss),content,imageUrls\n{AT},New tea,https://a.test/1",
        f"All Social,,Facebook,Instagram\npostAtSpecificTime,content,type,type\n{AT},New tea,post,",
        f"{AT},New tea,",
        f"May\n\nNew tea,{AT},https://a.test/tea.png",
        "Text,Date,Time,Draft,Twitter/X,Threads,Instagram Post Type,First Comment Text\n"
        "New tea,2027-05-04,10:00:00,false,true,false,REEL,Hello",
        f"When,Post,LinkedIn,X\n{AT},New tea,,✅",
        f"When,Post,Post to LinkedIn?,Post to Twitter?\n{AT},New tea,No,Yes",
        f"Day,Date,Platform,Content,Full Caption,Alt text\n2,{AT},X,Carousel,New tea,Cup",
        f"Date created,Go-live date,Social channel(s),Copy (max 280)\n2027-01-01,{AT},X,New tea",
        f"Post #,Post,Wann,Wo,Caption idea,Post link\n1,Reel,{AT},X,New tea,https://x.test/1",
        f"Client,Acme,Start,2027-05-01\nDate,Account,Message\n{AT},Twitter,New tea",
        f"📅 Date,📱 Platform,✍️ Caption\n{AT},X,New tea",
        f"| Date | Platform | Copy |\n|:--|---|--:|\n| {AT} | X | New tea |",
        f"Date,Twitter copy,Instagram caption\n{AT},New tea,N/A",
    ],
)
def test_one_post_in_many_layouts(text):
    assert posts(text, network="x") == [("x", AT, "New tea")]
    assert looks_like_calendar(text.encode(), "plan.csv")


def test_each_network_can_have_its_own_words():
    text = (
        "Date,Platform,Caption,linkedin_caption,IG caption\n"
        f"{AT},,,For work,For fun\n{AT},X + LinkedIn,For all,For work too,\n"
    )
    assert [(network, words) for network, _, words in posts(text)] == [
        ("linkedin", "For work"), ("instagram", "For fun"),
        ("x", "For all"), ("linkedin", "For work too"),
    ]  # fmt: skip


def test_a_row_ticked_only_for_an_unknown_network_is_named():
    sheet = read("Text,X,Pinterest\nOne,true,true\nTwo,false,true\nThree,maybe,\nFour,yes,")
    assert ([row.text for row in sheet.rows], list(bad(sheet))) == (["One", "Four"], [3, 4])


@pytest.mark.parametrize("first", ["2027-05-04", "Tuesday", "TBD"])
@pytest.mark.parametrize(
    "header", ["Wann,Wo,Art,Stil,Wortlaut\n", "Date,Platform,Kind,Style,Words\n"]
)
def test_a_data_row_is_never_the_header(header, first):
    rows = f"{first},Instagram,Post,Social,Our tea\n2027-05-05,LinkedIn,Carousel,Social,Our cups\n"
    table = open_calendar((header + rows).encode(), "plan.csv")
    assert table.layout.header_row == 1
    assert (
        contradiction(table.but(layout=table.layout.but(header_row=2))) == "row 2 is not a header"
    )
    with pytest.raises(MissingColumn, match="no column holds"):
        read(header + rows)


def test_weekdays_alone_give_posts_with_no_date():
    assert posts("Day,Time,Platform,Copy\nMon,9am,X,New tea") == [("x", None, "New tea")]
    assert posts("Date,Time,Platform,Copy\nTBD,-,X,New tea") == [("x", None, "New tea")]


def test_a_row_can_name_its_accounts():
    sheet = read(
        'Platform,Account,Copy\n"LinkedIn (Ana), LinkedIn - Acme, X",Shop,Hi\nX (Twitter),,Hi'
    )
    assert [(row.network, row.account) for row in sheet.rows] == [
        ("linkedin", "Ana"), ("linkedin", "Acme"), ("x", "Shop"), ("x", ""),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("cells", "text"),
    [
        ("Tea,#a #b,https://a.test/t", "Tea\n\nhttps://a.test/t\n\n#a #b"),
        ("Tea #A at https://a.test/t.,#a #b,https://a.test/t", "Tea #A at https://a.test/t.\n\n#b"),
        ('Tea,"a, b",a.test/t', "Tea\n\na.test/t\n\n#a #b"),
        ("Tea,#春茶# #新品#,", "Tea\n\n#春茶# #新品#"),
        ("Tea,Brand set,Link in bio", "Tea"),
        ("Tea,-,N/A", "Tea"),
    ],
)
def test_links_and_hashtags_join_the_text_once(cells, text):
    assert posts(f"Caption,Hashtags,Link\n{cells}", network="x") == [("x", None, text)]


def test_rows_that_are_not_to_go_out_are_left_out_and_named():
    sheet = read(
        "Platform,Copy,Status,Notes,Do not post\n"
        "X,A,Do not post,,\nX,B,⏸ On hold,,\nX,C,,DON'T POST - legal,\nX,D,,,TRUE\n"
        "X,E,Ready,Don't post before 9,FALSE\nX,Don't post every day,,,\n"
    )
    assert [row.text for row in sheet.rows] == ["E", "Don't post every day"]
    assert sheet.notes[-2:] == (
        "Rows 2, 4 and 5: left out, being marked as cancelled or not to be posted.",
        "Row 3: left out, being on hold.",
    )


def test_two_unicode_spellings_are_one_post():
    assert posts("Network,Text\nx,Th\u00e9\nx,The\u0301") == [("x", None, "Th\u00e9")]


def test_columns_can_be_named_and_are_checked_against_their_cells():
    table = open_calendar(f"When,Copy,Words\n{AT},Old,New".encode(), "plan.csv")
    assert table.with_columns({"words": "Text"}).layout.roles == ("date", "unused", "text")
    assert table.with_columns({"C": "text:x"}).layout.roles == ("date", "text", "text:x")
    for chosen, cause in (({"Nope": "text"}, "no column “Nope”"), ({"A": "mood"}, "“mood” is not")):
        with pytest.raises(Refused, match=cause):
            table.with_columns(chosen)
    for roles, cause in [
        (["text", "date", "unused"], "column A"),
        (["date", "network", "text"], "column B"),
        (["date", "text", "text"], "B and C both"),
    ]:
        assert cause in contradiction(table.but(layout=Layout(header_row=1, roles=roles)))


def test_every_sample_is_read_whole(samples):
    files = (samples / "calendars").iterdir()
    found = {file.stem: posts(file.read_bytes(), network="bluesky") for file in files}
    assert {name: [network for network, *_ in rows] for name, rows in found.items()} == {
        "caption-idea": ["instagram"], "full-caption": ["x", "instagram"],
        "hashtags-and-link": ["x"], "highlevel": ["bluesky"], "hootsuite": ["bluesky"] * 2,
        "metricool": ["facebook", "x", "linkedin"], "nfd-twins": ["x"],
        "per-network-captions": ["linkedin", "instagram"], "publer": ["bluesky"] * 2,
    }  # fmt: skip
    assert all(at and " " in text for rows in found.values() for _, at, text in rows)


@pytest.mark.parametrize(
    "text",
    [
        "46511.4166667,New tea",
        f"# Exported: 2027-02-18\n# Source: our planner\n{AT},New tea",
        f'"Date\nin any usual format",Text\n{AT},New tea',
    ],
)
def test_dates_are_found_as_serials_below_remarks_and_under_an_explained_name(text):
    assert posts(text, network="x") == [("x", AT, "New tea")]
