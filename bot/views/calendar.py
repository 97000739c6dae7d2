"""The calendar card."""

from collections.abc import Container, Sequence
from datetime import datetime
from itertools import groupby
from zoneinfo import ZoneInfo

from bot.slack.buttons import Press
from bot.views.blocks import (
    Block,
    Message,
    actions,
    button,
    labelled,
    line,
    link,
    note,
    rows,
    section,
    words,
)
from bot.views.listing import Listed, state_of
from copydesk.calendar.slots import day_name
from copydesk.posts.post import Post
from copydesk.posts.zones import team_zone
from copydesk.text.wording import counted, shortened


def calendar_card(listed: Sequence[Listed], now: datetime, colliding: Container[str]) -> Message:
    """Cards arrive as their drafts finish, so this is also the way to find one."""
    posts, urls = [post for post, _ in listed], {post.id: url for post, url in listed}
    zone = ZoneInfo(team_zone(posts))
    by_time = sorted(posts, key=lambda post: (post.at.timestamp() if post.at else 0, post.number))
    lines = []
    for day, group in groupby(by_time, lambda post: post.at and post.at.astimezone(zone).date()):
        lines.append(line(words(day_name(day) if day else "Counted from approval", "bold")))
        for post in group:
            clock = f"{post.at.astimezone(zone):%H:%M}  " if post.at else ""
            state = state_of(post, now) + " · ⚠️ collides" * (post.id in colliding)
            name = link(urls[post.id], f"{clock}Post {post.number} · {post.where}")
            opening = words(shortened(post.text, 40), "italic")
            lines.append(line(name, words(f"{_own_time(post, zone)} · {state}  "), opening))
    heading = f"*Calendar*  ·  {counted(len(posts), 'post')}  ·  {zone.key}"
    blocks = [section(heading), *rows(lines), *_shot_list(by_time)]
    ready = [post for post in posts if post.is_ready(now)]
    if left_out := [post for post in posts if post.state == "draft" and not post.is_ready(now)]:
        is_a_wait = all(p.but(verification=None).is_ready(now) for p in left_out)
        why = " until the verifier has finished" if is_a_wait else ": see the cards"
        blocks.append(note(f"{counted(len(left_out), 'draft')} left out of Approve all{why}."))
    if ready:
        seen = ",".join(f"{post.number}.{post.version}" for post in ready)
        press = Press(verb="approve_all", subject=posts[0].thread, seen=seen)
        blocks.append(actions(button("Approve all", press, "primary")))
    return Message(f"Calendar: {counted(len(posts), 'post')}", blocks)


def _own_time(post: Post, zone: ZoneInfo) -> str:
    """As its card gives it, where that is on another clock."""
    if not post.at:
        return ""
    own = post.at.astimezone(ZoneInfo(post.zone))
    is_the_same = own.utcoffset() == post.at.astimezone(zone).utcoffset()
    return "" if is_the_same else f" · {own:%a %H:%M} in {post.zone}"


def _shot_list(posts: Sequence[Post]) -> list[Block]:
    shots = [
        labelled(f"Post {post.number}, {post.when}", wanted)
        for post in posts
        if not (post.pictures or post.is_closed) and (wanted := _to_shoot(post))
    ]
    return [section("*Shot list*"), *rows(shots)] if shots else []


def _to_shoot(post: Post) -> str:
    """Slides and scripts are too long to repeat, sixty times over."""
    wanted = [f"{post.shot} Alt text: {post.alt or 'none yet'}"] * bool(post.shot)
    wanted += [f"{counted(len(post.extras.slides), 'slide')}, on its card."] * bool(
        post.extras.slides
    )
    wanted += ["A video, from the script on its card."] * bool(post.extras.script)
    return " ".join(wanted)
