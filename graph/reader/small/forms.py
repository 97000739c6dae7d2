"""The short forms that a small model fills in, and the fields of a request that each gives."""

from collections.abc import Mapping
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from pydantic import Field

from copydesk.calendar.days import Month, Weekday
from copydesk.networks import NETWORKS
from copydesk.posts.post import Post
from copydesk.requests import Count, Network, Networks
from graph.model.contracts import Contract
from graph.reader.situation import Situation
from graph.reader.small.notation import DayWords, Period, day_of
from graph.reader.small.timing import Fields, TimeWords, bounds

Number = Annotated[int, Field(ge=1, le=999)]
Posts = tuple[Number | Literal["all", "last", "launch"] | Weekday | Month | Network, ...]
# What each of a form's `phrases` was read as.
Times = Mapping[str, TimeWords]


class Form(Contract):
    # Copying the words that matter first keeps a small model from copying an example.
    words: str = ""

    @property
    def phrases(self) -> list[str]:
        """The words about time that it copied."""
        return []

    def fields(self, situation: Situation, times: Times) -> Fields:
        return self.model_dump(exclude_unset=True, exclude={"words"})


class Parts(Form):
    parts: tuple[str, ...] = ()


class Which(Form):
    posts: Posts = ()
    but_not: Posts = ()

    def fields(self, situation: Situation, times: Times) -> Fields:
        numbers = _numbers(self.posts, situation)
        pair = numbers or [post.number for post in situation.posts if post.network in self.posts]
        return {
            **({"first": pair[0], "second": pair[1]} if len(pair) == 2 else {}),
            "posts": numbers,
            "networks": [each for each in self.posts if each in NETWORKS],
            "except_posts": _numbers(self.but_not, situation),
            "except_networks": [each for each in self.but_not if each in NETWORKS],
            "launch": "launch" in self.posts,
        }


def _numbers(named: Posts, situation: Situation) -> list[int]:
    numbers: list[int] = []
    for name in named:
        if isinstance(name, int):
            numbers.append(name)
        elif name == "last":
            numbers += [post.number for post in situation.posts[-1:]]
        elif name not in ("all", "launch", *NETWORKS):
            # No post is number 0, so a day with no post is refused and never means all of them.
            numbers += [post.number for post in situation.posts if name in _day(post)] or [0]
    return numbers


def _day(post: Post) -> list[str]:
    return f"{post.at.astimezone(ZoneInfo(post.zone)):%A %B}".split() if post.at else []


class NewTime(Form):
    when: str = ""

    @property
    def phrases(self) -> list[str]:
        return [self.when]

    def fields(self, situation: Situation, times: Times) -> Fields:
        time = times[self.when]
        day = next(
            filter(None, (*time.named_days[::-1], time.starting, time.launch, time.until)), None
        )
        return {
            "to": day and day_of(day),
            "time": next(iter(time.times), None),
            "zone": time.zone,
            **{f"by_{unit}": count for unit, count in time.shift.items()},
        }


class Until(Form):
    until: DayWords | Literal["further notice"] = "further notice"

    def fields(self, situation: Situation, times: Times) -> Fields:
        return {} if self.until == "further notice" else {"until": day_of(self.until)}


class Listing(Form):
    during: Period | Literal["any time"] = "any time"
    networks: Networks = ()
    only: Literal["unapproved", "approved", "on hold", "posted", "skipped", "mine"] | None = None

    def fields(self, situation: Situation, times: Times) -> Fields:
        days = {} if self.during == "any time" else bounds(self.during)
        if "for_days" in days:
            days = {"end": {"days": days["for_days"]}}
        return {**days, "networks": self.networks, "only": self.only}


class Share(Contract):
    network: Network
    count: Count | None = None
    when: str = ""


class Brief(Form):
    title: str = ""
    post: Number | None = None
    count: Count | None = None
    total: Count | None = None
    options: Count | None = None
    from_post: Number | None = None
    networks: Networks = ()
    add: Networks = ()
    remove: Networks = ()
    when: str = ""
    each: tuple[Share, ...] = ()
    delete: bool = False
    never_ends: bool = False
    is_a_thread: bool = False

    @property
    def phrases(self) -> list[str]:
        return [self.when, *(share.when for share in self.each)]

    def fields(self, situation: Situation, times: Times) -> Fields:
        time = times[self.when]
        # New posts have no time to shift, so "two days later" counts from today.
        later = {"on": [time.shift]} if time.shift.keys() - {"minutes"} else {}
        launch, count, groups = time.launch, self.total or self.count, self._groups(times)
        shares = [share.count or 0 for share in self.each]
        if all(shares) and (rest := (count or 0) - sum(shares)) > 0:
            # It cannot read the answer to a question about shares. So each group comes again
            # without a count, to take the rest, and the plan says so.
            groups += [group | {"count": None} for group in groups[:rest]]
        return {
            **self.model_dump(include={"title", "networks", "options", "from_post"}),
            "count": count or None,
            "count_is_total": bool(self.total),
            "when": (time.when() or {}) | later or None,
            "groups": groups,
            "as_threads": self.is_a_thread,
            "never_ends": self.never_ends,
            "posts": [{"network": each, "as_thread": self.is_a_thread} for each in self.networks],
            "launch": launch and day_of(launch),
        }

    def _groups(self, times: Times) -> list[Fields]:
        return [
            {
                "networks": [share.network],
                "count": share.count or None,
                "when": times[share.when].when(),
            }
            for share in self.each
        ]


class PlanChange(Brief):
    def fields(self, situation: Situation, times: Times) -> Fields:
        time = times[self.when]
        if situation.plan and "minutes" in time.shift and not time.times:
            moved = time.shifted(situation.plan.outline.timing.times)
            time = time.model_copy(update={"times": moved})
        return {
            "count": self.count or None,
            "add_networks": self.add,
            "drop_networks": self.remove,
            "when": time.when(),
            "later_by_days": time.shift.get("days"),
            "launch": time.launch and day_of(time.launch),
            "groups": self._groups(times),
        }


class ExtraPost(Brief):
    def fields(self, situation: Situation, times: Times) -> Fields:
        extra = {
            "networks": self.networks,
            "count": self.count or 1,
            "when": times[self.when].when(),
        }
        return {"extra_posts": [extra]}


class PlannedPost(Brief):
    def fields(self, situation: Situation, times: Times) -> Fields:
        time = times[self.when]
        when = {"on": [*map(day_of, time.named_days)], "times": time.times, "zone": time.zone}
        change = {
            "number": self.post,
            "drop": self.delete,
            "network": next(iter(self.networks), None),
            "when": when if time.named_days or time.times else None,
        }
        return {"posts": [change]}


class Quotation(Form):
    begins: str = ""
    ends: str = ""

    def fields(self, situation: Situation, times: Times) -> Fields:
        return {"words": {"begins": self.begins, "ends": self.ends}}
