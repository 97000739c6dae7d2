import aiohttp
import pytest

from scheduler.publishers import connect
from tests.publishers.driving import settings_from


@pytest.fixture
async def server(kind):
    async with kind() as server:
        yield server


@pytest.fixture
async def start(server):
    """A publisher as a new process would have it."""
    async with aiohttp.ClientSession() as session:

        def start(network=server.network, **changes):
            return connect(settings_from(server.settings | changes), session)[network]

        yield start


@pytest.fixture
def publisher(start):
    return start()
