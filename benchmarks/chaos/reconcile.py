"""Compares what Slack and the publishers hold with the people's log. It never opens the store."""

from collections import Counter

from sandbox.slack import CHANNEL, LEAD, WRITER, dm_channel
from tests.team import Card

ONE_IN_A_THREAD = ("Plan: ", "*Done.*", "*Calendar*")


def violations(world, campaigns):
    yield from _doubled_messages(world.slack)
    yield from _unapproved(world, campaigns)
    for campaign in campaigns:
        for fault in _of_campaign(campaign):
            yield f"{fault} ({campaign.name}, thread {campaign.ts})"


def _doubled_messages(slack):
    messages = [
        m for at in (CHANNEL, dm_channel(LEAD), dm_channel(WRITER)) for m in slack.messages(at)
    ]
    keys = Counter(m["metadata"]["event_payload"]["key"] for m in messages if m.get("bot_id"))
    yield from (f"doubled message: {key}, {n} times" for key, n in keys.items() if n > 1)


def _unapproved(world, campaigns):
    """Every reminder that Slack was ever sent counts, even one that was later changed."""
    approved = {
        (post.network.lower(), words): since
        for campaign in campaigns
        for post in campaign.posts
        for words, since in post.approved.items()
    }
    for live in world.published:
        if (live.network, live.text) not in approved:
            yield f"unapproved publication: {live.text!r} on {live.network}"
    for position, call in enumerate(world.slack.calls):
        _, is_a_reminder, network = call.args.get("text", "").partition("> time to post on ")
        if is_a_reminder:
            words = Card(None, {"ts": "", **call.args}).copy
            if approved.get((network.lower(), words), position + 1) > position:
                yield f"unapproved reminder: {words!r} on {network}"


def _of_campaign(campaign):
    cards = campaign.cards()
    yield from (f"stuck: {complaint}" for complaint in campaign.complaints)
    is_over = all(post.wanted or post.fate == "skip" for post in campaign.posts)
    for heading in ONE_IN_A_THREAD + ("*Wrap-up*",) * is_over:
        yield from _just_one([c for c in cards if c.text.startswith(heading)], heading)
    for card in cards:
        if {"Approve plan", "Retry", "Stop", "Posted"} & set(card.buttons):
            yield f"stuck: {card.text[:60]!r} still offers {card.buttons}"
    for post in campaign.posts:
        yield from (f"{fault}, on {post.network}" for fault in _of_post(campaign, post, cards))


def _of_post(campaign, post, cards):
    out = campaign.live(post) + post.by_hand
    if len(out) > 1:
        yield f"doubled publication: {out}"
    if any(words != post.wanted for words in out):
        yield f"unapproved publication: {out}, when the approval was for {post.wanted!r}"
    if post.wanted and not out:
        yield f"lost: {post.wanted!r} was approved and never went out"
    standing = [card for card in post.reminders(cards) if "Do not post this" not in card.text]
    if len(standing) > len(post.by_hand):
        yield f"doubled reminder: {len(standing)} stand, and {len(post.by_hand)} was wanted"
    yield from _just_one(post.cards(cards), "a post's card")
    ending = "Skipped by" if post.fate == "skip" else "Draft"
    endings = ("✅ Published", "✅ Posted") if post.wanted else (ending,)
    for card in post.cards(cards):
        if card.copy != post.words or not any(words in card.text for words in endings):
            yield f"lost: a card should show {post.words!r} as {endings[0]}, and is {card}"


def _just_one(cards, name):
    if len(cards) != 1:
        yield f"{'doubled message' if cards else 'lost'}: {len(cards)} of {name}"
