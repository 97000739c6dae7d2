"""The message that opens an instalment's thread, and the question about many new articles."""

from bot.slack.buttons import Press
from bot.views.blocks import (
    Message,
    actions,
    button,
    escape,
    line,
    link,
    note,
    rich,
    rows,
    section,
    words,
)
from copydesk.calendar.slots import day_name, local_time
from copydesk.conversations.places import is_in_a_dm
from copydesk.series.records import Flood, Instalment, Series
from copydesk.text.wording import counted


def instalment_message(instalment: Instalment, series: Series, series_url: str) -> Message:
    plan, article, timing = instalment.plan, instalment.article, instalment.plan.timing
    if article:
        heading = f"{plan.title}: {article.title}"
        title = line(words(f"📰 {plan.title}: ", "bold"), link(article.link, article.title))
    else:
        day = day_name(timing.day_of(instalment.at or instalment.missed or instalment.made_at))
        heading = f"{plan.title}, for {day}"
        title = line(words(f"🔁 {plan.title}", "bold"), words(f", for {day}"))
    blocks = [rich(title)]
    if instalment.missed:
        gone = local_time(instalment.missed, timing.zone)
        late = f"I was not running in time for {gone}, so it goes out once it is approved."
        blocks.append(rich(line(words(late))))
    drafts = "The drafts are" if plan.posts[1:] else "The draft is"
    about = series_url and f"<{series_url}|About this {series.noun}>"
    mention = f"<@{instalment.by.id}>"
    blocks.append(note(f"{mention} {drafts} in this thread, for approval.", about))
    return Message(f"{mention} {escape(heading)}", blocks)


def flood_card(flood: Flood, series: Series) -> Message:
    count = counted(len(flood.articles) + flood.more, "new article")
    if flood.is_replaced:
        return Message("New articles", [note("Replaced by a newer question below.")])
    mention, title = f"<@{series.owner.id}>", series.plan.title
    blocks = [rich(line(words(f"{title} has {count}. ", "bold"), words(flood.why)))]
    if not flood.closed_by:
        blocks.append(section(f"{mention} Which should I draft?"))
    buttons = []
    lines = []
    for number, article in enumerate(flood.articles, 1):
        is_picked = article.key in flood.picked
        chosen = words("  ✅ Chosen" * is_picked)
        lines.append(line(words(f"{number}. "), link(article.link, article.title), chosen))
        if not is_picked:
            press = Press(verb="flood_draft", subject=flood.id, seen=article.key)
            buttons.append(button(f"Draft {number}", press) | {"action_id": f"draft{number}"})
    blocks += rows(lines)
    if flood.more:
        older = f"And {flood.more:,} more. For a post about one, send me its link."
        blocks.append(note(older))
    if flood.closed_by:
        blocks.append(
            note(f"<@{flood.closed_by}> skipped {'the rest' if flood.picked else 'them'}.")
        )
    elif buttons:
        skip = Press(verb="flood_skip", subject=flood.id, seen=str(flood.version))
        blocks.append(
            actions(*buttons, button("Skip the rest" if flood.picked else "Skip them all", skip))
        )
    summary = f"{mention} {escape(title)} has {count}"
    return Message(summary, blocks, in_channel_too=not is_in_a_dm(flood.thread))
