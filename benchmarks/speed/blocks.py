"""How long the event loop is blocked by the largest inputs, each followed to its effect."""

import asyncio
import time
from functools import partial

from benchmarks.speed import largest
from benchmarks.speed.report import Row, repeated
from benchmarks.speed.rig import CHANNELS, open_rig
from sandbox.slack import LEAD
from tests.team import Thread

POSTS = "Launch our bottle: 2 posts on LinkedIn"


async def send(rig, text, **more):
    ts = await rig.slack.say(LEAD, CHANNELS[0], f"@Copydesk {text}", **more)
    return Thread(rig.slack, CHANNELS[0], ts)


async def shown(rig, thread, words="", button=None):
    await rig.quiet()
    if not (cards := [c for c in thread.cards(words) if not button or button in c.buttons]):
        raise RuntimeError(f"No card has {words or button!r}: {repr(thread.cards())[:2000]}")
    return cards[-1]


async def written_from(rig, text="", **more):
    thread = await send(rig, f"{POSTS}. {text}", **more)
    await (await shown(rig, thread, button="Approve plan")).click("Approve plan")
    await shown(rig, thread, "*Post 2")


async def forwarded(rig, text):
    await written_from(rig, forward=await rig.slack.say(LEAD, CHANNELS[1], text))


async def taught(rig, text="remember this", **more):
    thread = await send(rig, text, **more)
    await (await shown(rig, thread, button="Apply")).click("Apply")
    await shown(rig, thread, "*Remembered")


async def imported(rig, **more):
    thread = await send(rig, "import this", **more)
    preview = await shown(rig, thread, button="Cancel")
    await preview.click(next(label for label in preview.buttons if label.startswith("Import")))
    await shown(rig, thread, "imported by")


async def attached(rig, file):
    thread = await send(rig, "post this on LinkedIn in 3 days: Cold drinks to go.", files=[file])
    if not (await shown(rig, thread, "*Post 1")).pictures:
        raise RuntimeError(f"The post has no picture: {thread.cards()}")


def inputs(scaled):
    """By name: a function that makes the input, and returns what is to be done with it."""
    typed, quoted = scaled(largest.MESSAGE) - 100, scaled(largest.QUOTED) - 100
    long, rows = scaled(largest.DOCUMENT), scaled(largest.ROWS)
    return {
        "a brief": lambda: partial(written_from, text=largest.prose(typed)),
        "a brief in Chinese": lambda: partial(written_from, text=largest.chinese(typed)),
        "a forward": lambda: partial(forwarded, text=largest.prose(quoted)),
        "pasted facts": lambda: partial(taught, text=f"remember: {largest.prose(typed)}"),
        "a pasted calendar": lambda: partial(imported, table=largest.calendar(scaled(200), 100)),
        "a text file to write from": lambda: partial(
            written_from, files=[("notes.txt", largest.prose(long).encode())]
        ),
        "Markdown for the kit": lambda: partial(taught, files=[("a.md", largest.markdown(long))]),
        "Word for the kit": lambda: partial(taught, files=[("a.docx", largest.word(long))]),
        "a PDF for the kit": lambda: partial(taught, files=[("a.pdf", largest.pdf(long))]),
        **{
            f"a calendar as {kind}": lambda kind=kind, write=write: partial(
                imported, files=[(f"posts.{kind}", write(largest.calendar(rows)))]
            )
            for kind, write in (
                ("csv", largest.as_csv),
                ("xlsx", largest.as_xlsx),
                ("xls", largest.as_xls),
                ("ods", largest.as_ods),
            )
        },
        **{
            f"a {kind}": lambda kind=kind, pixels=pixels: partial(
                attached, file=(f"a.{kind.lower()}", largest.picture(kind, scaled(pixels)))
            )
            for kind, pixels in (("JPEG", 52_000_000), ("PNG", 25_000_000), ("WebP", 25_000_000))
        },
        "a GIF": lambda: partial(attached, file=("a.gif", largest.animation(scaled(1000)))),
    }


async def longest_block(make):
    """On a new process, so that what is loaded at first use counts too."""
    play = make()
    async with open_rig(haste=50) as rig:
        notes = rig.folder / "blocks"
        async with rig.serving(reads_pages=True, BENCH_BLOCKS=str(notes), COPYDESK_VERIFY="true"):
            began = time.time()
            await play(rig)
            noted = (await asyncio.to_thread(notes.read_text)).splitlines()
    return max(
        (late for at, late in (map(float, n.split()) for n in noted) if at > began), default=0
    )


@repeated
async def blocks(options):
    for name, make in inputs(options.scaled).items():
        seconds = await longest_block(make)
        yield Row(
            f"The loop's longest block, for {name}", [seconds * 1000], "{:.0f} ms", "under", 100
        )
