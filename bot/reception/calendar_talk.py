"""Messages about the calendar. None of them needs a model."""

import re
from collections.abc import Sequence

from copydesk import post_changes
from copydesk.calendar import save_post, thread_posts
from copydesk.campaigns import Turn
from copydesk.errors import Refused
from copydesk.members import Member, require_full_member, require_teammate
from copydesk.outbox import Notice, tell
from copydesk.places import channel_of
from copydesk.plans import thread_plans
from copydesk.posts import Post, just_reworded
from copydesk.store import Transaction
from copydesk.visibility import require_can_see
from copydesk.wording import counted, listed
from graph.reading.intents import post_numbers
from graph.reading.lineup import NETWORK, read_networks
from graph.reading.manners import POLITELY
from graph.reading.moves import WHICH_POSTS, AskedMove, read_move, which_posts
from graph.reading.spelling import respelled
from graph.request import plan_meant
from scheduler import imports, shifts
from scheduler.export import Format
from scheduler.export.sharing import send_export

_FORMATS: dict[Format, str] = {
    "buffer": "buffer",
    "csv": r"csv|excel|xlsx|(?:google |spread)?sheets?|表格",
    "ics": r"ics|ical(?:endar)?|outlook|google(?: calendar)?",
    "json": "json",
}
_EXPORT = re.compile(
    rf"{POLITELY}(?:export|download|导出)(?: ?(?:{'|'.join(_FORMATS.values())}|{NETWORK}"
    rf"|{WHICH_POSTS}|as|to|for|in|an?|the|our|and|file|format|please"
    r"|日历|排期|为|成|文件)(?![a-z])){0,10}\W*+",
    re.I,
)
_ADOPT = re.compile(rf"{POLITELY}(?:review|show) (?:the )?import(?:s|ed \w+)?\W*+", re.I)
_ASSIGN = re.compile(
    rf"{POLITELY}(?:(?:(?:re)?assign|give|hand) (?:(?P<what>{WHICH_POSTS}) (?:over )?)?"
    rf"to @.{{1,80}}|assign @.{{1,80}} to (?P<last>{WHICH_POSTS})\W*"
    rf"|把(?P<zh>第.{{1,3}}[条篇]|{NETWORK}|全部|所有)的?(?:帖子)?(?:分配|交)给.{{1,80}})",
    re.I,
)
_RESULTS = re.compile(
    r"(?:results? (?:for|of) post (\d{1,4}):?|post (\d{1,4}) (?:results:|(?:got|had)(?= \d[\d,.k]* "
    r"(?:view|like|click|impression|share|comment|repl|repost|sign|save)))) (.{1,300})",
    re.I | re.S,
)


async def handle_calendar_talk(tx: Transaction, turn: Turn, named: Sequence[Member]) -> bool:
    """False if the message is about something else."""
    text = respelled(turn.text)
    if _ADOPT.fullmatch(text):
        await imports.adopt(tx, turn.id, turn.thread, turn.by)
    elif _EXPORT.fullmatch(text):
        await _export(tx, turn)
    elif named and (asked := _ASSIGN.fullmatch(text)):
        await _assign(tx, turn, asked["what"] or asked["last"] or asked["zh"] or "", named[0])
    elif named and re.match(rf"{POLITELY}(?:re)?assign ", text, re.I):
        raise Refused("Which posts? Name them, as in “assign posts 1 and 3 to …”.")
    elif results := _RESULTS.fullmatch(text):
        await _record_results(tx, turn, int(results[1] or results[2]), results[3])
    elif (move := read_move(text)) and not await plan_meant(tx, turn.thread, text):
        await _move(tx, turn, move)
    else:
        return False
    return True


async def _export(tx: Transaction, turn: Turn) -> None:
    require_full_member(turn.by, "export the calendar")
    posts, source = await thread_posts(tx, turn.thread), "this thread"
    if not posts:
        posts, source = await tx.scan(Post, f"channel:{channel_of(turn.thread)}"), "this channel"
    posts = _chosen(posts, post_numbers(turn.text), read_networks(turn.text)[0])
    said = (name for name, words in _FORMATS.items() if re.search(words, turn.text, re.I))
    format: Format = next(said, "csv")
    await send_export(tx, turn.id, turn.thread, posts, format, f"The calendar of {source}.")


async def _assign(tx: Transaction, turn: Turn, what: str, to: Member) -> None:
    posts = await _campaign_posts(tx, turn, *which_posts(what))
    open_posts = [post for post in posts if not (post.is_closed or post.publication)] or posts
    assigned = [post_changes.assign(post, to, by=turn.by, now=tx.now) for post in open_posts]
    await require_can_see(tx, turn.thread, to)
    for post in assigned:
        await save_post(tx, post)
    numbers = f": {listed(f'post {p.number}' for p in open_posts)}" if len(open_posts) <= 20 else ""
    words = (
        f"You now look after {counted(len(open_posts), 'post')} here{numbers}. "
        "I will remind you of any that I do not publish."
    )
    await tell(tx, turn.thread, Notice(id=turn.id, text=words, mentions=[to.id]))


async def _move(tx: Transaction, turn: Turn, asked: AskedMove) -> None:
    posts = await _campaign_posts(tx, turn, asked.numbers, asked.networks)
    move = asked.move(posts[0].zone, turn.at)
    if asked.says_it and (post := just_reworded(posts, tx.now)):
        posts, move = [post], move.but(of_launch=False)
    await shifts.preview(tx, turn.id, turn.thread, posts, move, turn.by)


async def _record_results(tx: Transaction, turn: Turn, number: int, results: str) -> None:
    (post,) = _chosen(await thread_posts(tx, turn.thread), [number], [])
    if post.state != "posted":
        raise Refused(f"I keep results for posts that went out, and post {number} has not.")
    require_teammate(turn.by, post.owner)
    await save_post(tx, post.but(results=results))
    words = f"Noted for post {number}. Later research can use it."
    await tell(tx, turn.thread, Notice(id=turn.id, text=words))


async def _campaign_posts(
    tx: Transaction, turn: Turn, numbers: list[int], networks: list[str]
) -> list[Post]:
    """This thread's posts, or those of the one campaign that is open in its channel."""
    posts = await thread_posts(tx, turn.thread)
    are_written = numbers and set(numbers) <= {post.number for post in posts}
    if not are_written and any(plan.is_working for plan in await thread_plans(tx, turn.thread)):
        raise Refused("I am still writing these posts. Ask me again once their calendar is here.")
    if posts:
        return _chosen(posts, numbers, networks)
    in_channel = await tx.scan(Post, f"channel:{channel_of(turn.thread)}")
    open_posts = [post for post in in_channel if not post.is_closed]
    threads = {p.thread for p in open_posts if p.plan} or {p.thread for p in open_posts}
    if len(threads) != 1:
        raise Refused("This thread has no posts. Say that in the campaign's own thread.")
    return _chosen(await thread_posts(tx, threads.pop()), numbers, networks)


def _chosen(posts: Sequence[Post], numbers: Sequence[int], networks: Sequence[str]) -> list[Post]:
    if unknown := set(numbers) - {post.number for post in posts}:
        raise Refused(f"There is no post {min(unknown)} in this thread.")
    chosen = [
        post
        for post in posts
        if (post.number in numbers if numbers else not networks or post.network in networks)
    ]
    if not chosen:
        raise Refused("There are no such posts here.")
    return chosen
