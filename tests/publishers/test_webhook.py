from base64 import b64encode
from datetime import UTC, datetime

import pytest

from scheduler.publishers import Failed
from tests.publishers.driving import outgoing
from tests.publishers.webhook import WebhookServer


@pytest.fixture
def kind():
    return WebhookServer


async def test_a_late_try_is_signed_anew_and_keeps_its_id(server, publisher):
    post = outgoing("你好", network="weibo", at=datetime(2026, 1, 5, 9, tzinfo=UTC))
    receipt = await publisher.send(post, [])
    assert await publisher.send(post, []) == receipt
    assert server.events == {
        receipt.id: {
            "type": "post.due",
            "timestamp": "2026-01-05T09:00:00+00:00",
            "data": {"network": "weibo", "title": "", "parts": ["你好"], "media": []},
        }
    }


async def test_a_wrong_secret_is_named(start):
    publisher = start(COPYDESK_WEBHOOK_SECRET="whsec_" + b64encode(bytes(32)).decode())
    with pytest.raises(Failed, match="COPYDESK_WEBHOOK_SECRET"):
        await publisher.send(outgoing(), [])


async def test_a_check_sends_nothing(server, publisher):
    await publisher.check()
    assert not server.calls
