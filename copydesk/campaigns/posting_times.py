"""Keeps the words that say when to post away from writers, who would take them for news."""

from copydesk.calendar.when import When
from copydesk.campaigns.campaign import Campaign, Turn
from copydesk.requests import ChangePlan, Write
from copydesk.store import Transaction
from copydesk.text.passages import quoted_from

# The words on each side are kept too, so that the same day is not cut from another message.
_MARGIN = 30


def whens_in(request: object) -> list[When]:
    """All that a request for posts says about when they go out."""
    if isinstance(request, Write):
        whens = [request.when, *(group.when for group in request.groups)]
    elif isinstance(request, ChangePlan):
        groups = (*request.groups, *request.extra_posts)
        whens = [request.when, *(g.when for g in groups), *(post.when for post in request.posts)]
    else:
        whens = []
    return [when for when in whens if when]


def only_reschedules(change: ChangePlan) -> bool:
    is_news = change.content or change.launch or change.extra_posts or change.groups
    return bool(whens_in(change) or change.later_by_days) and not is_news


async def note_posting_times(tx: Transaction, turn: Turn) -> None:
    text = turn.text
    said = {quoted_from(when.words, [text]) for when in whens_in(turn.request)}
    # Words that come twice may also be a fact: "We open on Friday. Post it on Friday."
    once = sorted((w for w in said if w and text.count(w) == 1), key=lambda w: (-len(w), w))
    if not once:
        return
    start = max(0, min(map(text.index, once)) - _MARGIN)
    passage = without = text[start : max(text.index(w) + len(w) for w in once) + _MARGIN]
    for words in once:
        without = without.replace(words, "…")
    campaign = await tx.get(Campaign, turn.thread)
    if (passage, without) not in campaign.posting_times:
        tx.put(campaign.but(posting_times=[*campaign.posting_times, (passage, without)]))


def for_writers(brief: str, campaign: Campaign) -> str:
    for passage, without in campaign.posting_times:
        brief = brief.replace(passage, without)
    return brief
