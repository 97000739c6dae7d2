import aiohttp
import pytest

from scheduler.publishers import connect
from scheduler.publishers.buffer import Buffer
from scheduler.publishers.buffer_key import BufferKey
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
            settings = settings_from(server.settings | changes)
            if settings.buffer_api_key:
                return Buffer(BufferKey(settings, session), f"org/{network}")
            return connect(settings, session)[network]

        yield start


@pytest.fixture
def publisher(start):
    return start()
