"""kill -9 before, during and after the call that publishes."""

import pytest

from tests.processes import serving
from tests.publishers.bluesky import BlueskyServer
from tests.publishers.mastodon import MastodonServer
from tests.publishers.postiz import PostizServer
from tests.publishers.webhook import WebhookServer


@pytest.mark.long
@pytest.mark.parametrize("kind", [BlueskyServer, MastodonServer, PostizServer, WebhookServer])
async def test_each_post_goes_live_once(idle_team, kind):
    """One kill finds three posts: not yet applied, applied but unanswered, and recorded."""
    team = idle_team
    async with kind() as service:
        async with serving(team, **service.settings):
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
            await before.shows("Unknown" if kind is PostizServer else "Published through")
            arriving.release()
            await arriving.finished.wait()
            await before.shows("Published through")
        assert service.texts == ["After", "During", "Before"]
