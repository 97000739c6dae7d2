"""The buttons that pause, resume, skip or move many posts at once."""

from bot.slack.buttons import Press
from bot.slack.verbs import Click, any_post, button
from copydesk.store import StoreReader
from scheduler.moves import shifts, spacing
from scheduler.pauses import backlog, pausing


@button("pause", stops=any_post, needs_its_brand=False)
async def pause(click: Click) -> list[str]:
    return await pausing.pause(
        click.tx, click.id, click.thread, click.by, click.at, click.press.subject
    )


@button("resume", needs_its_brand=False)
async def resume(click: Click) -> list[str]:
    """It checks its own rights."""
    press = click.press
    said = await pausing.resume(
        click.tx, click.by, click.at, press.subject or None, place=press.seen
    )
    return [] if press.subject and said == pausing.RESUMED else [said]


@button("skip_all")
async def skip_all(click: Click) -> None:
    await backlog.skip_all(click.tx, click.press.subject, click.by)


@button("space_out")
async def space_out(click: Click) -> list[str]:
    preview = f"{click.id}:preview"
    return await spacing.space_out(click.tx, preview, click.thread, click.press.subject, click.by)


async def _the_posts_to_move(reader: StoreReader, press: Press) -> list[str]:
    shift = await reader.find(shifts.Shift, press.subject)
    return [step.post for step in shift.steps] if shift else []


@button("apply_move", stops=_the_posts_to_move)
async def apply_move(click: Click) -> None:
    await shifts.decide(click.tx, click.press.subject, click.by, apply=True)


@button("drop_move")
async def drop_move(click: Click) -> None:
    await shifts.decide(click.tx, click.press.subject, click.by, apply=False)
