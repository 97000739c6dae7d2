"""Bolt listeners. Each stores what arrived and returns; only then does Slack get its ack."""

from slack_bolt.async_app import AsyncApp
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.web.async_client import AsyncWebClient

from bot.home.overviews import Overviews
from bot.listeners import browsing, clicks, messages, offers, slash, submissions, unsaved
from bot.slack.people import People
from copydesk.store import Store


def build_app(
    client: AsyncWebClient,
    identity: AuthorizeResult,
    store: Store,
    people: People,
    overviews: Overviews,
) -> AsyncApp:
    # Bolt's own first auth.test would ack and drop an event if it failed.
    async def authorize() -> AuthorizeResult:
        return identity

    app = AsyncApp(
        # Without a name, Bolt walks the whole call stack to find one.
        name="copydesk",
        client=client,
        authorize=authorize,
        process_before_response=True,
        request_verification_enabled=False,
    )
    unsaved.register(app)
    messages.register(app, store, overviews)
    slash.register(app, store, people, overviews)
    # Bolt gives an action to the first listener that matches, and `clicks` matches all.
    browsing.register(app, overviews)
    offers.register(app, store, people)
    clicks.register(app, store, people, overviews)
    submissions.register(app, store, people)
    return app
