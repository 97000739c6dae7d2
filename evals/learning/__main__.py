"""Prints the table in docs/reports.md: python -m evals.learning"""

import click

from evals.learning.quarters import FORMAT, HOUR, WORLDS, claims


@click.command()
@click.option("--seeds", default=500, type=click.IntRange(1), help="Quarters for each row.")
@click.option("--first-seed", default=10_000, type=click.IntRange(0))
def main(seeds: int, first_seed: int) -> None:
    click.echo("| Quarter | Hour found | Format found | A false claim | In any week |")
    click.echo("|---|---|---|---|---|")
    for name, world in WORLDS.items():
        hour = format = false = ever = 0
        for seed in range(first_seed, first_seed + seeds):
            posts = world.quarter(seed)
            weekly = [claims(posts, weeks) for weeks in range(1, 14)]
            hour, format = hour + (HOUR in weekly[-1]), format + (FORMAT in weekly[-1])
            false += bool(weekly[-1] - world.planted)
            ever += any(claimed - world.planted for claimed in weekly)
        found = [
            f"{count / seeds:.0%}" if what in world.planted else ""
            for what, count in ((HOUR, hour), (FORMAT, format))
        ]
        click.echo(f"| {name} | {' | '.join(found)} | {false / seeds:.1%} | {ever / seeds:.1%} |")


main()
