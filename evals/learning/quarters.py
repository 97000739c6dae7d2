"""Made-up quarters of posts, in which the truth is known."""

import math
from dataclasses import dataclass

import numpy as np

from copydesk.results.effects import Factor, Observation, effects_in

HOURS = ("09:00", "12:00", "15:00", "18:00")
FORMATS = ("text", "picture", "thread")
ANGLES = ("news", "how-to", "story", "opinion", "proof")
HOUR: tuple[Factor, str] = ("hour", "18:00")
FORMAT: tuple[Factor, str] = ("format", "thread")


@dataclass(frozen=True)
class World:
    """A campaign a week, for thirteen weeks."""

    posts_a_week: int = 6
    # What the planted hour and format multiply engagement by.
    hour: float = 1
    format: float = 1
    # Each account's typical engagement.
    audiences: tuple[float, ...] = (8, 40, 300)
    # Standard deviations of log engagement: between posts, and between campaigns.
    noise: float = 0.5
    campaigns: float = 0.2
    # The share of posts that go viral, by a Pareto factor of at least 3 that has no variance.
    viral: float = 0.03
    # How much the audiences grow in the quarter.
    growth: float = 1
    # What tends to come with the planted hour: "format", "account", "time" or "campaign".
    tangled_with: str = ""

    def quarter(self, seed: int) -> list[Observation]:
        random, posts = np.random.default_rng(seed), []
        for week in range(13):
            subject, usual_hour = random.normal(0, self.campaigns), random.integers(len(HOURS))
            for _ in range(self.posts_a_week):
                account = int(random.integers(len(self.audiences)))
                hour, format = HOURS[random.integers(4)], FORMATS[random.integers(3)]
                follows = {
                    "format": format == FORMAT[1],
                    "account": account == len(self.audiences) - 1,
                    "time": week > 8,
                }
                if self.tangled_with == "campaign":
                    hour = HOURS[usual_hour]
                elif self.tangled_with and random.random() < 0.7:
                    hour = HOUR[1] if follows[self.tangled_with] else HOURS[random.integers(3)]
                mean = self.audiences[account] * self.growth ** (week / 12)
                mean *= math.exp(subject + random.normal(0, self.noise))
                mean *= self.hour ** (hour == HOUR[1]) * self.format ** (format == FORMAT[1])
                mean *= 3 * (1 + random.pareto(1.2)) if random.random() < self.viral else 1
                traits: dict[Factor, str] = {"hour": hour, "format": format}
                traits["angle"] = ANGLES[random.integers(len(ANGLES))]
                day = week * 7 + int(random.integers(5))
                posts.append(Observation(random.poisson(mean), account, str(week), day, traits))
        return posts

    @property
    def planted(self) -> set[tuple[Factor, str]]:
        return {what for what, times in ((HOUR, self.hour), (FORMAT, self.format)) if times > 1}


def claims(posts: list[Observation], weeks: int = 13) -> set[tuple[Factor, str]]:
    return {(e.factor, e.trait) for e in effects_in([p for p in posts if p.day < weeks * 7])}


WORLDS = {
    "No effect": World(),
    "No effect; one post in ten goes viral": World(viral=0.1, noise=0.9),
    "No effect; about one engagement a post": World(audiences=(0.3, 1, 2)),
    "No effect; the largest account favours one hour": World(tangled_with="account"),
    "No effect; audiences triple as the hour shifts": World(growth=3, tangled_with="time"),
    "No effect; campaigns differ, and each keeps one hour": World(
        campaigns=0.6, tangled_with="campaign"
    ),
    "A format doubles, and mostly goes out at one hour": World(format=2, tangled_with="format"),
    "An hour and a format each triple": World(hour=3, format=3),
    "Each doubles": World(hour=2, format=2),
    "Each doubles; 12 posts a week": World(hour=2, format=2, posts_a_week=12),
    "Each doubles; 3 posts a week": World(hour=2, format=2, posts_a_week=3),
    "Each doubles; each campaign keeps one hour": World(hour=2, format=2, tangled_with="campaign"),
    "Each adds half": World(hour=1.5, format=1.5),
}
