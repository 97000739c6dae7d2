"""Gives a team a past: published posts with figures, put straight into its store."""

import random
from datetime import timedelta
from itertools import count

from copydesk.access.visibility import Channel
from copydesk.brands.belonging import settle_brand
from copydesk.campaigns.campaign import Campaign
from copydesk.posts.post import Post
from copydesk.posts.saving import save_post
from copydesk.posts.values import Live
from copydesk.results.figures import Published
from copydesk.results.measurements import Figures, Measurement
from sandbox.slack import CHANNEL, LEAD

_NUMBERS = count(1)


def past_post(
    at, likes, text="", channel=CHANNEL, network="bluesky", state="posted", comments=None, **fields
):
    """With `likes` of None, it has no figures."""
    number = next(_NUMBERS)
    figures = Figures(likes=likes, comments=comments)
    read = Measurement(figures=figures, source="Test", at=at + timedelta(days=1), occasion="day")
    return Post(
        id=f"past{number}",
        thread=f"{channel}:{at.isocalendar().week}.000100",
        number=number,
        owner=LEAD,
        network=network,
        card="",
        zone="UTC",
        at=at,
        state=state,
        text=text or f"A note on bottles, number {number}.",
        live=Live(link=f"https://example.com/{number}", measurements=[read] * (likes is not None)),
        **fields,
    )


def past_quarter(end, times=1, channel=CHANNEL, text="A note on bottles"):
    """Five posts a week on two accounts. Threads, and posts at 18:00, each get `times` as much."""
    chance, posts = random.Random(1), []
    for day in range(1, 85):
        at = end.replace(hour=chance.choice([9, 12, 18])) - timedelta(days=day)
        network, usual = chance.choice([("bluesky", 20), ("mastodon", 200)])
        is_thread = chance.random() < 0.35
        likes = usual * chance.lognormvariate(0, 0.4) * times ** ((at.hour == 18) + is_thread)
        words = f"{text}, day {day}." + "\n---\nAnd one more thing." * is_thread
        if at.weekday() < 5:
            posts.append(past_post(at, round(likes), words, channel, network, is_thread=is_thread))
    return posts


async def remember(team, *posts):
    async def store(tx):
        for thread in {post.thread for post in posts}:
            await settle_brand(tx, thread)
            if not await tx.find(Campaign, thread):
                tx.put(Campaign(id=thread, asker=LEAD, briefed_on=tx.now.date()))
        for post in posts:
            await save_post(tx, post)
            if published := await tx.find(Published, post.id):
                tx.put(published.but(at=post.at))

    async for _ in team.store.changes(Channel, every=0.05):
        if await team.store.find(Channel, CHANNEL):
            break
    await team.quiet()
    await team.store.run(store)
