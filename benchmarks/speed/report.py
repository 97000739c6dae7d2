"""Rows of the table."""

import math
import operator
from statistics import median

HEADING = "| Measure | Measured | Target | Met | Runs |\n|---|---|---|---|---|"
_HOLDS = {
    "at most": operator.le,
    "under": operator.lt,
    "at least": operator.ge,
    "over": operator.gt,
}


def percentile(values, share):
    return sorted(values)[math.ceil(len(values) * share / 100) - 1]


def row(measure, values, form, rule=None, limit=None):
    """The median of one value from each run. Without a rule, it is only reported."""
    value = median(values)
    target = f"{rule} {form.format(limit)}" if rule else ""
    met = ("yes" if _HOLDS[rule](value, limit) else "**no**") if rule else ""
    return f"| {measure} | {form.format(value)} | {target} | {met} | {len(values)} |"
