"""What a request for work comes to in its thread, before any model has planned or written."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from copydesk.calendar import thread_posts
from copydesk.campaigns import MAX_BRIEF_CHARACTERS, Campaign, Turn
from copydesk.errors import Refused
from copydesk.lineups import Sketch, sketch_of
from copydesk.plan_changes import changed
from copydesk.plans import Outline, thread_plans, unstarted_plan
from copydesk.posts import Post
from copydesk.requests import ChangePlan, Write
from copydesk.slots import Timing
from copydesk.store import Reader
from copydesk.wording import counted, shortened

MAX_OPTIONS = 5
_RECENT = 2000


async def sketch_for(reader: Reader, turn: Turn, now: datetime) -> Sketch:
    request, campaign = turn.request, await reader.find(Campaign, turn.thread)
    if isinstance(request, ChangePlan):
        if not (plan := await unstarted_plan(reader, turn.thread)):
            raise Refused("No plan is waiting now, so I changed nothing. Ask me for a new one.")
        sketch = changed(plan, request, now)
        brief = _joined(plan.brief, "Change, which overrides the above", turn.text)
        return sketch.but(brief=brief, outline=sketch.outline.but(notes=()), changes=plan.id)
    timing = Timing(zone=turn.by.zone)
    if isinstance(request, Write):
        posts = await thread_posts(reader, turn.thread)
        if request.from_post is not None and request.from_post not in {p.number for p in posts}:
            raise Refused(f"There is no post {request.from_post} in this thread.")
        if (request.options or 0) > MAX_OPTIONS:
            raise Refused(f"I pitch up to {MAX_OPTIONS} options for a post. Ask for fewer.")
        if (request.options or 0) > 1:
            request = request.but(count=1, networks=request.networks[:1], groups=())
        elif kept := [post for post in posts if post.state != "skipped"]:
            request, timing = await _following_on(reader, request, kept, timing)
        sketch = sketch_of(request, timing, now, campaign.launch if campaign else None)
    else:
        outline = Outline(title="", goal="", audience="", posts=(), timing=timing, tasks=())
        sketch = Sketch(outline=outline)
    title = getattr(request, "title", "") or (campaign and campaign.title) or turn.text
    return sketch.but(
        brief=_joined(campaign.brief if campaign else "", "Now asked", turn.text),
        outline=sketch.outline.but(title=shortened(title, 60)),
    )


async def _following_on(
    reader: Reader, request: Write, posts: Sequence[Post], timing: Timing
) -> tuple[Write, Timing]:
    """More posts for a campaign keep to its networks and its days, unless others are named."""
    if request.count and request.count_is_total:
        if request.count <= len(posts):
            raise Refused(
                f"This thread has {counted(len(posts), 'post')}. "
                "Tell me which to skip, or ask for more."
            )
        request = request.but(count=request.count - len(posts))
    if not (request.networks or request.groups):
        used = [post.network for post in posts]
        least_used_first = sorted(dict.fromkeys(used), key=used.count)
        request = request.but(networks=least_used_first[: request.count or None])
    plans = [plan for plan in await thread_plans(reader, posts[0].thread) if plan.started_at]
    last = max((post.at for post in posts if post.at), default=None)
    if plans and last and not (request.when or request.launch or request.groups):
        planned = plans[-1].outline
        rule = (planned.posts[-1].timing if planned.posts else None) or planned.timing
        if rule.repeats and not rule.is_bounded:
            start = last.astimezone(ZoneInfo(rule.zone)).date() + timedelta(days=1)
            timing = rule.but(start=start)
    return request, timing


def _joined(earlier: str, label: str, text: str) -> str:
    if len(earlier) > MAX_BRIEF_CHARACTERS:
        # After many changes, the opening request and the latest ones matter most.
        earlier = f"{earlier[: MAX_BRIEF_CHARACTERS - _RECENT]} … {earlier[-_RECENT:]}"
    return f"{earlier}\n{label}: {text}" if earlier else text
