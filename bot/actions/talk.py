"""Messages that get a line in reply, and change nothing. The words are ours, not a model's."""

from collections.abc import Sequence

from bot.actions.asked import Asked
from bot.actions.handlers import handler
from copydesk.campaigns.plans import unstarted_plan
from copydesk.errors import Question
from copydesk.networks import SOCIAL
from copydesk.outbox.views import Choice
from copydesk.posts.post import Post
from copydesk.posts.saving import calendar_view, thread_posts
from copydesk.requests import NeedsClick, Nothing, Unclear, Unsupported
from copydesk.text.wording import listed, shortened
from scheduler.pauses.pausing import pause_over

HELP = """I plan, write and schedule social posts, and nothing goes out until you approve it. Try:
• Launch our smart bottle: 6 posts on X and LinkedIn, Tue and Thu at 9am
• Post this on X in 10 minutes, word for word: Offline mode has landed!
• A tip every Friday on LinkedIn, keep it going
• Remember: our bottle costs $49. Never say revolutionary.
• What is going out next week? What worked last month?
• In a campaign's thread: move the launch two days, hold the LinkedIn ones, or export ics
• Pause everything"""
_REPLIES = {
    "greeting": "👋 Hello! Tell me what you want to post about, or say “help”.",
    "thanks": "You're welcome.",
    "other": "👍 I have changed nothing.",
}
_WHERE = {
    "approve": "Approval takes a click, so that it is tied to what you saw. Use the card.",
    "post now": "To send a post at once, choose Post now in the ⋯ menu on its card.",
    "cancel the plan": "To drop the plan, click Cancel on its card.",
    "resume": "Nothing is paused. To end a hold on some posts, ask me to release them.",
}


@handler
async def nothing(asked: Asked, request: Nothing) -> None:
    await asked.say(_REPLIES[request.talk])


@handler
async def needs_click(asked: Asked, request: NeedsClick) -> None:
    if request.to == "resume" and (pause := await pause_over(asked.tx, asked.thread)):
        resume = Choice(label="Resume", verb="resume", subject=pause.id)
        await asked.say("Resuming takes an approver's click.", resume)
        return
    plan = await unstarted_plan(asked.tx, asked.thread)
    card = plan.card if plan else ""
    if request.to == "approve" and not plan:
        card = _where_to_approve(await thread_posts(asked.tx, asked.thread))
    await asked.say(_WHERE[request.to], about=card)


def _where_to_approve(posts: Sequence[Post]) -> str:
    """The only draft's card, or else the calendar that lists the latest."""
    drafts = [post for post in posts if post.state == "draft"]
    if len(drafts) > 1 and drafts[-1].plan:
        return calendar_view(drafts[-1].plan)
    return drafts[-1].card if drafts else ""


@handler
async def unsupported(asked: Asked, request: Unsupported) -> None:
    names = listed(network.name for network in SOCIAL.values())
    await asked.say(
        f"I don't write {shortened(request.what, 80)}. I write posts, threads, carousels and "
        f"video scripts for {names}, and emails, newsletters and articles."
    )


@handler
async def unclear(_: Asked, request: Unclear) -> None:
    raise Question(shortened(request.question, 400) or "What would you like?", *request.choices[:4])
