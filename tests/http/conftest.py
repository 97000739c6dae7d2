import json
import socket
from contextlib import asynccontextmanager

import aiohttp
import pytest

from sandbox.slack import LEAD
from tests.team import PATIENCE

TOKEN = "the-api-token"


class Client:
    def __init__(self, team, session, port):
        self.team, self.session, self.port = team, session, port
        self.url = f"http://127.0.0.1:{port}"

    async def start(self, **settings):
        await self.team.start(**{"port": self.port, "copydesk_api_token": TOKEN} | settings)

    def request(self, path, body=None, by=LEAD, headers=None):
        return self.session.request(
            "GET" if body is None else "POST",
            f"{self.url}/api/v1{path}",
            data=json.dumps(body) if isinstance(body, dict) else body,
            headers={"Authorization": f"Bearer {TOKEN}", "Copydesk-Member": by} | (headers or {}),
        )

    async def api(self, *args, **kwargs):
        async with self.request(*args, **kwargs) as response:
            return response.status, await response.json()

    async def get(self, path):
        async with self.session.get(self.url + path) as response:
            return response.status, await response.text()

    @asynccontextmanager
    async def events(self, campaign, after=""):
        path = f"/campaigns/{campaign}/events"
        async with self.request(path, headers={"Last-Event-ID": str(after)}) as response:
            yield Stream(response.content)


class Stream:
    def __init__(self, content):
        self.content, self.seen, self.last_id = content, [], 0

    async def until(self, name=None, condition=lambda _: True):
        """With no name, until the stream ends."""
        while block := (await self.content.readuntil(b"\n\n")).decode().strip():
            event = dict(line.split(": ", 1) for line in block.split("\n"))
            if "id" in event:
                assert int(event["id"]) > self.last_id
                self.last_id, data = int(event["id"]), json.loads(event["data"])
                self.seen.append((event["event"], data))
                if event["event"] == name and condition(data):
                    return data
        assert name is None, self.seen
        return None


@pytest.fixture
async def http(idle_team):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    async with aiohttp.ClientSession(
        timeout=aiohttp.ClientTimeout(PATIENCE), connector=aiohttp.TCPConnector(force_close=True)
    ) as session:
        yield Client(idle_team, session, port)
