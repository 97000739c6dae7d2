"""The buttons of a proposed change to the brand kit."""

from bot.slack.verbs import Click, any_post, button
from copydesk.kit import deciding


@button("apply_proposal", stops=any_post)
async def apply_proposal(click: Click) -> None:
    await deciding.accept(click.tx, click.press.subject, click.press.version, click.by)


@button("drop_proposal")
async def drop_proposal(click: Click) -> None:
    await deciding.cancel(click.tx, click.press.subject, click.by)


@button("retry_proposal")
async def retry_proposal(click: Click) -> None:
    await deciding.retry(click.tx, click.press.subject, click.by)


@button("proposal_back")
@button("proposal_on")
async def turn_the_page(click: Click) -> None:
    await deciding.turn_to(click.tx, click.press.subject, int(click.press.seen), click.by)


@button("leave_out")
@button("put_in")
async def keep_or_not(click: Click) -> None:
    press, keep = click.press, click.press.verb == "put_in"
    await deciding.keep_or_not(click.tx, press.subject, int(press.seen), click.by, keep=keep)


@button("drop_approval")
@button("keep_approval")
async def keep_approval(click: Click) -> None:
    press, keep = click.press, click.press.verb == "keep_approval"
    await deciding.keep_approval(click.tx, press.subject, int(press.seen), click.by, keep=keep)
