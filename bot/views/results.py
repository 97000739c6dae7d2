"""A post's figures, the form for them, and the message that asks for some."""

from collections.abc import Sequence

from bot.slack.buttons import Press, press_on
from bot.views.blocks import (
    Block,
    Message,
    actions,
    button,
    labelled,
    line,
    link,
    note,
    plain,
    rows,
    section,
    words,
)
from bot.views.fields import field, form
from bot.views.listing import Listed
from copydesk.calendar.slots import local_time
from copydesk.posts.post import Post
from copydesk.results.measurements import Measurement
from copydesk.results.typed import asked_for
from copydesk.text.wording import counted, shortened

_LABELS = {"impressions": "Impressions or views", "shares": "Shares or reposts"}


def result_lines(post: Post) -> list[Block]:
    live = post.live
    lines = [
        line(
            words("Results  ", "bold"),
            words(f"{each.figures.in_words}\n"),
            words(origin(each, post.zone), "italic"),
        )
        for each in live.shown
    ]
    if live.results:
        lines.append(labelled("Note" if lines else "Results", live.results))
    if live.trouble and not live.measured("hand"):
        lines.append(labelled("Not updated" if live.latest else "Figures unknown", live.trouble))
    return lines


def origin(measurement: Measurement, zone: str) -> str:
    return f"From {measurement.source}, {local_time(measurement.at, zone)}"


def results_in_a_list(post: Post, *, is_being_fetched: bool) -> str:
    live = post.live
    said = [f"{each.figures.in_words}. {origin(each, post.zone)}" for each in live.shown]
    said += [f"Note: {live.results}" if said else live.results] * bool(live.results)
    if is_being_fetched:
        said.append("New figures are on their way")
    elif live.trouble and not live.measured("hand"):
        said.append(f"{'Not updated' if live.latest else 'Figures unknown'}: {live.trouble}")
    where = ". You can add them on its card" * bool(figures_button(post))
    return "\n".join(said) or f"No figures yet{where}"


def figures_button(post: Post) -> list[Block]:
    label = "Edit figures" if post.live.measured("hand") else "Add figures"
    return [button(label, press_on(post, "figures"))] * post.takes_typed_figures


def figures_form(press: Press, post: Post) -> Block:
    typed = post.live.measured("hand")
    known = typed.figures.known if typed else {}
    fields = [
        field(
            name,
            _LABELS.get(name, name.capitalize()),
            {"type": "plain_text_input", "max_length": 20, "placeholder": plain("Unknown")}
            | ({"initial_value": f"{known[name]:,}"} if name in known else {}),
            optional=True,
        )
        for name in asked_for(post.network)
    ]
    about = [labelled(post.name, shortened(post.text, 100))]
    about += [line(link(post.live.link))] * bool(post.live.link)
    hint = note("Leave empty what you do not know. It will not count as zero.")
    return form(press, post.thread, "How did it do?", "Save", [*rows(about), hint, *fields])


def figures_wanted_message(id: str, listed: Sequence[Listed], *, is_stopped: bool) -> Message:
    heading = "How did this post do?" if len(listed) == 1 else "How did these posts do?"
    blocks = [section(f"*{heading}*")]
    for item in listed:
        post = item.post
        live = [line(words("Live at  ", "bold"), link(post.live.link))] * bool(post.live.link)
        blocks += rows([item.line(), *live, *result_lines(post)])
        blocks += [actions(each) for each in figures_button(post)]
    if is_stopped:
        remark, choice = "I will not ask you about later posts.", "Ask me again"
    else:
        remark, choice = "I cannot fetch these. Add them above; I ask only once.", "Stop asking me"
    press = Press(verb="ask_for_figures", subject=id, seen="on" if is_stopped else "off")
    blocks.append(section(remark) | {"accessory": button(choice, press)})
    return Message(f"{heading} Please add the figures of {counted(len(listed), 'post')}.", blocks)
