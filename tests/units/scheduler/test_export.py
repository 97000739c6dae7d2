import csv
import io
import json
import unicodedata
from datetime import UTC, datetime, timedelta
from typing import get_args

import icalendar
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from copydesk.errors import Refused
from copydesk.networks import NETWORKS
from copydesk.posts.post import Post, State
from scheduler.files.export import export, export_notes
from scheduler.files.parsing import looks_like_calendar, open_calendar, post_key, read_calendar

NOW = datetime(2026, 12, 25, 12, tzinfo=UTC)
SOON = datetime(2027, 1, 5, 8, tzinfo=UTC)
POST = Post(
    id="p:1", thread="t", number=1, owner="U1", card="c", network="x", zone="Europe/Berlin",
    text="Hello", at=SOON, state="scheduled",
)  # fmt: skip
AWKWARD = st.sampled_from([*"'=+-@＝＠ \t\r\n\0\",;\ufeff\u3000", "#N/A", "sep=;"])
WORDS = st.lists(AWKWARD | st.text(max_size=4), max_size=6).map("".join)
POSTS = st.lists(
    st.builds(
        POST.but,
        id=WORDS.filter(bool),
        text=WORDS,
        title=WORDS,
        is_thread=st.booleans(),
        network=st.sampled_from(list(NETWORKS)),
        state=st.sampled_from(get_args(State)),
        zone=st.sampled_from(["UTC", "EST", "Etc/GMT+5", "Asia/Kathmandu", "America/St_Johns"]),
        at=st.none() | st.integers(0, 10**9).map(lambda seconds: NOW + timedelta(seconds=seconds)),
    ),
    max_size=4,
    unique_by=lambda post: post.id,
)


def table(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def read(data, **options):
    return read_calendar(
        open_calendar(data, "a.csv"), zone=POST.zone, date_order=None, today=NOW.date(), **options
    )


@given(POSTS)
@example([POST.but(id=str(h), at=datetime(2027, 10, 31, h, 30, 7, tzinfo=UTC)) for h in (0, 1)])
@example([POST.but(text="'=1", title="'Tis"), POST.but(id="twin", text="'=1", title="'Tis")])
def test_our_csv_imports_back_unchanged(posts):
    fields = {"id", "network", "text", "title", "is_thread", "at", "zone", "state"}
    sheet = read(export(posts, "csv", NOW))
    assert [row.model_dump(include=fields) for row in sheet.rows] == [
        post.model_dump(include=fields) for post in posts
    ]
    assert [r.key for r in sheet.rows] == [
        post_key(p.network, p.title, p.text, p.at) for p in posts
    ]


@given(POSTS)
def test_no_cell_can_run_as_a_formula(posts):
    approved = [POST, *(POST.but(text=post.text, title=post.title) for post in posts)]
    for row in table(export(posts, "csv", NOW)) + table(export(approved, "buffer", NOW)):
        for cell in row:
            assert not cell.startswith(("\t", "\r"))
            assert not unicodedata.normalize("NFKC", cell).lstrip().startswith(tuple("=+-@"))


def test_our_csv_has_a_bom_and_is_known_for_a_calendar():
    data = export([POST], "csv", NOW)
    assert data.startswith(b"\xef\xbb\xbf")
    assert looks_like_calendar(data, "calendar.csv")


def test_json():
    assert json.loads(export([POST.but(text="a\n---\nb", is_thread=True)], "json", NOW)) == [
        {
            "id": "p:1", "network": "x", "text": "a\n---\nb", "at": "2027-01-05T08:00:00Z",
            "timezone": "Europe/Berlin", "state": "scheduled", "parts": ["a", "b"],
        }
    ]  # fmt: skip


def test_ics_is_read_by_another_parser():
    text = "a, b; c\\d\nEND:VEVENT\n" + "新品🎉" * 40
    posts = [POST.but(text=text, version=3), POST.but(at=None, state="draft")]
    posts += [
        POST.but(id=state, state=state) for state in ("draft", "skipped", "missed", "unknown")
    ]
    posts += [POST.but(id="held", hold={"by": "U1"})]
    data = export(posts, "ics", NOW)
    events = icalendar.Calendar.from_ical(data).walk("VEVENT")
    assert [event["STATUS"] for event in events] == [
        "CONFIRMED",
        "TENTATIVE",
        "CANCELLED",
        *["TENTATIVE"] * 3,
    ]
    assert [events[0][name] for name in ("UID", "SEQUENCE", "DESCRIPTION")] == [
        "p:1@copydesk",
        3,
        text,
    ]
    assert b"DTSTART:20270105T080000Z\r\n" in data
    assert all(len(line) <= 75 and line.decode() for line in data.splitlines())
    assert export_notes(posts, "ics", NOW)


def test_buffer_gets_only_what_is_approved_and_still_to_come():
    others = [POST.but(state=s, network="weibo") for s in get_args(State) if s != "scheduled"]
    posts = [POST, POST.but(at=NOW), POST.but(zone="Asia/Tokyo", text="'Tis"), *others]
    posts.append(POST.but(hold={"by": "U1"}))
    assert export(posts, "buffer", NOW) == (
        b'Text,Image URL,Tags,Posting Time\r\n"Hello","","","2027-01-05 09:00"\r\n'
        b'"\'Tis","","","2027-01-05 09:00"\r\n'
    )
    with pytest.raises(Refused, match="No approved"):
        export(others, "buffer", NOW)
    with pytest.raises(Refused, match=r"LinkedIn and X\. Please choose one"):
        export([POST, POST.but(network="linkedin")], "buffer", NOW)


def test_buffer_is_not_given_an_apostrophe_to_publish():
    data = export([POST.but(text="@ana thanks!")], "buffer", NOW)
    assert table(data)[1][0] == "\u2060@ana thanks!"
    assert read(data, network="x").rows[0].text == "@ana thanks!"


def test_what_buffer_cannot_take_is_named():
    posts = [POST.but(text="a\n---\nb", is_thread=True), POST.but(text="@" + "a" * 279)]
    posts += [POST.but(at=SOON + timedelta(days=n)) for n in reversed(range(101))]
    rows = table(export(posts, "buffer", NOW))
    assert (len(rows), rows[1]) == (101, ["Hello", "", "", "2027-01-05 09:00"])
    thread, full, later, _ = export_notes(posts, "buffer", NOW)
    assert "thread" in thread
    assert "no room" in full
    assert "leaves out 1 post" in later
