"""Compares what Slack and the publishers hold with the people's log. It never opens the store."""

from collections import Counter
from itertools import pairwise

from benchmarks.chaos.brakes import overruns
from benchmarks.chaos.log import endings_of, parts_of, reminded_on
from benchmarks.chaos.places import PLACES
from benchmarks.chaos.standing import INSTALMENTS
from benchmarks.chaos.walls import crossings
from sandbox.slack import LEAD, WRITER, dm_channel
from tests.team import Card

CLOSED = ("Do not post this", "Moved by", "Skipped by")


def violations(world, campaigns, standing):
    campaigns = [*campaigns, *(each for series in standing for each in series.instalments)]
    yield from crossings(world)
    for series in standing:
        yield from (f"stuck: {complaint} ({series.name})" for complaint in series.complaints)
        if (count := len(series.openings())) > INSTALMENTS:
            yield f"doubled instalment: {count} of {series.name}, and {INSTALMENTS} were due"
    yield from _doubled_messages(world.slack)
    yield from _unapproved(world, campaigns)
    for campaign in campaigns:
        for fault in _of_campaign(campaign):
            yield f"{fault} ({campaign.name}, thread {campaign.ts})"


def _doubled_messages(slack):
    channels = [*(place.channel for place in PLACES), dm_channel(LEAD), dm_channel(WRITER)]
    messages = [message for channel in channels for message in slack.messages(channel)]
    keys = Counter(m["metadata"]["event_payload"]["key"] for m in messages if m.get("bot_id"))
    yield from (f"doubled message: {key}, {n} times" for key, n in keys.items() if n > 1)


def _unapproved(world, campaigns):
    """Every reminder that Slack was ever sent counts, even one that was later changed."""
    approved = {
        (post.network.lower(), words): since
        for campaign in campaigns
        for post in campaign.posts
        for whole, since in post.approved.items()
        for words in (*parts_of(whole), *endings_of(whole))
    }
    for live in world.published:
        if (live.network, live.text) not in approved:
            yield f"unapproved publication: {live.text!r} on {live.network}"
    for position, call in enumerate(world.slack.calls):
        if network := reminded_on(call.args):
            words = Card(None, {"ts": "", **call.args}).copy
            if approved.get((network.lower(), words), position + 1) > position:
                yield f"unapproved reminder: {words!r} on {network}"


def _of_campaign(campaign):
    cards = campaign.cards()
    yield from (f"stuck: {complaint}" for complaint in campaign.complaints)
    is_over = all(post.wanted or post.skip for post in campaign.posts)
    for heading in campaign.headings + campaign.ending * is_over:
        yield from _just_one([c for c in cards if c.text.startswith(heading)], heading)
    for card in cards:
        if {"Approve plan", "Retry", "Stop", "Posted"} & set(card.buttons):
            yield f"stuck: {card.text[:60]!r} still offers {card.buttons}"
    for post in campaign.posts:
        yield from (f"{fault}, on {post.network}" for fault in _of_post(campaign, post, cards))


def _of_post(campaign, post, cards):
    yield from overruns(campaign, post)
    live = campaign.live(post)
    texts, parts = [part.text for part in live], post.parts
    out = "".join([*texts, post.by_hand])
    if len(set(texts)) < len(texts) or any(text in post.by_hand for text in texts):
        yield f"doubled publication: {texts}, and by hand {post.by_hand!r}"
    elif out and not ((post.wanted or post.skip) and set(texts) <= set(parts)):
        yield f"unapproved publication: {out!r}, when the approval was for {post.wanted!r}"
    elif texts != parts[: len(texts)] or any(b.parent != a.id for a, b in pairwise(live)):
        yield f"thread out of order: {live}"
    elif post.wanted and out != "".join(parts):
        yield f"lost: {post.wanted!r} was approved, and only {out!r} went out"
    standing = [c for c in post.reminders(cards) if not any(words in c.text for words in CLOSED)]
    if len(standing) > bool(post.by_hand):
        yield f"doubled reminder: {len(standing)} stand, and {bool(post.by_hand):d} was wanted"
    yield from _just_one(post.cards(cards), "a post's card")
    # A Skip can come too late for a call that is under way, and then the card must say so.
    if post.wanted or (post.skip and texts == parts):
        endings = ("✅ Published", "✅ Posted")
    else:
        endings = ("Skipped by" if post.skip else "Draft",)
    for card in post.cards(cards):
        if card.copy != post.words or not any(words in card.text for words in endings):
            yield f"lost: a card should show {post.words!r} as {endings[0]}, and is {card}"


def _just_one(cards, name):
    if len(cards) != 1:
        yield f"{'doubled message' if cards else 'lost'}: {len(cards)} of {name}"
