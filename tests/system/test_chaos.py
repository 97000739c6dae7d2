"""A short `make chaos`, and what its checks count."""

import asyncio
import re
import sys
from datetime import timedelta
from types import SimpleNamespace

import pytest

from benchmarks.chaos.brakes import overruns
from benchmarks.chaos.log import Brake, Post, PublisherCall
from benchmarks.chaos.places import BOARD, CLIENT, MAIN
from benchmarks.chaos.walls import crossings
from sandbox.slack import LEAD, WRITER
from tests.conftest import ROOT
from tests.processes import start
from tests.publishers.server import Live
from tests.redis_server import PROGRAM
from tests.team import START

PLAYED = (
    "Pauses by the command", "Outages of users.info", "Instalments of a series",
    "Instalments of a feed", "Moves by the form", "Looks at what is coming up",
)  # fmt: skip
CONTROLS = {
    "--campaigns 1 --no-look-up": ["doubled message", "doubled publication"],
    "--campaigns 2 --no-brakes": ["went out after a Skip", "went out after a pause"],
    "--campaigns 4 --no-holds --no-walls": [
        "went out after a hold",
        "crossed between brands",
        "left a private place",
    ],
}
MOST_SEEDS = 4


async def chaos(options, seed, folder):
    """The exit code and all that it said."""
    arguments = ("-m", "benchmarks.chaos", "--seed", str(seed), *options.split())
    process = await start(*arguments, cwd=ROOT, env={"TMPDIR": str(folder)}, command=sys.executable)
    try:
        said = b"".join(await process.communicate()).decode()
    finally:
        if process.returncode is None:
            process.kill()
    return process.returncode, said


async def play_until_seen(options, patterns, folder, *, is_sound):
    """A short run can miss a moment, such as the seconds before a post's time, so another follows.

    A violation in a sound run is never given a second chance.
    """
    for seed in range(1, MOST_SEEDS + 1):
        code, said = await chaos(options, seed, folder)
        assert f"| Seed {seed} |" in said, said
        assert code == ("VIOLATION" in said), said
        assert not (is_sound and code), said
        if not (patterns := [each for each in patterns if not re.search(each, said)]):
            return
    pytest.fail(f"{options} never showed {patterns}. Its last run said:\n{said}")


@pytest.mark.long
@pytest.mark.timeout(900)
@pytest.mark.skipif(not PROGRAM, reason="no Redis was found")
async def test_the_promises_hold_on_both_stores_but_not_without_a_safeguard(tmp_path):
    played = [rf"\| {figure} \| [1-9]" for figure in PLAYED]
    # Side by side, because each spends much of its time waiting.
    async with asyncio.TaskGroup() as group:
        for store in ("sqlite", "redis"):
            options = f"--stores {store} --campaigns 4 --standing 2 --kills 5"
            group.create_task(play_until_seen(options, played, tmp_path, is_sound=True))
        for control, faults in CONTROLS.items():
            options = f"--stores sqlite --kills 0 {control}"
            group.create_task(play_until_seen(options, faults, tmp_path, is_sound=False))


def at(second):
    return START + timedelta(seconds=second)


def judged(brake, calls=(), reminders=()):
    """For a post that is due at second 100. A call is its body, its arrival and its taking up."""
    post = Post("Bluesky", "approve", times=[(at(0), at(100))], moves=[brake])
    slack = SimpleNamespace(reminders={"ts": [(at(second), "Bluesky") for second in reminders]})
    campaign = SimpleNamespace(
        ts="ts",
        place=MAIN,
        world=SimpleNamespace(slack=slack),
        pauses=SimpleNamespace(brakes=[]),
        calls=lambda _: [PublisherCall("bluesky", body, *map(at, when)) for body, *when in calls],
    )
    return [fault.partition(",")[0] for fault in overruns(campaign, post)]


def test_nothing_may_follow_a_brake_that_came_before_the_time_until_it_is_lifted():
    pause, move = Brake("pause", at(99), at(200)), Brake("move", at(99), at(200))
    assert judged(pause, [("1", 100, 100)]) == ["went out after a pause: a publication"]
    assert judged(move, reminders=[199]) == ["went out before its new time: a reminder"]
    assert judged(pause, [("1", 201, 201)], reminders=[202]) == []


def test_only_the_call_under_way_may_follow_a_later_brake():
    skip, held, late = Brake("Skip", at(105)), ("1", 101, 110), ("1", 500, 500)
    assert judged(skip, [late]) == judged(skip, reminders=[500]) == []
    assert judged(skip, [held, ("1", 106, 110)]) == []
    assert judged(skip, [late, ("1", 501, 501)]) == ["went out after a Skip: a resend"]
    assert judged(skip, [held, ("2", 111, 111)]) == ["went out after a Skip: a later part"]
    assert judged(skip, [held], reminders=[111]) == ["went out after a Skip: a reminder"]


def test_nothing_is_under_way_for_a_post_that_was_held_back():
    skip = Brake("Skip", at(105), is_from_rest=True)
    assert judged(skip, [("1", 106, 106)]) == ["went out after a Skip: a publication"]


def crossed(said=(), published=()):
    world = SimpleNamespace(
        place_of={"Bako kettle": MAIN, "Dila kettle": CLIENT, "Faro kettle": BOARD},
        slack=SimpleNamespace(calls=[SimpleNamespace(args=args) for args in said]),
        model=SimpleNamespace(requests=[]),
        published_by_account=[(Live("1", "x", text), account) for text, account in published],
    )
    return [fault.partition(",")[0] for fault in crossings(world)]


def test_a_post_on_another_brands_account_has_crossed():
    assert crossed(published=[("Faro kettle", "acme"), ("Dila kettle", "maya")]) == []
    assert crossed(published=[("Bako kettle", "maya"), ("dila kettle", "acme")]) == [
        "crossed between brands: Bako kettle",
        "crossed between brands: Dila kettle",
    ]


def test_a_private_place_may_draw_on_its_brand_but_shows_only_to_its_members():
    fine = [{"channel": BOARD.channel, "text": "Bako kettle"}, {"user_id": LEAD, "view": "Wyvern"}]
    assert crossed(fine) == []
    assert crossed([{"user_id": WRITER, "view": "Wyvern"}]) == ["left a private place: Wyvern"]
