import io
import re
import sys
import zipfile
from contextlib import suppress
from datetime import date, datetime, time

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from copydesk.errors import Refused
from scheduler.files.parsing import (
    AmbiguousDates,
    looks_like_calendar,
    open_calendar,
    read_calendar,
)

HEADER = ["Date", "Time", "Network", "Text"]


def read(data, **options):
    usual = {"zone": "Europe/Berlin", "date_order": None, "today": date(2026, 12, 25)}
    data = data.encode() if isinstance(data, str) else data
    return read_calendar(open_calendar(data, "plan.csv"), **usual | options)


def dated(*cells, **options):
    rows = "".join(f"{cell}\tx\tPost {n}\n" for n, cell in enumerate(cells))
    return read(f"Date\tNetwork\tText\n{rows}", **options)


def utc(sheet):
    return [row.at and f"{row.at:%Y-%m-%d %H:%M}" for row in sheet.rows]


def bad(sheet):
    return {row.number: row.reason for row in sheet.bad}


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def saved(book, change=lambda xml: xml):
    plain, changed = io.BytesIO(), io.BytesIO()
    book.save(plain)
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if "/sheet" in name else old.read(name))
    return changed.getvalue()


def with_a_stray_cell(where):
    book = workbook(HEADER)
    book.active[where] = "x"
    return saved(book)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("is_declared", [False, True])
def test_a_csv_reads_the_same_however_it_was_saved(encoding, separator, is_declared):
    text = f"sep={separator}\r\n" * is_declared + (
        "Our plan~~\r\n\r\n~~\r\nPUBLISH DATE~ platform ~Post copy\r\n"
        '2027-03-14 10:00~Twitter~"Café, ""new""\r\nline"\r\n\r\n2027-03-15~LinkedIn~\'=Tis\r\n'
    )
    sheet = read(text.replace("~", separator).encode(encoding))
    assert [(row.number, row.network, row.text) for row in sheet.rows] == [
        (5, "x", 'Café, "new"\nline'),
        (7, "linkedin", "'=Tis"),
    ]
    assert utc(sheet) == ["2027-03-14 09:00", "2027-03-15 08:00"]
    *about_the_file, last = sheet.notes
    assert last == "Row 7: no time is given, so it is 09:00."
    assert ["had to guess" in note for note in about_the_file] == [True] * (encoding == "cp1252")


def test_a_chinese_calendar_in_gbk():
    text = (
        "发布日期,时间,平台,标题,文案\n2027年3月14日 周日,下午3点半,小红书、微博,春天,新品上市了\n"
    )
    sheet = read(text.encode("gbk"), zone="Asia/Shanghai")
    assert [(r.network, r.title) for r in sheet.rows] == [("xiaohongshu", "春天"), ("weibo", "")]
    assert utc(sheet) == ["2027-03-14 07:30"] * 2


@pytest.mark.parametrize(
    "cell",
    [
        "2027-03-14T15:30:00", "2027/3/14 3:30 PM", "14.03.2027 15.30", "3/14/27 3.30p.m.",
        "Sunday, March 14th, 2027 at 3:30pm", "Sun 14-Mar-27 15h30", "14 March 15:30",
        "3月14日 15：30", "46460.645833333", "46460,645833333", "2027-03-14T14:30:00.000Z",
        "2027-03-14T09:30-05:00", "2027-03-14 20:00 +0530", "14 Mar 2027 10:30 am ET",
        "3:30 pm, 14 March 2027", "20270314 22:30 GMT+8", "Sun, 14 Mar 2027 14:30:00 GMT",
    ],
)  # fmt: skip
def test_spellings_of_one_instant(cell):
    assert utc(dated(cell)) == ["2027-03-14 14:30"]


@pytest.mark.parametrize(
    ("cell", "at"),
    [("12 am", "00:00"), ("12pm", "12:00"), ("noon", "12:00"), ("9", "09:00"), ("0930", "09:30"),
     ("9.30", "09:30"), ("0.75", "18:00"), ("中午12点", "12:00"), ("00:00", "00:00")],
)  # fmt: skip
def test_a_time_in_its_own_column(cell, at):
    assert utc(read(f"Date,Time (UTC),Network,Text\n2027-03-14,{cell},x,Hi")) == [
        f"2027-03-14 {at}"
    ]


@pytest.mark.parametrize(
    "cell",
    ["soon", "2027-02-30", "Mon 14 March 2027", "March 2027", "14 March 25:00", "9:00", "Monday",
     "14 March 9:00-10:00", "14 March 13:00 am", "14 March 9:00 CST", "0001-01-01", "31/31/2027"],
)  # fmt: skip
def test_what_cannot_be_understood_is_a_bad_row(cell):
    sheet = dated("2027-03-14", cell)
    assert (len(sheet.rows), list(bad(sheet))) == (1, [3])


def test_day_and_month_are_never_guessed():
    with pytest.raises(AmbiguousDates, match="“03/04/2027” in row 4"):
        dated("2027-03-14", "05/05/2027", "03/04/2027")
    assert utc(dated("03/04/2027", date_order="mdy")) == ["2027-03-04 08:00"]
    assert utc(dated("03/04/2027", "13/04/2027"))[0] == "2027-04-03 07:00"
    assert utc(dated("Thu 03/04/2027")) == ["2027-03-04 08:00"]
    assert utc(read("Date (DD/MM/YYYY),Channel,Copy\n3/4/2027,x,Hi")) == ["2027-04-03 07:00"]


def test_dates_that_contradict_are_bad_rows():
    cells = ("13/04/2027", "04/14/2027", "03/04/2027", "2027-05-01")
    assert list(bad(dated(*cells))) == [2, 3, 4]
    assert list(bad(dated(*cells, date_order="dmy"))) == [3]


def test_a_missing_year_and_a_clock_change_are_noted():
    sheet = dated("20 Dec 9am", "5 Jan 9am", "2027-03-28 02:30", "2027-10-31 02:30", "")
    assert utc(sheet) == [
        "2026-12-20 08:00", "2027-01-05 08:00", "2027-03-28 01:30", "2027-10-31 00:30", None,
    ]  # fmt: skip
    assert [note.split(":")[0] for note in sheet.notes] == [
        "Row 2",
        "Row 3",
        "Rows 4 and 5",
        "Row 6",
    ]


def test_a_zone_column():
    rows = [f"2027-07-01 9:00,{zone},x,Hi" for zone in ("asia/tokyo", "EST", "UTC+5:30", "", "Oz")]
    sheet = read("\n".join(["When,Time zone,Network,Text", *rows]))
    assert [at[11:] for at in utc(sheet)] == ["00:00", "13:00", "03:30", "07:00"]
    assert [row.zone for row in sheet.rows[:2]] == ["Asia/Tokyo", "America/New_York"]
    assert list(bad(sheet)) == [6]


def test_a_bad_row_costs_only_itself():
    sheet = read(
        'Network,Text\nx,"Never closed\nx,"Fine, really"\nx,One, two\nPinterest,Hi\nx & Orkut,Hi\n'
        ',Hi\nx,#NAME?\nX (Twitter) / Instagram Reels,"Wow" they said\n'
    )
    assert list(bad(sheet)) == [2, 4, 5, 7, 8]
    assert [row.text for row in sheet.rows] == ["Fine, really", "Hi", *['"Wow" they said'] * 2]
    assert "Row 6: “Orkut” is left out, as it is no network I know." in sheet.notes


def test_what_is_left_out_is_noted():
    header = "Post #,Date,Channel,Caption,Status,Image\n"
    row = "1,2027-03-14 9:00,x,Hi,Not posted,a.png\n"
    sheet = read(f"{header}{row}{row},Week 2\n{header}2,2027-03-15,x,Old,Published ✅\n")
    assert ([row.state for row in sheet.rows], sheet.bad) == ([None], ())
    assert sheet.notes == (
        "Ignored columns: “Post #” and “Image”.",
        "Row 3: left out, as a repeat of an earlier row.",
        "Row 4: left out, with no post.",
        "Row 6: left out, being marked as posted.",
    )


def test_a_header_alone_says_so():
    assert read("Network,Text").notes == ("There are no rows below the header.",)


def test_the_publishing_date_wins_over_a_deadline():
    text = "Due date,Publish date,Network,Text\n2027-10-01,9:00 Oct 14 2027,x,Hi"
    assert utc(read(text)) == ["2027-10-14 07:00"]


def test_buffers_file_needs_a_network():
    text = "Text,Image URL,Tags,Posting Time\nHi,,,2027-03-14 10:00\n"
    with pytest.raises(Refused, match="no network column"):
        read(text)
    (row,) = read(text, network="Twitter").rows
    assert row.key == read("Copy;Channel;Date\n Hi ;X;14.3.2027 10am").rows[0].key


@pytest.mark.parametrize("is_1904", [False, True])
def test_a_workbook_as_people_make_them(is_1904):
    book = workbook(
        ["Spring plan"], [], HEADER,
        [date(2027, 3, 14), time(15, 30), "x", "One_x000D_\ntwo"],
        [None, "9am", "fb", "Merged"],
        [datetime.fromisoformat("2027-03-15 09:59:59.999"), None, "x", "Computed"],
        [date(2027, 3, 16), None, "x", 2027],
        ["=A7+1", None, "x", "Cached"],
        ["#REF!", None, "x", "Broken"],
    )  # fmt: skip
    book.active.merge_cells("A4:A5")
    book.active["A8"].number_format = "d mmm"
    book.create_sheet("Hidden").sheet_state = "hidden"
    book.create_sheet("Read me", 0).append(["Description"])
    if is_1904:
        book.epoch = CALENDAR_MAC_1904

    def with_a_cached_value_and_wrong_size(xml):
        cached = b"A7+1</f><v>%d</v>" % (46463 - 1462 * is_1904)
        xml = re.sub(rb"A7\+1</f><v(?: ?/>|></v>)", cached, xml)
        return re.sub(rb'dimension ref="[^"]*"', b'dimension ref="A1"', xml)

    sheet = read(saved(book, with_a_cached_value_and_wrong_size), zone="UTC")
    assert [at[8:] for at in utc(sheet)] == [
        "14 15:30",
        "14 09:00",
        "15 10:00",
        "16 09:00",
        "17 09:00",
    ]
    assert [row.text for row in sheet.rows[::3]] == ["One\ntwo", "2027"]
    assert "formula with no value" in bad(sheet)[9]
    assert sheet.notes[0] == "Only the sheet “Sheet” is read, not “Read me”."


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: b"", "is empty"),
        (lambda: b"x" * 10_000_001, "larger than 10 MB"),
        (lambda: "Network,Text\n" + "x,Hi\n" * 10_001, "more than 10,000 rows"),
        (lambda: "Network,Text\n" + "," * 2_000_000 + "x", "cells"),
        (lambda: b"\xd0\xcf\x11\xe0 old", "damaged, or is not a workbook"),
        (lambda: bytes(range(256)) * 4, "as UTF-8"),
        (lambda: saved(workbook(HEADER))[:-40], "is damaged"),
        (lambda: saved(workbook(HEADER), lambda xml: xml + b" " * 61_000_000), "unpacks to"),
        (lambda: with_a_stray_cell("XFD1048576"), "cells"),
        pytest.param(
            lambda: with_a_stray_cell("CA1048576"),
            "cells",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on memory"),
        ),
    ],
)
def test_a_refusal_names_its_cause(build, cause):
    with pytest.raises(Refused, match=f"^plan.csv .*{cause}"):
        read(build())


def test_the_most_rows_allowed_and_any_number_of_empty_ones():
    rows = "".join(f"2027-03-14,9am,x,Post {n}\n" for n in range(10_000))
    assert len(read(f"{','.join(HEADER)}\n{rows}" + ",,,\n" * 1_000_000).rows) == 10_000


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Date,Platform,Content\n1 May,LinkedIn,Hi", True),
        ("Text,Image URL,Tags,Posting Time\nHi,,,", True),
        ("Channel;Caption\nIG;Hi", True),
        ("Product,Release date,Description\nMug,2027-03-14,Blue", False),
        ("Date,Platform,Description\n2027-03-14,iOS,Offline mode", False),
        ("Platform,Description\nLinkedIn,Our main channel", False),
        ("Fact,Value\nPrice,$5", False),
    ],
)
def test_facts_are_not_taken_for_a_calendar(text, expected):
    assert looks_like_calendar(text.encode(), "file.csv") is expected


PIECES = st.sampled_from(
    [*',,,\n\r"-/.: T+年月日点', "x", "12", "3", "0", "2027", "99999", "pm", "May", "Sun", "UTC"]
)
BOOK = saved(workbook(HEADER, [date(2027, 3, 14), time(9), "x", "Hi"]))


@given(
    st.binary()
    | st.lists(PIECES | st.text(max_size=2), max_size=30).map(
        lambda pieces: f"Network,Text,Date,Time,Zone\nx,Hi,{''.join(pieces)}".encode()
    )
    | st.builds(
        lambda n, b: BOOK[:n] + b + BOOK[n + len(b) :], st.integers(0, len(BOOK)), st.binary()
    )
)
def test_the_reader_raises_only_refusals(data):
    looks_like_calendar(data, "plan.csv")
    with suppress(Refused):
        read(data)
