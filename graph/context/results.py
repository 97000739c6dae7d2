"""What the manager and the planner are told of the brand's results, and what a plan says of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from copydesk.campaigns.plans import PlannedPost
from copydesk.results.effects import Effect
from copydesk.results.performance import Scored, groups_of, performance_for, ranked
from copydesk.results.sentences import (
    effect_in_words,
    engagements,
    groups_in_words,
    no_effect_in_words,
)
from copydesk.results.traits import format_of, hour_of
from copydesk.text.wording import counted, shortened
from graph.prompts import as_data
from graph.state import Services

_MOST_GROUPS = 12
# The best of fewer posts is no example.
_FEWEST_FOR_EXAMPLES = 10


@dataclass(frozen=True)
class Learned:
    """All of it is empty if no post has figures, so that the prompts have no line for it."""

    effects: Sequence[Effect] = ()
    sample: int = 0
    findings: str = ""
    medians: str = ""
    best: Sequence[Scored] = ()

    @property
    def examples(self) -> str:
        return "".join(
            f"\n- {as_data(each.post.where)}, {each.traits['format']}, "
            f"{engagements(each.engagement)}: {as_data(shortened(each.post.text, 400))}"
            for each in self.best
        )

    @property
    def formats(self) -> list[str]:
        """Those that do better, and that a post can be given."""
        return [e.trait for e in self.effects if e.factor == "format" and e.trait != "text"]

    def for_the_card(self, posts: Sequence[PlannedPost]) -> list[str]:
        """Code looks at the plan, since a model may say that it used what it did not."""
        if not (self.findings and posts):
            return []
        lines = [f"{effect_in_words(effect)} {_use_of(effect, posts)}" for effect in self.effects]
        lines = lines or [f"{self.findings} This plan relies on no such pattern."]
        if self.best:
            best = counted(len(self.best), "post")
            lines.append(f"I took your best {best} of {self.sample:,} as examples.")
        return lines


async def learned_for(services: Services, thread: str) -> Learned:
    known = await performance_for(services.store, thread, services.store.clock())
    if not known.scored:
        return Learned()
    found = " ".join(map(effect_in_words, known.effects)) or no_effect_in_words(known.sample)
    if services.has_a_small_model:
        # It would take any figure for a finding, and any example for a fact.
        return Learned(known.effects, known.sample, found)
    medians = "".join(
        f"\n- {heading}: {as_data('; '.join(groups[:_MOST_GROUPS]))}"
        for heading, groups in groups_in_words(groups_of(known.scored)).items()
    )
    best = [each for each in ranked(known.scored)[:3] if each.times_usual > 1]
    best = best if known.sample >= _FEWEST_FOR_EXAMPLES else []
    return Learned(known.effects, known.sample, found, medians, best)


def _use_of(effect: Effect, posts: Sequence[PlannedPost]) -> str:
    if effect.factor == "angle":
        return "The manager was told so."
    traits = [_hour(post) if effect.factor == "hour" else format_of(post) for post in posts]
    count = traits.count(effect.trait)
    if not count:
        return "This plan does not use that."
    return f"This plan uses that for {count} of {counted(len(posts), 'post')}."


def _hour(post: PlannedPost) -> str:
    return hour_of(post.at, post.timing.zone) if post.at and post.timing else ""
