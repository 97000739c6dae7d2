"""What happens to a message that Slack refuses to post in its thread or channel."""

from datetime import timedelta

from bot.sending.slack_api import error_name
from copydesk.campaigns.campaign import Campaign
from copydesk.conversations.places import direct_to
from copydesk.outbox.views import Notice, View, refresh, tell
from copydesk.store import Transaction

UNSHOWABLE = ("invalid_blocks", "invalid_blocks_format", "msg_blocks_too_long", "msg_too_long")
# These are temporary, or about the token, so another place would do no better. Slack keeps
# adding ways to close a channel, so any other refusal counts as permanent.
_NOT_ABOUT_THE_PLACE = (
    *UNSHOWABLE,
    "ratelimited", "rate_limited", "message_limit_exceeded", "update_failed",
    "external_channel_migrating", "team_added_to_org", "org_login_required",
    "invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive",
)  # fmt: skip
# The bot may be invited back, or the channel opened again.
_WAITS = [timedelta(minutes=minutes) for minutes in (2, 5, 15, 60, 240, 1440)]
_AT_A_TIME = 100


def is_permanent(error: Exception) -> bool:
    name = error_name(error)
    return name is not None and name not in _NOT_ABOUT_THE_PLACE


async def redirect_or_retry_later(tx: Transaction, tried: View, recipient: str) -> None:
    """Sends the message to the recipient's DM. With none, retries later and tells the asker."""
    view = (await tx.get(View, tried.id)).but(tidy_at=None)
    if not tried.is_changed:
        tx.put(view)
    elif recipient and view.is_redirectable:
        afresh = {"or_else_to": "", "posting_since": None, "pages": (), "change": 0}
        tx.put(view.but(thread=direct_to(recipient), **afresh))
    else:
        retry_at = tx.now + _WAITS[view.refusals] if view.refusals < len(_WAITS) else None
        tx.put(
            view.but(sent_revision=tried.revision, refusals=view.refusals + 1, retry_at=retry_at)
        )
        await _tell_the_asker(tx, view)
        if view.is_redirectable and view.shows in ("reminder", "backlog"):
            await _tell_without_the_words(tx, view)


async def retry_refused(tx: Transaction) -> None:
    for view in await tx.scan(View, "refused", up_to=tx.now.timestamp(), limit=_AT_A_TIME):
        tx.put(view.but(retry_at=None))
        await refresh(tx, view.id)


async def _tell_the_asker(tx: Transaction, view: View) -> None:
    words = (
        "Slack will not let me write in a campaign's thread, so its cards may be missing or out of "
        "date. Check that I am in the channel, and that it is not locked, read-only or archived. "
        "Approved posts still go out, and reminders come as direct messages. To stop them, say "
        "“pause everything” here."
    )
    notice = Notice(id=f"{view.thread}:shut-out", text=words, about=view.id)
    campaign = await tx.find(Campaign, view.thread)
    if campaign and not await tx.find(Notice, notice.id):
        await tell(tx, direct_to(campaign.asker), notice)


async def _tell_without_the_words(tx: Transaction, view: View) -> None:
    words = (
        "A post that you look after has fallen due, but Slack will not let me write in its "
        "channel. I cannot confirm that you are in that channel, so I cannot show the post here. "
        "Ask someone who is to look at my Home tab."
    )
    notice = Notice(id=f"{view.id}:withheld", text=words, about=view.id)
    if not await tx.find(Notice, notice.id):
        await tell(tx, direct_to(view.or_else_to), notice)
