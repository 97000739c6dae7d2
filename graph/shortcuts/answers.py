"""Answers a question, or gives ideas or critique, from what the thread holds. No post changes."""

from zoneinfo import ZoneInfo

from copydesk.access.visible_posts import VisiblePosts
from copydesk.calendar.slots import day_name, describe
from copydesk.campaigns.campaign import Campaign, Turn, update_campaign
from copydesk.campaigns.plans import Plan, thread_plans
from copydesk.campaigns.steps import plan_steps
from copydesk.campaigns.suggestions import Suggestions, offer
from copydesk.networks import NETWORKS
from copydesk.outbox.views import Notice, tell
from copydesk.posts.post import Post
from copydesk.posts.saving import coming_up, thread_posts
from copydesk.requests import Ask
from copydesk.text.wording import shortened
from graph.context.briefing import briefing_for
from graph.context.prompt_budget import room_for_posts
from graph.model.client import Call
from graph.model.prose import plain_words
from graph.state import Context, State

REMEMBERED_ANSWERS = 3
_POST_CHARACTERS = 6000
_COMING_SHOWN = 20


async def answer(state: State, runtime: Context) -> None:
    store = runtime.context.store
    turn = await store.get(Turn, state["turn"])
    plans = await thread_plans(store, turn.thread)
    posts = await thread_posts(store, turn.thread)
    if not (plans or posts):
        sight, coming = (
            VisiblePosts(store, turn.thread),
            await coming_up(store, turn.thread, turn.by.id),
        )
        posts = [post for post in coming if await sight.allows(post)][:_COMING_SHOWN]
    campaign = await store.get(Campaign, turn.thread)
    brief, conversation = campaign.brief, campaign.conversation
    steps = await plan_steps(store, plans[-1].id) if plans else []
    services, wants = runtime.context, Ask.model_validate(turn.request or {}).wants
    briefing = await briefing_for(services, turn.thread, brief, turn.text)
    # Copy cannot be judged by its opening.
    room = max(_POST_CHARACTERS, room_for_posts(services) * (wants == "critique"))
    asked = services.prompt(
        wants,
        voice=briefing.voice,
        audience=briefing.audience,
        banned=briefing.banned,
        lessons=briefing.lessons,
        examples=briefing.examples,
        today=day_name(turn.at.astimezone(ZoneInfo(turn.by.zone))),
        brief=brief,
        facts=briefing.facts,
        findings=" ".join(finding.text for step in steps for finding in step.findings),
        plan=_in_words(plans[-1]) if plans else "",
        posts="".join(
            f"\n{post.number}. {NETWORKS[post.network].name}, {_standing(post)}, {post.when}, "
            f"angle: {post.angle or 'none'}: "
            + _as_shown(post, room // len(posts), is_judged=wants == "critique")
            for post in posts
        ),
        conversation=" ".join(conversation),
        question=turn.text,
    )
    tokens = 700 if wants == "answer" or services.has_a_small_model else 2500
    text = await services.model.write(Call(turn.thread, asked, tokens), plain_words)
    if wants == "answer":
        await store.run(tell, turn.thread, Notice(id=turn.id, text=text))
    else:
        await store.run(
            offer,
            Suggestions(
                id=turn.id, thread=turn.thread, kind=wants, question=turn.text, answer=text
            ),
        )
    exchange = f"Q: {shortened(turn.text, 300)} A: {shortened(text, 300)}"
    await store.run(
        update_campaign, turn.thread, conversation=[*conversation, exchange][-REMEMBERED_ANSWERS:]
    )


def _as_shown(post: Post, room: int, *, is_judged: bool) -> str:
    words = post.words.laid_out
    return f"«{words}»" if is_judged and len(words) <= room else shortened(words, room)


def _standing(post: Post) -> str:
    return (
        post.state
        + ", on hold" * bool(post.hold)
        + ", approved on its card" * bool(post.approved_by)
    )


def _in_words(plan: Plan) -> str:
    outline = plan.outline
    posts = "; ".join(
        f"{NETWORKS[post.network].name}, {outline.when(post)}: {post.angle}"
        for post in outline.posts
    )
    return (
        f"{plan.state}. Goal: {outline.goal}. Audience: {outline.audience}. Angles: {posts}. "
        f"Timing: {describe(outline.timing) or 'open'}. "
        f"Chosen by us, not by the brief: {', '.join(outline.assumed) or 'nothing'}."
    )
