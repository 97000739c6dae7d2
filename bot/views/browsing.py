"""The selects and page buttons of the Home tab and /copydesk."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import Any, Literal

from bot.home.browsing import WEEK, Browsing
from bot.views.blocks import Block, actions, plain
from copydesk.brands.brand import Brand
from copydesk.networks import NETWORKS
from copydesk.outbox.listings import Page

ACTION = "browse:"
_WEEKS_AROUND = range(-4, 7)
_NEAR_WEEKS = {-1: "Last week", 0: "This week", 1: "Next week"}
_STATES = {
    "any": "Any state",
    "draft": "Drafts",
    "scheduled": "Approved",
    "due": "Due",
    "posted": "Posted",
    "missed": "Missed",
    "unknown": "Unknown",
    "skipped": "Skipped",
}


def filters(chosen: Browsing, today: date) -> Block:
    networks = {"any": "Any network"} | {id: network.name for id, network in NETWORKS.items()}
    selects = actions(
        _select("week", _weeks(chosen, today), str(chosen.week)),
        _select("network", networks, chosen.network),
        _select("state", _STATES, chosen.state),
    )
    # Under the same block id, Slack would keep showing what was picked before.
    return selects | {"block_id": chosen.but(waiting=None, calendar=None).pack()}


def brand_menu(chosen: Browsing, brands: Sequence[Brand]) -> Block:
    names = {"any": "All brands"} | {brand.id: brand.name for brand in brands}
    menu = actions(_select("brand", names, chosen.brand))
    # No two blocks may share an id, and the filters have this one without the space.
    return menu | {"block_id": chosen.but(waiting=None, calendar=None).pack() + " "}


def page_buttons(
    chosen: Browsing, name: Literal["waiting", "calendar"], page: Page[Any]
) -> list[Block]:
    buttons = [
        {
            "type": "button",
            "text": plain(label),
            "action_id": f"{ACTION}{name}:{label.lower()}",
            "value": chosen.but(**{name: cursor}).pack(),
        }
        for label, cursor in {"Previous": page.previous, "Next": page.next}.items()
        if cursor
    ]
    return [actions(*buttons)] if buttons else []


def chosen_by(action: Mapping[str, Any]) -> Browsing:
    """A new filter starts from the first page."""
    if action["type"] == "button":
        return Browsing.model_validate_json(action["value"])
    change = {action["action_id"].removeprefix(ACTION): action["selected_option"]["value"]}
    return Browsing.model_validate_json(action["block_id"]).but(**change)


def _weeks(chosen: Browsing, today: date) -> dict[str, str]:
    """Those around the chosen one, so that picking the first or last offers more."""
    this = today - timedelta(days=today.weekday())
    middle = chosen.week if isinstance(chosen.week, date) else this
    weeks = {"any": "Any week"}
    for monday in sorted({this, *(middle + step * WEEK for step in _WEEKS_AROUND)}):
        near = _NEAR_WEEKS.get((monday - this) // WEEK)
        weeks[str(monday)] = near or f"Week of {monday.day} {monday:%b %Y}"
    return weeks | {"undated": "No date yet"}


def _select(name: str, labels: Mapping[str, str], chosen: str) -> Block:
    # A network can be taken away while a list of its posts is on show.
    labels = {**labels, chosen: labels.get(chosen, chosen)}
    options = {value: {"text": plain(label), "value": value} for value, label in labels.items()}
    return {
        "type": "static_select",
        "action_id": f"{ACTION}{name}",
        "placeholder": plain(name.capitalize()),
        "options": list(options.values()),
        "initial_option": options[chosen],
    }
