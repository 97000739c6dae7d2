"""The warning for a post that names a day, and would go out on another."""

from collections.abc import Sequence

from copydesk.text.wording import listed

_MOST_NAMED = 5


def day_warning(days: Sequence[str]) -> str:
    """Plain text."""
    named = [f"“{day}”" for day in days[:_MOST_NAMED]]
    more = [f"{len(days) - _MOST_NAMED} more"] * (len(days) > _MOST_NAMED)
    return f"⚠️ It says {listed([*named, *more])}. Is that still right?"
