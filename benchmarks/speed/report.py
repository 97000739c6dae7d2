"""Rows of the table."""

import math
import operator
from statistics import median
from typing import NamedTuple

HEADING = "| Measure | Median | Range | Target | Met |\n|---|---|---|---|---|"
_HOLDS = {
    "at most": operator.le,
    "under": operator.lt,
    "at least": operator.ge,
    "over": operator.gt,
}


def percentile(values, share):
    return sorted(values)[math.ceil(len(values) * share / 100) - 1]


class Row(NamedTuple):
    """One value from each run. Without a rule, it is only reported."""

    measure: str
    values: list[float]
    form: str
    rule: str | None = None
    limit: float | None = None

    def __str__(self):
        value, shown = median(self.values), self.form.format
        low, high = shown(min(self.values)), shown(max(self.values))
        spread = "" if low == high else f"{low} to {high}"
        target = met = ""
        if self.rule:
            target = f"{self.rule} {shown(self.limit)}"
            met = "yes" if _HOLDS[self.rule](value, self.limit) else "**no**"
        return f"| {self.measure} | {shown(value)} | {spread} | {target} | {met} |"


def repeated(measure):
    """Runs a measure as often as asked, and pools the values of each of its rows."""

    async def pooled(options):
        runs = [[row async for row in measure(options)] for _ in range(options.runs)]
        for rows in zip(*runs, strict=True):
            yield rows[0]._replace(values=[value for row in rows for value in row.values])

    return pooled
