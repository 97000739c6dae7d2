"""Up to three things to try next, each with the request that its button makes."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from datetime import time
from typing import get_args

from copydesk.calendar.days import Weekday
from copydesk.calendar.when import When
from copydesk.networks import NETWORKS
from copydesk.posts.post import Post
from copydesk.requests import Write
from copydesk.results.effects import FACTORS, FEWEST_POSTS, Effect
from copydesk.results.figures import Result
from copydesk.results.performance import Scored
from copydesk.results.traits import ANGLES, FORMATS
from copydesk.text.language_codes import language_code
from copydesk.text.wording import counted, listed, shortened
from scheduler.reports.records import Gaps, Suggestion

_MOST = 3
_STANDS_OUT = 1.5
_MOST_ACCOUNTS = 3
_IN_FORMAT: dict[str, dict[str, object]] = {
    "picture": {"with_pictures": True},
    "thread": {"as_threads": True},
    "carousel": {"extras": ["slides"]},
    "video": {"extras": ["script"]},
}


def suggestions_for(
    effects: Sequence[Effect],
    scored: Sequence[Scored],
    best: Sequence[Scored],
    lately: Sequence[Result],
    gaps: Gaps | None,
    unused: Sequence[Post],
) -> list[Suggestion]:
    found = [
        _more_of(effects, scored),
        _fill(gaps, unused, [each.post for each in lately]) if gaps else None,
        *(_follow_up(each) for each in best),
        _another_hour(scored),
    ]
    return [suggestion for suggestion in found if suggestion][:_MOST]


async def in_the_language_of(
    posts: Sequence[Post], suggestions: Sequence[Suggestion]
) -> Sequence[Suggestion]:
    """Posts follow their brief's language, and these briefs are in English."""
    latest = " ".join(post.text[:500] for post in posts[-5:])
    code = await asyncio.to_thread(language_code, latest) if suggestions else ""
    if code in ("", "en"):
        return suggestions
    wish = f"Write in the language whose ISO code is “{code}”."
    return [each.but(brief=f"{each.brief} {wish}") for each in suggestions]


def _more_of(effects: Sequence[Effect], scored: Sequence[Scored]) -> Suggestion | None:
    best = {f: next((e.trait for e in effects if e.factor == f), "") for f in FACTORS}
    hour, format, angle = best["hour"], best["format"], best["angle"]
    posts = [each.post for each in scored if not format or each.traits["format"] == format]
    if not (effects and (accounts := _busiest(posts))):
        return None
    what = FORMATS.get(format, "posts")
    leaning = f", leaning on {ANGLES[angle]}" if angle else ""
    when = When(times=[time.fromisoformat(hour)]) if hour else None
    return Suggestion(
        reason=f"Do more of what works: 3 {what}{f' at {hour}' if hour else ''}{leaning}.",
        label="Plan more of these",
        brief=f"Plan 3 {what} on {_named(accounts)}, from what the brand kit says{leaning}.",
        request=_write("More of what works", 3, accounts, when=when, **_IN_FORMAT.get(format, {})),
    )


def _fill(gaps: Gaps, unused: Sequence[Post], lately: Sequence[Post]) -> Suggestion | None:
    if not ((gaps.days or unused) and (accounts := _busiest(unused or lately))):
        return None
    weekdays = [get_args(Weekday)[day.weekday()] for day in gaps.days]
    # A second post for one empty day would land in the week after.
    count = max(len(accounts), len(weekdays) or 2)
    wanted = f"Plan {counted(count, 'post')} on {_named(accounts)}"
    days = f", on {listed(weekdays)}" if weekdays else ""
    when = When(weekdays=weekdays) if weekdays else None
    return Suggestion(
        reason=f"{wanted}{days}.",
        label="Fill the gap",
        brief=f"{wanted}, from what the brand kit says.",
        request=_write("The coming days", count, accounts, when=when),
    )


def _follow_up(best: Scored) -> Suggestion | None:
    if best.usual is None or best.times_usual < _STANDS_OUT or not _busiest([best.post]):
        return None
    return Suggestion(
        reason=f"“{shortened(best.post.words.parts[0], 60)}” did far better than usual. Follow it "
        f"up with 2 more on {best.post.where}, from new angles.",
        label="Follow it up",
        brief=f"Plan 2 posts on {best.post.where} that take the quoted post's subject further. "
        "Do not repeat it.",
        quoted=best.post.text,
        request=_write("A follow-up", 2, [best.post]),
    )


def _another_hour(scored: Sequence[Scored]) -> Suggestion | None:
    """A team that always posts at one hour can never learn of a better one."""
    hours = Counter(each.traits["hour"] for each in scored)
    hour, count = next(iter(hours.most_common(1)), ("", 0))
    accounts = _busiest([each.post for each in scored])
    if count < 2 * FEWEST_POSTS or len(scored) - count >= FEWEST_POSTS or not accounts:
        return None
    other = time(17 if hour < "13:00" else 9)
    return Suggestion(
        reason=f"Try 3 posts at {other:%H:%M}. {count} of {len(scored)} went out at {hour}, so "
        "there is little to compare that with.",
        label="Try that hour",
        brief=f"Plan 3 posts on {_named(accounts)}, from what the brand kit says.",
        request=_write("Another hour", 3, accounts, when=When(times=[other])),
    )


def _busiest(posts: Sequence[Post]) -> list[Post]:
    """The latest post of each of the most used social accounts."""
    social = [post for post in posts if NETWORKS[post.network].is_social]
    latest = {post.place: post for post in social}
    counts = Counter(post.place for post in social)
    return [latest[place] for place, _ in counts.most_common(_MOST_ACCOUNTS)]


def _named(accounts: Sequence[Post]) -> str:
    return listed(post.where for post in accounts)


def _write(title: str, count: int, accounts: Sequence[Post], **fields: object) -> Write:
    names = [post.account.name for post in accounts if post.account and post.account.has_others]
    networks = [post.network for post in accounts]
    return Write(title=title, count=count, networks=networks, accounts=names).but(**fields)
