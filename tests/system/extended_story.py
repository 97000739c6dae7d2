"""Run by test_extending.py, in a copy of the code that has the manual's examples."""

import json

from aiohttp import web
from aiohttp.test_utils import TestServer as Server

from sandbox.model.chat import ToolCall
from sandbox.model.faults import Calls, Reply
from tests.team import asked_of

POSTS = [{"network": "pinterest", "angle": angle} for angle in ("Introduce it", "One detail")]
PLAN = json.dumps({"posts": POSTS, "tasks": [{"id": "a", "role": "skeptic"}]})
DOUBT = "People doubt that it is easy to clean."


async def test_a_new_network_publisher_tool_request_button_and_worker(team):
    pins = []

    async def pin(request):
        pins.append(await request.json())
        return web.json_response({"id": "1"})

    courier = web.Application()
    courier.router.add_post("/pins", pin)
    team.model.script(Reply(PLAN), when=asked_of("manager"))
    team.model.script(Reply(DOUBT), when=asked_of("skeptic"))
    team.model.script(Calls(ToolCall("stock", "bottle")), when=asked_of("researcher"))
    async with Server(courier) as server:
        await team.start(courier_url=str(server.make_url("")))
        thread = await team.drafted("Launch our bottle: 2 posts on Pinterest")
        assert "skeptic raises doubts" in team.requests("manager")[0].messages[0]["content"]
        assert team.requests("analyzer", "Every colour is in stock.")
        assert len(team.requests("creator", DOUBT)) == 2

        card = thread.posts()[0]
        assert "/ 500" in card.text
        await thread.say(
            team.reads("how long is the first?", {"kind": "count_words", "posts": [1]})
        )
        await thread.card(f"Post 1 on Pinterest: {len(card.copy.split())} words")
        assert "how many words some posts have" in json.dumps(team.requests("reader")[-1].schema)
        assert f"has {len(card.copy.split())} words" in await card.refusal("Count")
        await card.click("Post now")
        await team.quiet()
    assert pins == [[card.copy]]
