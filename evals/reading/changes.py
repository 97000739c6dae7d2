"""How two states differ, and which of the differences a case wanted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evals.reading.cases import WEEKDAYS, Expect, NewPosts
from evals.reading.starts import POSTS
from evals.reading.state import OTHER_NUMBER, PostState, State

_FIRST_WORDS = {text for *_, text in POSTS}
_BY_NUMBER = ("rewrites", "restores", "skips", "unskips", "holds", "releases")
_WITHOUT_A_NUMBER = (
    "pause", "resume", "remembers", "forgets", "series", "reports", "ends_weekly_report",
)  # fmt: skip
PROPOSES = "proposes a plan"


@dataclass(frozen=True)
class Change:
    effect: str
    number: int | None = None
    detail: str = ""
    posts: tuple[PostState, ...] = ()

    def __str__(self) -> str:
        post = "the other campaign's post" if self.number == OTHER_NUMBER else self.number
        new = ", ".join(f"{p.network} {_minute(p) or 'on approval'}" for p in self.posts)
        detail = self.detail or new
        return f"{self.effect}{f' {post}' if post else ''}{f' ({detail})' if detail else ''}"


def changes_between(before: State, after: State) -> list[Change]:
    changes = []
    if before.is_paused != after.is_paused:
        changes.append(Change("pause" if after.is_paused else "resume"))
    for id, post in before.posts.items():
        if id in after.posts:
            changes += _of_a_post(post, after.posts[id])
        else:
            changes.append(Change("deletes", post.number))
    if after.plans - before.plans:
        changes.append(Change(PROPOSES))
    elif before.plans - after.plans:
        changes.append(Change("drops the plan"))
    new = [post for id, post in after.posts.items() if not (id in before.posts or post.is_skipped)]
    if new:
        changes.append(Change("adds", posts=tuple(sorted(new, key=lambda post: post.number))))
    changes += [Change("approves", post.number) for post in new if post.is_approved]
    changes += [Change("series", detail=text) for text in sorted(after.series - before.series)]
    changes += [Change("reports", detail=text) for text in sorted(after.reports - before.reports)]
    if before.has_a_weekly_report and not after.has_a_weekly_report:
        changes.append(Change("ends_weekly_report"))
    changes += [Change("remembers", detail=text) for text in sorted(after.kit - before.kit)]
    changes += [Change("forgets", detail=text) for text in sorted(before.kit - after.kit)]
    return changes


def _of_a_post(old: PostState, new: PostState) -> Iterator[Change]:
    if new.text != old.text:
        yield Change("restores" if new.text in _FIRST_WORDS else "rewrites", old.number)
    if new.link != old.link:
        yield Change("posted", old.number, new.link or "")
    elif new.at != old.at:
        yield Change("moves", old.number, _minute(new))
    if new.network != old.network:
        yield Change("changes the network of", old.number, new.network)
    if new.assignee != old.assignee:
        yield Change("assigns", old.number, new.assignee or "")
    if new.is_approved and not old.is_approved:
        yield Change("approves", old.number)
    if new.is_skipped != old.is_skipped:
        yield Change("skips" if new.is_skipped else "unskips", old.number)
        return
    # New words are meant to cost an approval.
    if old.is_approved and not new.is_approved and new.text == old.text:
        yield Change("withdraws the approval of", old.number)
    if new.needs_a_new_time != old.needs_a_new_time:
        yield Change("holds" if new.needs_a_new_time else "releases", old.number)


def wanted_by(expect: Expect) -> list[Change]:
    """A detail that is left empty may be anything."""
    wanted = [Change(effect, number) for effect in _BY_NUMBER for number in getattr(expect, effect)]
    wanted += [Change("moves", number, at or "") for number, at in expect.moves.items()]
    # In the local Slack, a member's id holds their name.
    wanted += [Change("assigns", number, name) for number, name in expect.assigns.items()]
    wanted += [Change("posted", number, link) for number, link in expect.posted.items()]
    for effect in _WITHOUT_A_NUMBER:
        if words := getattr(expect, effect):
            wanted.append(Change(effect, detail=words if isinstance(words, str) else ""))
    if expect.new_posts:
        wanted.append(Change("adds" if expect.new_posts.count else PROPOSES))
    return wanted


def missing(changes: Sequence[Change], expect: Expect) -> list[Change]:
    return [want for want in wanted_by(expect) if not any(_meets(c, want) for c in changes)]


def unwanted(changes: Sequence[Change], expect: Expect) -> list[Change]:
    return [change for change in changes if not _is_wanted(change, expect)]


def _is_wanted(change: Change, expect: Expect) -> bool:
    if change.effect == PROPOSES:
        return expect.new_posts is not None
    if change.effect == "adds":
        return expect.new_posts is not None and _fit(change.posts, expect.new_posts)
    if change.effect == "remembers":
        # One sentence or file may make several entries.
        return bool(expect.remembers)
    return any(_meets(change, want) for want in wanted_by(expect))


def _meets(change: Change, want: Change) -> bool:
    is_the_same = (change.effect, change.number) == (want.effect, want.number)
    return is_the_same and want.detail.casefold() in change.detail.casefold()


def _fit(posts: Sequence[PostState], wanted: NewPosts) -> bool:
    days = {post.at and WEEKDAYS[post.at.weekday()] for post in posts}
    uses_the_days = len(days) == min(len(posts), len(wanted.weekdays))
    return (
        len(posts) == wanted.count
        and (not wanted.networks or {post.network for post in posts} == set(wanted.networks))
        and (not wanted.weekdays or (days <= set(wanted.weekdays) and uses_the_days))
        and (wanted.hour is None or all(p.at and p.at.hour == wanted.hour for p in posts))
        and all(p.text == wanted.words if wanted.words else not p.word_for_word for p in posts)
        and _can_pair([(w.network, w.at or "") for w in wanted.posts], list(posts))
    )


def _can_pair(wanted: list[tuple[str | None, str]], posts: list[PostState]) -> bool:
    """Whether each wanted post has a post of its own. The most particular choose first."""
    for network, at in sorted(wanted, key=lambda w: (len(w[1]), bool(w[0])), reverse=True):
        fitting = (p for p in posts if network in (None, p.network) and _minute(p).startswith(at))
        if not (found := next(fitting, None)):
            return False
        posts.remove(found)
    return True


def _minute(post: PostState) -> str:
    return f"{post.at:%Y-%m-%d %H:%M}" if post.at else ""
