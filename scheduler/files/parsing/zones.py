"""Time zones as people write them."""

import re
from datetime import timedelta, timezone
from functools import cache
from zoneinfo import available_timezones

from copydesk.text.wording import shortened
from scheduler.files.parsing.sheet import BadCell

OFFSET = re.compile(r"(?:utc|gmt)? ?([-+−])(0?\d|1[0-4])(?::?([0-5]\d))?")
# People write EST all year round. CST and IST each name several zones, so they are not here.
SHORT_NAMES = {
    "America/New_York": "et est edt eastern",
    "America/Chicago": "ct cdt central",
    "America/Denver": "mt mst mdt mountain",
    "America/Los_Angeles": "pt pst pdt pacific",
    "UTC": "gmt",
    "Europe/London": "bst uk",
    "Europe/Berlin": "cet cest",
    "Asia/Shanghai": "beijing china 北京时间",
    "Asia/Singapore": "sgt",
    "Asia/Tokyo": "jst",
    "Australia/Sydney": "aest aedt",
}


def read_zone(cell: str) -> str | timezone:
    """A zone's name, or a bare offset."""
    name = re.sub(r"(?: standard| daylight)? time$", "", " ".join(cell.lower().split()))
    if name == "z":
        return timezone(timedelta())
    if offset := OFFSET.fullmatch(name):
        size = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(size if offset[1] == "+" else -size)
    if zone := _names().get(name.replace(" ", "_")):
        return zone
    raise BadCell(
        f"“{shortened(cell, 40)}” is not a clear time zone. Use a name such as Europe/London."
    )


@cache
def official_zones() -> frozenset[str]:
    return frozenset(available_timezones())


@cache
def _names() -> dict[str, str]:
    zones = sorted(official_zones())
    regions = ("Africa/", "America/", "Asia/", "Australia/", "Europe/", "Pacific/")
    return (
        {zone.rsplit("/")[-1].lower(): zone for zone in zones if zone.startswith(regions)}
        | {zone.lower(): zone for zone in zones}
        | {name: zone for zone, names in SHORT_NAMES.items() for name in names.split()}
    )
