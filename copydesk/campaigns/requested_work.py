"""Turns a request for posts into a sketch, given what its thread holds. No model is called."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from copydesk.accounts.roster import roster_of
from copydesk.calendar.post_times import is_open, times_of
from copydesk.calendar.slots import Timing, slots
from copydesk.campaigns.campaign import MAX_BRIEF_CHARACTERS, Campaign, Turn
from copydesk.campaigns.plan_changes import changed
from copydesk.campaigns.plans import Outline, Plan, PlannedPost, thread_plans, unstarted_plan
from copydesk.campaigns.posting_times import only_reschedules, whens_in
from copydesk.campaigns.sketches import Sketch, homeless, sketch_of
from copydesk.errors import Refused
from copydesk.networks import NETWORKS, SOCIAL
from copydesk.posts.post import Post
from copydesk.posts.saving import thread_posts
from copydesk.requests import ChangePlan, Group, Write
from copydesk.store import StoreReader
from copydesk.text.wording import counted, listed, shortened

MAX_OPTIONS = 5
_RECENT = 2000
Outcome = Literal["plan", "post", "options"]


async def sketch_for(reader: StoreReader, turn: Turn, now: datetime) -> Sketch:
    request, campaign = turn.request, await reader.find(Campaign, turn.thread)
    names_a_zone = any(when.zone for when in whens_in(request))
    roster = await roster_of(reader, turn.thread)
    if isinstance(request, ChangePlan):
        if not (plan := await unstarted_plan(reader, turn.thread)):
            raise Refused("No plan is waiting now, so I changed nothing. Ask me for a new one.")
        sketch = changed(
            plan, request, now, roster.following(p.account for p in plan.outline.posts)
        )
        brief = _joined(plan.brief, "Change, which overrides the above", turn.text)
        brief = plan.brief if only_reschedules(request) else brief
        is_assumed = plan.outline.zone_is_assumed and not names_a_zone
        outline = sketch.outline.but(
            notes=homeless(sketch.outline.posts), zone_is_assumed=is_assumed
        )
        return sketch.but(brief=brief, outline=outline, changes=plan.id)
    timing = Timing(zone=turn.by.zone)
    notes: list[str] = []
    if isinstance(request, Write):
        posts = await thread_posts(reader, turn.thread)
        kept = [post for post in posts if post.state != "skipped"]
        if request.from_post is not None and request.from_post not in {p.number for p in posts}:
            raise Refused(f"There is no post {request.from_post} in this thread.")
        if (request.options or 0) > MAX_OPTIONS:
            raise Refused(f"I pitch up to {MAX_OPTIONS} options for a post. Ask for fewer.")
        if (request.options or 0) > 1:
            request, notes = _for_one_post(request)
        elif kept:
            request = _following_on(request, kept)
        roster = roster.following(post.account for post in kept)
        sketch = sketch_of(request, timing, now, campaign.launch if campaign else None, roster)
        if kept and not (request.options or 0) > 1:
            if not request.launch:
                sketch = _on_the_same_days(sketch, await thread_plans(reader, turn.thread), kept)
            times_of(sketch.outline.posts, now, [(p.at, p.place) for p in kept if p.at])
    else:
        outline = Outline(title="", goal="", audience="", posts=(), timing=timing, tasks=())
        sketch = Sketch(outline=outline)
    title = getattr(request, "title", "") or (campaign and campaign.title) or turn.text
    return sketch.but(
        brief=_joined(campaign.brief if campaign else "", "Now asked", turn.text),
        outline=sketch.outline.but(
            title=shortened(title, 60),
            zone_is_assumed=not names_a_zone,
            notes=[*sketch.outline.notes, *notes],
        ),
    )


def outcome_of(turn: Turn, sketch: Sketch) -> Outcome:
    """What the turn makes first. One post, or options for one, needs no plan."""
    if not (isinstance(turn.request, Write) and sketch.is_one_post):
        return "plan"
    return "options" if (turn.request.options or 0) > 1 else "post"


def _for_one_post(request: Write) -> tuple[Write, list[str]]:
    """Options are for one post. The notes say what that leaves out."""
    first = request.groups[0] if request.groups else Group()
    named = [*first.networks, *request.networks, *(n for g in request.groups for n in g.networks)]
    networks = list(dict.fromkeys(named))
    one = request.but(
        count=1,
        networks=networks[:1],
        accounts=request.accounts[:1],
        groups=(),
        as_threads=request.as_threads or first.as_threads,
        extras=[*request.extras, *first.extras],
    )
    others = listed(NETWORKS[network].name for network in networks[1:])
    return one, [f"Options are for one post, so ask again for {others}."] * bool(others)


def _following_on(request: Write, posts: Sequence[Post]) -> Write:
    """More posts for a campaign keep to its networks, unless others are named."""
    if request.count and request.count_is_total:
        if request.count <= len(posts):
            raise Refused(
                f"This thread has {counted(len(posts), 'post')}. "
                "Tell me which to skip, or ask for more."
            )
        request = request.but(count=request.count - len(posts))
    if not (request.networks or request.accounts or request.groups):
        used = [post.network for post in posts]
        # A bare “two more posts” does not ask for another article.
        used = [network for network in used if network in SOCIAL] or used
        least_used_first = sorted(dict.fromkeys(used), key=used.count)
        request = request.but(networks=least_used_first[: request.count or None])
    return request


def _on_the_same_days(sketch: Sketch, plans: Sequence[Plan], posts: Sequence[Post]) -> Sketch:
    """With no days named, each network's rule carries on from the last post that it gave."""
    by_id = {post.id: post for post in posts}
    written = [
        (post.network, rule, post.at)
        for plan in plans
        for position, planned in enumerate(plan.outline.posts)
        if (post := by_id.get(plan.post_id(position))) and post.at
        if (rule := planned.timing or plan.outline.timing).repeats and not rule.is_bounded
    ]

    def carried_on(post: PlannedPost) -> PlannedPost:
        asked = post.timing
        if not (written and asked and is_open(asked)) or asked.but(times=()) != Timing(
            zone=asked.zone
        ):
            return post
        _, rule, _ = ([w for w in written if w[0] == post.network] or written)[-1]
        times = [at for _, its_rule, at in written if its_rule == rule]
        later = slots(rule.but(start=rule.day_of(min(times))), max(times))
        start = next((d for d in map(rule.day_of, later) if d > rule.day_of(max(times))), None)
        rule = rule.but(times=asked.times, times_were_chosen=False) if asked.times else rule
        return post.but(timing=rule.but(start=start))

    outline = sketch.outline.but(posts=[*map(carried_on, sketch.outline.posts)])
    if not any(is_open(post.timing or outline.timing) for post in outline.posts):
        outline = outline.but(assumed=[name for name in outline.assumed if name != "dates"])
    return sketch.but(outline=outline, more_like=[*map(carried_on, sketch.more_like)])


def _joined(earlier: str, label: str, text: str) -> str:
    if len(earlier) > MAX_BRIEF_CHARACTERS:
        # After many changes, the opening request and the latest ones matter most.
        earlier = f"{earlier[: MAX_BRIEF_CHARACTERS - _RECENT]} … {earlier[-_RECENT:]}"
    return f"{earlier}\n{label}: {text}" if earlier else text
