"""The weekly report, and the answer to “what worked?”."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from bot.slack.buttons import Press
from bot.views.blocks import (
    Block,
    Message,
    actions,
    bullets,
    button,
    escape,
    line,
    link,
    note,
    plain,
    rich,
    words,
)
from bot.views.chart import alt_text, bar_in_words, title_of
from bot.views.listing import Listed
from copydesk.calendar.slots import WEEKDAYS, day_name
from copydesk.networks import NETWORKS
from copydesk.results.sentences import (
    effect_in_words,
    engagements,
    groups_in_words,
    no_effect_in_words,
)
from copydesk.text.wording import counted, listed, shortened
from scheduler.reports.records import Content, Gaps, Ranked, Report, WeeklyChoice

_MOST_LINES = 24
_ENGAGEMENT = "Engagement is likes, comments, shares and saves. The newest posts are still gaining."
_LOOKS_BACK = "This takes in the months before too, on all networks."
_MEDIANS = (
    "These are medians, and 1.0× is an account's usual post. A difference may be chance unless it "
    "is under What does better."
)


def report_message(
    report: Report,
    content: Content,
    posts: Mapping[str, Listed],
    chart_id: str | None,
    choice: WeeklyChoice,
) -> Message:
    heading = "Weekly report" if report.is_weekly else "What worked"
    on = listed(NETWORKS[network].name for network in report.networks)
    days = f"{day_name(report.first)} to {day_name(report.last)}" + (f", on {on}" if on else "")
    if not content.planned:
        nothing = f"No post was planned or went out from {days}."
        return Message(escape(nothing), [rich(line(words(nothing)))])
    tally = _tally(content)
    blocks = [{"type": "header", "text": plain(heading)}, note(days), rich(line(words(tally)))]
    blocks += _list("Best", [_post(each, posts[each.post]) for each in content.best])
    blocks += _list("Weakest", [_post(each, posts[each.post]) for each in content.worst])
    blocks += _list("How each did", [_post(each, posts[each.post]) for each in content.unranked])
    if chart_id:
        alt = shortened(alt_text(content.bars), 2000)
        blocks.append({"type": "image", "slack_file": {"id": chart_id}, "alt_text": alt})
    title = "The chart in words" if chart_id else title_of(content.bars)
    blocks += _list(title, _lines(map(bar_in_words, content.bars)))
    blocks += [note(_ENGAGEMENT)] * bool(content.best or content.unranked)
    for title, groups in groups_in_words(content.groups).items():
        blocks += _list(title, _lines(groups[:_MOST_LINES]))
    blocks += [note(_MEDIANS)] * bool(content.groups)
    if content.measured or content.sample:
        found = [*map(effect_in_words, content.effects)] or [no_effect_in_words(content.sample)]
        blocks += _list("What does better", _lines(found))
        blocks.append(note(_LOOKS_BACK))
    if content.gaps:
        blocks += _list("The next seven days", _lines(_gaps(content.gaps)))
    blocks += _suggestions(report, content)
    if choice.latest.get(report.place) == report.id:
        blocks += _switch(report, choice)
    return Message(escape(f"{heading}: {tally}"), blocks)


def _tally(content: Content) -> str:
    said = f"{content.posted:,} of {counted(content.planned, 'planned post')} went out"
    rest = listed(f"{count:,} {fate}" for fate, count in content.others.items())
    unmeasured = content.posted - content.measured
    unknown = f" No figures yet for {counted(unmeasured, 'post')}." if unmeasured else ""
    return f"{said}{f', with {rest}' if rest else ''}.{unknown}"


def _post(ranked: Ranked, item: Listed) -> Block:
    post = item.post
    usual = "" if ranked.usual is None else f", where {round(ranked.usual):,} is usual"
    return line(
        link(post.live.link or item.url, shortened(post.words.parts[0], 70)),
        words(f"\n{post.where}, {_short(ranked.day)}\n{engagements(ranked.engagement)}{usual}"),
    )


def _short(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()]} {day.day} {day:%b}"


def _gaps(gaps: Gaps) -> list[str]:
    if not gaps.planned:
        return ["Nothing is planned."]
    waiting = f", {gaps.unapproved:,} of them not approved yet" if gaps.unapproved else ""
    days = listed(map(_short, gaps.days))
    return [
        f"{counted(gaps.planned, 'post')} planned{waiting}.",
        *([f"Nothing on {days}."] if days else []),
        *([f"Nothing for {listed(gaps.accounts[:_MOST_LINES])}."] if gaps.accounts else []),
    ]


def _suggestions(report: Report, content: Content) -> list[Block]:
    blocks = []
    for position, each in enumerate(content.suggestions):
        title = [line(words("Suggestions", "bold"))] * (position == 0)
        press = Press(verb="start_suggestion", subject=report.id, seen=str(position))
        blocks.append(rich(*title, line(words(each.reason))))
        blocks.append(
            note(f"Started by <@{each.started_by}>.")
            if each.started_by
            else actions(button(each.label, press))
        )
    return blocks


def _switch(report: Report, choice: WeeklyChoice) -> list[Block]:
    is_on = report.place in choice.goes_to
    label, verb = ("Turn off", "report_off") if is_on else ("Turn on", "report_on")
    state = "This report comes on Mondays." if is_on else "The weekly report is off here."
    return [
        {"type": "divider"},
        note(f"<@{choice.off_by}> turned the weekly report off." if choice.off_by else state),
        actions(button(label, Press(verb=verb, subject=report.id))),
    ]


def _lines(texts: Iterable[str]) -> list[Block]:
    return [line(words(text)) for text in texts]


def _list(title: str, lines: Sequence[Block]) -> list[Block]:
    return [rich(line(words(title, "bold")), bullets(lines))] if lines else []
