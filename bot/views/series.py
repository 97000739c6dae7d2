"""The card of a series or a feed, and the list of them."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.slack.buttons import Press
from bot.views.blocks import (
    Block,
    Message,
    actions,
    button,
    escape,
    labelled,
    line,
    link,
    note,
    passage,
    plain,
    rich,
    section,
    words,
)
from bot.views.fields import form, text_field
from copydesk.accounts.roster import Roster
from copydesk.calendar.slots import day_name
from copydesk.campaigns.plans import with_account_notes
from copydesk.series.records import CHANGE, MOST_WAITING, Feed, Series
from copydesk.series.rhythm import drafting_time
from copydesk.text.wording import counted, listed, shortened

_BRIEF = 600
_HOW = "To start one, tell me: “A tip every Friday on LinkedIn, keep it going”."


class ListedSeries(NamedTuple):
    series: Series
    url: str
    # Its name, on a page that lists several.
    brand: str = ""


def series_card(series: Series, roster: Roster, spent: int, budget: int) -> Message:
    posts, unknown = with_account_notes(series.plan.posts, roster)
    plan, heading = series.plan.but(posts=posts), f"{series.noun.capitalize()}: {series.plan.title}"
    facts = {"Posts": plan.lineup, "When": series.rhythm[0].upper() + series.rhythm[1:]}
    facts |= _of_a_feed(series.feed) if series.feed else {"Next": _next(series)}
    if series.state != "ended":
        facts["⚠️ Account"] = "\n".join(unknown)
    if not series.repeats:
        facts["You asked"] = _asked(plan.brief)
    blocks = [
        {"type": "header", "text": plain(heading)},
        rich(*(labelled(label, text) for label, text in facts.items() if text)),
    ]
    if series.repeats:
        blocks += passage(series.repeats.words.words.laid_out, "quote")
    if series.state == "proposed":
        chose = f"I chose {listed(plan.assumed)}." if plan.assumed else ""
        blocks.append(note(" ".join(filter(None, [chose, _terms(series, budget)]))))
    elif series.approved_by:
        used = f"{spent:,} of {budget:,} tokens this month"
        made = counted(series.instalments, "article" if series.feed else "instalment")
        blocks.append(note(f"✅ Approved by <@{series.approved_by}>", f"{made} so far", used))
    blocks += _trouble(series)
    if series.state in ("held", "ended"):
        blocks.append(note(_stopped(series)))
    if buttons := _buttons(series):
        blocks.append(actions(*buttons))
    return Message(escape(heading), blocks)


def _asked(brief: str) -> str:
    first, *changes = brief.split(CHANGE)
    return "\nThen: ".join(shortened(each, _BRIEF) for each in [first, *changes[-3:]])


def _of_a_feed(feed: Feed) -> dict[str, str]:
    watched = f"{feed.title}, at {feed.url}" if feed.title else feed.url
    return {"Watches": watched, "Its latest": feed.newest}


def _next(series: Series) -> str:
    if not (at := series.next_at):
        return ""
    timing, drafted = series.plan.timing, drafting_time(series, at)
    goes_out = day_name(timing.day_of(at))
    if series.rest or series.state == "held":
        return goes_out * bool(series.held_until)
    if series.state == "proposed" and drafted <= series.began_at:
        return f"{goes_out}, drafted once this is approved"
    return f"{goes_out}, drafted on {day_name(timing.day_of(drafted))}"


def _terms(series: Series, budget: int) -> str:
    if series.feed:
        each = "Each new article gets a thread in this channel. Earlier ones are left alone."
    elif series.repeats:
        each = "Each time, these words are checked against the brand kit as it is then."
    else:
        each = "Each instalment gets a thread in this channel."
    return (
        f"{each} Every post waits for approval. I stop drafting if {MOST_WAITING} go "
        f"unanswered, or if it uses {budget:,} tokens in a month."
    )


def _trouble(series: Series) -> list[Block]:
    feed, lines = series.feed, [f"💤 {series.rest.words}"] if series.rest else []
    if feed and series.state != "ended":
        if feed.trouble and (feed.is_reported or not feed.read_at):
            lines.append(f"⚠️ I cannot read it. {feed.trouble}")
        elif not feed.read_at:
            lines.append("Reading the feed…")
    return [rich(*(line(words(text)) for text in lines))] if lines else []


def _stopped(series: Series) -> str:
    if series.state == "held":
        until = series.held_until
        ends = f" until {day_name(series.plan.timing.day_of(until))}" if until else ""
        return f"⏸️ On hold{ends}, by <@{series.stopped_by}>."
    if not series.stopped_by:
        return "It has ended, as its dates have run out."
    return f"{'Ended' if series.approved_by else 'Cancelled'} by <@{series.stopped_by}>."


def _presses(series: Series) -> dict[str, Press]:
    verbs = {}
    if series.state == "proposed":
        if not series.feed or series.feed.read_at:
            verbs["Approve plan"] = "approve"
        elif series.feed.trouble:
            verbs["Try again"] = "now"
        verbs |= {"Change": "change", "Cancel": "cancel"}
    elif series.state != "ended":
        if series.state == "held" or series.rest:
            verbs["Resume"] = "resume"
        elif series.feed or series.next_at:
            verbs["Check now" if series.feed else "Draft the next now"] = "now"
        verbs |= {"Change": "change", **({"Hold": "hold"} if series.state == "on" else {})}
        verbs["End"] = "end"
    seen = series.version if series.state == "proposed" else series.instalments
    return {
        label: Press(verb=f"series_{verb}", subject=series.id, seen=str(seen))
        for label, verb in verbs.items()
    }


def _buttons(series: Series) -> list[Block]:
    return [
        button(label, press, "primary" if label in ("Approve plan", "Resume") else None)
        for label, press in _presses(series).items()
    ]


def series_list(every: Sequence[ListedSeries], most: int | None = None) -> list[Block]:
    blocks = [section("*Series and feeds*")]
    for series, url, brand in every[:most]:
        title = line(
            words(f"{brand}  " if brand else "", "bold"),
            link(url, series.plan.title),
            words(f"  ·  {_state(series)}"),
        )
        blocks.append(rich(title, line(words(f"{series.plan.lineup}, {series.rhythm}"))))
        # A plan is approved on its card, where all of it can be read.
        if series.state != "proposed":
            blocks.append(actions(*_buttons(series)))
    if most is not None and every[most:]:
        blocks.append(
            note(f"{len(every) - most} not listed here. In their channel, say “show series”.")
        )
    return blocks


def _state(series: Series) -> str:
    if series.rest:
        return series.rest.words
    if series.state != "on":
        return series.standing.capitalize()
    if series.feed:
        return "I cannot read its feed" if series.feed.is_reported else "Watching"
    return (
        f"Next to draft: {day_name(series.plan.timing.day_of(at))}"
        if (at := series.next_at)
        else "Running"
    )


def series_list_message(every: Sequence[ListedSeries]) -> Message:
    blocks = series_list(every) if every else [section(f"No series or feed is running. {_HOW}")]
    return Message("Series and feeds", blocks)


def change_series_form(press: Press, series: Series) -> Block:
    now = rich(labelled(series.plan.title, f"{series.plan.lineup}, {series.rhythm}"))
    wish = text_field("words", "What should change?", hint="Thursdays at 10, and on X too")
    return form(press, series.thread, f"Change {series.noun}", "Send", [now, wish])
