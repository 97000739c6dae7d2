"""Which entries of a feed count as the same, and what is made of odd files."""

import pytest

from copydesk.series.polling import UnreadableFeed
from scheduler.feeds.parsing import parse
from tests.standing import rss

URL, DAY = "https://acme.test/feed", "Fri, 26 Mar 2027 09:00:00 GMT"


def new_in(after, before):
    known = {key for entry in parse(rss(before), URL, None).entries for key in entry.keys}
    return [
        e.article().title for e in parse(rss(after), URL, None).entries if known.isdisjoint(e.keys)
    ]


@pytest.mark.parametrize(
    ("before", "edit"),
    [
        ({"guid": "urn:1", "link": "/a"}, {"title": "B", "link": "/b"}),
        ({"guid": "urn:1", "link": "/a"}, {"title": "B", "guid": "urn:2"}),
        ({"link": "http://www.acme.test/a/"}, {"title": "B", "link": "/a?utm_source=rss"}),
        ({"guid": "urn:1", "link": "/a", "pubDate": DAY}, {"guid": "urn:2", "link": "/b"}),
        ({"description": "Words"}, {"title": "B"}),
        ({"description": "Words"}, {"description": "Other words"}),
    ],
)
def test_an_edited_entry_is_not_new(before, edit):
    before = {"title": "A"} | before
    assert new_in([before | edit], [before]) == []


@pytest.mark.parametrize("shared", [{"link": "/log"}, {"guid": "urn:1"}, {"pubDate": DAY}])
def test_entries_that_share_a_link_an_id_or_a_date_are_told_apart(shared):
    first, second = ({"title": t, "link": f"/{t}"} | shared for t in "AB")
    assert new_in([second, first, first], [first]) == ["B"]


def test_atom_is_read_newest_first_as_plain_text():
    entries = "".join(
        f'<entry><id>{day}</id><title type="html">Caf&amp;eacute; {day}</title>'
        f'<link href="/{day}"/>'
        f'<updated>2027-03-{day}T09:00:00Z</updated><content type="html">'
        "&lt;p>One&lt;/p>&lt;script>two&lt;/script>Three</content></entry>"
        for day in (24, 25)
    )
    body = f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>'.encode()
    article = parse(body, URL, None).entries[0].article()
    assert (article.title, article.link) == ("Café 25", "https://acme.test/25")
    assert article.text == "One\nThree"


@pytest.mark.parametrize("body", [b"", b"<html><p>Hello</p></html>", b"\x89PNG\0\xff", b"{}"])
def test_other_files_are_no_feed(body):
    assert parse(body, URL, None) is None


def test_a_file_that_defines_entities_is_refused_but_an_article_may_tell_of_them():
    with pytest.raises(UnreadableFeed):
        parse(b'<!DOCTYPE rss [<!ENTITY a "aaaa">]>' + rss([]), URL, None)
    telling = rss([{"title": "X"}]).replace(b">X<", b"><![CDATA[On <!ENTITY]]><")
    assert len(parse(telling, URL, None).entries) == 1
