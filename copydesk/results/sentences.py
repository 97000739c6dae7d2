"""Results in words. People and models are told the same, and always from how many posts."""

from collections.abc import Sequence

from copydesk.results.effects import FEWEST_IN_ALL, Effect
from copydesk.results.performance import Group
from copydesk.results.traits import posts_with
from copydesk.text.wording import counted

_HEADINGS = {
    "account": "By account",
    "hour": "By hour",
    "format": "By format",
    "angle": "By angle (model-labelled)",
}


def effect_in_words(effect: Effect) -> str:
    which = posts_with(effect.factor, effect.trait)
    labelled = ", model-labelled" * (effect.factor == "angle")
    return (
        f"{which[0].upper()}{which[1:]} got about {effect.times:g}× the engagement of the others "
        f"({effect.posts:,} posts against {effect.others:,}{labelled})."
    )


def no_effect_in_words(sample: int) -> str:
    if sample < FEWEST_IN_ALL:
        return (
            f"Too few posts have comparable figures to say what does better: {sample} of the "
            f"{FEWEST_IN_ALL} that it takes."
        )
    return f"In {sample:,} posts, no hour, format or angle did better than chance would explain."


def groups_in_words(groups: Sequence[Group]) -> dict[str, list[str]]:
    """Under a heading for each factor that has any."""
    words: dict[str, list[str]] = {}
    for group in groups:
        is_a_count = group.factor == "account"
        figure = engagements(group.median) if is_a_count else f"{group.median:.1f}×"
        said = f"{group.name}: {figure} ({counted(group.posts, 'post')})"
        words.setdefault(_HEADINGS[group.factor], []).append(said)
    return words


def engagements(number: float) -> str:
    return counted(round(number), "engagement")
