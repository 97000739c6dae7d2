import asyncio

import aiohttp
import pytest
from ddgs.exceptions import DDGSException, RatelimitException, TimeoutException

from graph.web import Hit, WebFailure, cached, ddgs, searxng, tavily
from graph.web.cache import MAX_QUERIES
from tests.web import LocalWeb


@pytest.fixture
async def web():
    web = LocalWeb()
    await web.start()
    yield web
    await web.stop()


@pytest.fixture
async def services(web):
    async with aiohttp.ClientSession() as session:
        yield {
            "Tavily": tavily(session, web.api_key, web.url),
            "SearXNG": searxng(session, web.url + "/"),
            "wrong key": tavily(session, "tvly-wrong", web.url),
            "wrong address": searxng(session, web.url + "/blog"),
        }


@pytest.mark.parametrize("service", ["Tavily", "SearXNG"])
async def test_a_service_lists_each_page_once(web, services, service):
    url = web.add_page("/a", "Offline apps", "They work on trains.")
    web.add_page("/a", "Again", "The same page.")
    web.add_page("/b", "Unlisted", "Nothing.", listed=False)
    hits = await services[service](" 离线 apps &\n more ")
    assert hits == [Hit("Offline apps", url, "They work on trains.")]
    assert web.queries == ["离线 apps & more"]


@pytest.mark.parametrize(
    ("service", "status", "cause"),
    [
        ("wrong key", 200, "refused the API key"),
        ("wrong address", 200, "did not answer with search results"),
        ("Tavily", 429, "too many searches"),
        ("Tavily", 432, "credits"),
        ("Tavily", 500, "HTTP 500"),
        ("SearXNG", 403, "search.formats"),
    ],
)
async def test_a_failure_names_its_cause_and_never_the_key(web, services, service, status, cause):
    web.add_page("/blog/search", "A blog", "Not a search service.")
    web.search_status = status
    with pytest.raises(WebFailure, match=cause) as failure:
        await services[service]("apps")
    assert "tvly" not in str(failure.value)


async def test_blocked_engines_are_not_taken_for_an_empty_web(web, services):
    assert await services["SearXNG"]("apps") == []
    web.unresponsive_engines = [["brave", "Suspended: too many requests"]]
    with pytest.raises(WebFailure, match="its engines"):
        await services["SearXNG"]("apps")
    web.add_page("/a", "Offline apps", "Another engine found this.")
    assert await services["SearXNG"]("apps")


async def test_a_long_query_is_cut_and_an_empty_one_is_not_sent(web, services):
    await services["Tavily"]("a" * 900)
    with pytest.raises(WebFailure, match="needs some words"):
        await services["Tavily"]("  ")
    assert web.queries == ["a" * 400]


def engines(answer):
    class Client:
        def text(self, query, max_results):
            if isinstance(answer, Exception):
                raise answer
            return answer

    return ddgs(Client)


async def test_ddgs_gives_the_same_hits():
    results = [{"title": "A", "href": "https://a.test/", "body": "Text"}, {"href": "/advert"}]
    assert await engines(results)("apps") == [Hit("A", "https://a.test/", "Text")]
    assert await engines(DDGSException("No results found."))("apps") == []


@pytest.mark.parametrize(
    ("error", "cause"),
    [(TimeoutException, "too long"), (RatelimitException, "too many"), (DDGSException, "reached")],
)
async def test_ddgs_names_its_failures(error, cause):
    with pytest.raises(WebFailure, match=cause):
        await engines(error("details"))("apps")


class Counted:
    def __init__(self):
        self.calls = 0
        self.fails = False
        self.started = asyncio.Event()
        self.may_answer = asyncio.Event()
        self.may_answer.set()

    async def __call__(self, query):
        self.calls += 1
        self.started.set()
        await self.may_answer.wait()
        if self.fails:
            raise WebFailure("Down.")
        return [Hit(query, "https://a.test/", "")]


async def test_answers_are_remembered_until_they_expire():
    source, now = Counted(), 0
    search = cached(source, 300, lambda: now)
    (await search("apps")).clear()
    now = 299
    assert len(await search(" Apps")) == source.calls == 1
    now = 301
    await search("apps")
    assert source.calls == 2


async def test_the_oldest_answer_makes_room():
    search = cached(source := Counted())
    for number in [*range(MAX_QUERIES + 1), 0]:
        await search(str(number))
    assert source.calls == MAX_QUERIES + 2


async def test_a_failure_is_not_remembered():
    search = cached(source := Counted())
    source.fails = True
    with pytest.raises(WebFailure):
        await search("apps")
    source.fails = False
    assert await search("apps")


async def test_callers_share_a_search_that_outlives_the_first_of_them():
    search = cached(source := Counted())
    source.may_answer.clear()
    first, second = (asyncio.create_task(search("apps")) for _ in range(2))
    await source.started.wait()
    first.cancel()
    await asyncio.wait([first])
    source.may_answer.set()
    assert len(await second) == source.calls == 1
