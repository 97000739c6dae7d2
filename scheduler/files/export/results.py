"""A post's results in an exported file. An unknown figure is null or an empty cell."""

from datetime import UTC

from copydesk.posts.values import Live
from copydesk.results.measurements import Figures, Measurement

COLUMNS = (*Figures.model_fields, "figures_source", "figures_at", "results_note")


def as_json(live: Live) -> dict[str, object]:
    measurements = [each.model_dump() | {"at": _time(each)} for each in live.measurements]
    return {
        **({"measurements": measurements} if measurements else {}),
        **({"results_note": live.results} if live.results else {}),
    }


def as_cells(live: Live) -> list[str]:
    """The latest figures."""
    latest = live.latest
    known = latest.figures.known if latest else {}
    origin = [latest.source, _time(latest)] if latest else ["", ""]
    return [*(str(known.get(name, "")) for name in Figures.model_fields), *origin, live.results]


def _time(measurement: Measurement) -> str:
    return f"{measurement.at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
