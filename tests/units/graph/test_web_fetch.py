import asyncio
import gzip
import socket
from ipaddress import ip_address

import pytest
from aiohttp.web import Response, StreamResponse

from graph.web import Fetcher, WebFailure, is_public
from graph.web.readable import MAX_TEXT
from tests.units.copydesk.test_documents import pdf
from tests.web import LOOPBACK, LocalWeb, Names


@pytest.fixture
async def web(monkeypatch):
    """Notes each attempt to connect, and lets none through but to this server."""
    web = LocalWeb()
    await web.start()
    web.dialled = []
    connect = socket.socket.connect

    def watched(sock, address):
        web.dialled.append(address)
        assert address == (LOOPBACK, web.port)
        connect(sock, address)

    monkeypatch.setattr(socket.socket, "connect", watched)
    yield web
    await web.stop()


async def fetch(fetcher, url):
    async with fetcher:
        return await fetcher.fetch(url)


@pytest.mark.parametrize(
    "addresses",
    [
        "0.0.0.0 10.0.0.1 127.0.0.1 169.254.1.1 172.16.0.1 192.168.1.1 100.64.0.1",
        "192.0.0.100 192.0.2.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255",
        ":: ::1 fe80::1 fec0::1 fd00::1 ff0e::1 2001:db8::1 2001::1 3fff::1",
        "::ffff:10.0.0.1 ::ffff:100.64.0.1 ::10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:a00:1::",
    ],
)
def test_special_addresses_are_not_public(addresses):
    assert [address for address in addresses.split() if is_public(ip_address(address))] == []


def test_ordinary_addresses_are_public():
    assert all(is_public(ip_address(a)) for a in ["93.184.1.1", "2606::1", "64:ff9b::5db8:101"])


@pytest.mark.parametrize(
    "host",
    [
        *["127.0.0.1", "127.0.0.1.", "127.1", "2130706433", "0177.0.0.1", "0x7f000001"],
        *["[::ffff:127.0.0.1]", "１２７。０。０。１", "inside.test"],
    ],
)
async def test_loopback_is_refused_however_it_is_spelled(web, host):
    with pytest.raises(WebFailure, match="private or reserved"):
        await fetch(Fetcher(Names({"inside.test": [LOOPBACK]})), f"http://{host}:{web.port}/")
    assert web.dialled == []


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("ftp://a.test/", "Only http"),
        ("javascript:void(0)", "Only http"),
        ("https://me:secret@a.test/", "user name or password"),
        ("", "not a valid"),
        ("two words", "not a valid"),
        ("http://[a/", "not a valid"),
        ("http://a.test:99999/", "not a valid"),
        ("a.test/page", "a.test could not be found"),
        ("a.test:8443/page", "a.test could not be found"),
    ],
)
async def test_a_bad_link_is_explained(web, link, cause):
    with pytest.raises(WebFailure, match=cause):
        await fetch(web.fetcher(), link)
    assert web.dialled == []


async def test_a_bare_link_means_https(web):
    with pytest.raises(WebFailure, match="secure connection"):
        await fetch(web.fetcher(), f"{LOOPBACK}:{web.port}/a")


@pytest.mark.parametrize("host", [LOOPBACK, "inside.test"])
async def test_a_redirect_is_checked_too(web, host):
    url = web.add_response("/a", status=302, headers={"Location": f"//{host}:{web.port}/b"})
    verdicts = iter([True, False])
    with pytest.raises(WebFailure, match="private or reserved"):
        await fetch(Fetcher(Names({"inside.test": [LOOPBACK]}), lambda _: next(verdicts)), url)
    assert (web.fetched, len(web.dialled)) == (["/a"], 1)


async def test_one_refused_address_among_several_refuses_the_name(web):
    verdicts = iter([True, False])
    fetcher = Fetcher(Names({"a.test": [LOOPBACK, LOOPBACK]}), lambda _: next(verdicts))
    with pytest.raises(WebFailure, match="private or reserved"):
        await fetch(fetcher, f"http://a.test:{web.port}/")
    assert web.dialled == []


async def test_a_name_is_resolved_once_and_gets_no_cookie_or_proxy(web, monkeypatch):
    async def echo(request):
        return Response(text=f"Cookies: {len(request.cookies)}")

    monkeypatch.setenv("http_proxy", f"http://proxy.test:{web.port}")
    web.add_handler("/b", echo)
    web.add_response("/a", status=301, headers={"Location": "b#top", "Set-Cookie": "seen=1"})
    names = Names({"a.test": [LOOPBACK]})
    page = await fetch(web.fetcher(names), f"http://a.test:{web.port}/a")
    assert (page.url, page.text) == (f"http://a.test:{web.port}/b", "Cookies: 0")
    assert names.asked == ["a.test"] * len(web.dialled)


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        ({"status": 404}, "no such page"),
        ({"status": 503}, "HTTP 503"),
        ({"status": 302, "headers": {"Location": "/a"}}, "redirected more than 5"),
        ({"status": 302, "headers": {"Location": "ftp://a.test/"}}, "Only http"),
        ({"body": b"a" * 50_001}, "larger than 50,000"),
        ({"body": gzip.compress(b"a" * 10**6), "headers": {"Content-Encoding": "gzip"}}, "larger"),
        ({"body": b"not gzip", "headers": {"Content-Encoding": "gzip"}}, "broken"),
        ({"content_type": "image/png"}, "not a web page"),
        ({"body": bytes(range(256)), "content_type": "application/octet-stream"}, "not text"),
        ({"body": b"%PDF-1.4 cut", "content_type": "application/pdf"}, "damaged"),
        ({"body": b"<body><script>render()</script></body>"}, "no readable text"),
        ({}, "no readable text"),
    ],
)
async def test_a_bad_answer_is_explained(web, response, cause):
    with pytest.raises(WebFailure, match=cause):
        await fetch(web.fetcher(max_bytes=50_000), web.add_response("/a", **response))


async def test_a_page_that_never_ends_is_given_up(web):
    async def stall(request):
        response = StreamResponse(headers={"Content-Type": "text/html"})
        await response.prepare(request)
        await asyncio.Event().wait()

    with pytest.raises(WebFailure, match=r"more than 0\.05 seconds"):
        await fetch(web.fetcher(seconds=0.05), web.add_handler("/a", stall))


async def test_only_what_a_visitor_sees_is_read(web):
    body = b"""<title>Trains</title>
    <style>.x, p#y {display: none} @media print { .shown {display: none} }</style>
    <article><p class="shown">Most commuters <span hidden>SECRET</span>lose signal.</p>
    <p style="font-size: 0.9em; opacity: 0.5">Tunnels are the cause.</p><!-- SECRET -->
    <p class="x">SECRET</p><p id="y">SECRET</p><p style="FONT-SIZE: 0px">SECRET</p>
    <p style="left:-9999px">SECRET</p><template>SECRET</template><script>SECRET</script>"""
    page = await fetch(web.fetcher(), web.add_response("/a", body))
    assert page.title == "Trains"
    assert page.text.split("\n") == ["Most commuters lose signal.", "Tunnels are the cause."]


@pytest.mark.parametrize(
    ("body", "content_type", "text"),
    [
        ('<meta charset="gb2312"><p>离线模式</p>'.encode("gbk"), "text/html", "离线模式"),
        ("<p>It’s €9</p>".encode("cp1252"), "text/html; charset=iso-8859-1", "It’s €9"),
        ("Цена".encode("koi8-r"), "text/plain; charset=koi8-r", "Цена"),
        ("Café".encode(), "text/plain; charset=nonsense", "Café"),
        (pdf([(11, 700, "It works offline.")]), "application/octet-stream", "It works offline."),
    ],
    ids=["meta", "superset", "header", "unknown", "pdf"],
)
async def test_each_format_is_read_in_its_charset(web, body, content_type, text):
    assert (await fetch(web.fetcher(), web.add_response("/a", body, content_type))).text == text


async def test_a_listed_page_comes_back_as_it_was_written(web):
    url = web.add_page("a", "Q&A", "62% lose signal.\nFew <apps> cope.")
    assert await fetch(web.fetcher(), url) == (url, "Q&A", "62% lose signal.\nFew <apps> cope.")


async def test_long_text_is_cut_between_words(web):
    page = await fetch(web.fetcher(), web.add_response("/a", b"12,000 " * 9000, "text/plain"))
    assert len(page.text) <= MAX_TEXT
    assert page.text.endswith("12,000 …")
