"""What the manager and the planner are told of the brand's results, and what a plan says of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from copydesk.campaigns.plans import PlannedPost
from copydesk.posts.post import Post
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

_MOST_GROUPS, _MOST_NOTES = 12, 8
# The best of fewer posts is no example.
_FEWEST_FOR_EXAMPLES = 10


@dataclass(frozen=True)
class Learned:
    """All of it is empty if no post has results, so that the prompts have no line for it."""

    effects: Sequence[Effect] = ()
    sample: int = 0
    findings: str = ""
    medians: str = ""
    best: Sequence[Scored] = ()
    # The latest posts of which a person has said, in their own words, how they did.
    noted: Sequence[Post] = ()

    @property
    def findings_and_notes(self) -> str:
        notes = "".join(
            f"\n- {as_data(post.where)}: {as_data(shortened(post.text, 200))} "
            f"The team's note on how it did: {as_data(post.live.results)}"
            for post in self.noted
        )
        return f"{self.findings}{notes}\n" if notes else self.findings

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
        if not posts:
            return []
        notes = [f"I read your notes on how {counted(len(self.noted), 'earlier post')} did."]
        notes *= bool(self.noted)
        if not self.findings:
            return notes
        lines = [f"{effect_in_words(effect)} {_use_of(effect, posts)}" for effect in self.effects]
        lines = lines or [f"{self.findings} This plan relies on no such pattern."]
        if self.best:
            best = counted(len(self.best), "post")
            lines.append(f"I took your best {best} of {self.sample:,} as examples.")
        return lines + notes


async def learned_for(services: Services, thread: str) -> Learned:
    known = await performance_for(services.store, thread, services.store.clock())
    noted = [each.post for each in known.published if each.post.live.results][-_MOST_NOTES:]
    if not known.scored:
        return Learned(noted=() if services.has_a_small_model else noted)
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
    return Learned(known.effects, known.sample, found, medians, best, noted)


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
