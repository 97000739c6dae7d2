"""kill -9 before, during and after the call that publishes."""

import pytest

from tests.processes import serving
from tests.publishers.bluesky import BlueskyServer
from tests.publishers.buffer import BufferServer
from tests.publishers.mastodon import MastodonServer
from tests.publishers.postiz import PostizServer
from tests.publishers.webhook import WebhookServer
from tests.publishers.x import XServer
from tests.stories.test_accounts import accounts_card, add

# A post that is not found is not sent again: they have no key, or Mastodon's may not hold yet.
WAITING = (BufferServer, MastodonServer, PostizServer, XServer)


@pytest.mark.long
@pytest.mark.parametrize("kind", [BlueskyServer, WebhookServer, *WAITING])
async def test_each_post_goes_live_once(idle_team, kind):
    """One kill finds three posts: not yet applied, applied but unanswered, and recorded."""
    team = idle_team
    async with kind() as service:
        async with serving(team, **service.settings):
            if kind is BufferServer:
                await add(
                    await accounts_card(team, "connected"), where="Threads: Acme, through Buffer"
                )
            after = await team.approved("After", when=f"on {service.network}")
            await after.shows("Published through")
            applied = service.hold("after")
            during = await team.approved("During", when=f"on {service.network}")
            await applied.reached.wait()
            arriving = service.hold("before")
            before = await team.approved("Before", when=f"on {service.network}")
            await arriving.reached.wait()
        applied.release()

        # The old call lands only after the new process has looked for it.
        async with serving(team, **service.settings):
            await during.shows("Published through")
            await before.shows("Unknown" if kind in WAITING else "Published through")
            arriving.release()
            await arriving.finished.wait()
            await before.shows("Published through")
        assert service.texts == ["After", "During", "Before"]
