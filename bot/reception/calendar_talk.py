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
from copydesk.plans import unstarted_plan
from copydesk.posts import Post
from copydesk.store import Transaction
from copydesk.wording import counted, listed
from graph.reading.intents import post_numbers
from graph.reading.lineup import read_networks
from graph.reading.moves import AskedMove, read_move
from scheduler import imports, pausing, shifts
from scheduler.export import Format
from scheduler.export.sharing import send_export

_ALL = r"(?:everything|all(?: (?:the |our )?(?:posts|posting|campaigns))?|posting|publishing)"
_PAUSE = re.compile(
    rf"(?:^|[.!,:;—-] )\W*+(?:please )?(?:pause(?: {_ALL})?|(?:stop|hold|freeze|halt) {_ALL})"
    r"(?: now| please)*(?:\W*$|[,.:;!—] | (?:because|until|while|for now)\b)"
    r"|^(?:请|全部)?暂停(?:全部|所有|一切|\W*$)",
    re.I,
)
_RESUME = re.compile(
    rf"\W*+(?:please )?(?:(?:resume|unpause)(?: {_ALL})?|恢复(?:全部|发布)?)\W*+", re.I
)
_EXPORT = re.compile(
    r"\W*+(?:please )?(?:export|download|导出)(?![a-z])(?P<rest>[^:\n]{0,60})", re.I
)
_ADOPT = re.compile(r"\W*+(?:please )?(?:review|show) (?:the )?import(?:s|ed \w+)?\W*+", re.I)
_ASSIGN = re.compile(r"\W*+(?:please )?(?:assign|give|hand) (?P<what>.{1,80}?) to .{1,80}", re.I)
_RESULTS = re.compile(
    r"(?:results? (?:for|of) post (\d{1,4}):?|post (\d{1,4}) (?:got|had|results:)) (.{1,300})",
    re.I | re.S,
)
_FORMATS: dict[str, Format] = {
    "buffer": "buffer",
    r"ics|ical\w*|outlook|google": "ics",
    "json": "json",
    r"csv|excel|xlsx|(?:spread)?sheets?|^\W*(?:the |this )?(?:calendar|campaign|posts)?\W*$": "csv",
}


async def handle_calendar_talk(tx: Transaction, turn: Turn, named: Sequence[Member]) -> bool:
    """False if the message is about something else."""
    text = turn.text
    if len(text) < 200 and _PAUSE.search(text):
        await pausing.pause(tx, turn.id, turn.thread, turn.by)
    elif _RESUME.fullmatch(text):
        await pausing.resume(tx, turn.by)
        await tell(tx, turn.thread, Notice(id=turn.id, text="Resumed."))
    elif _ADOPT.fullmatch(text):
        await imports.adopt(tx, turn.id, turn.thread, turn.by)
    elif (asked := _EXPORT.fullmatch(text)) and (format := _format(asked["rest"])):
        await _export(tx, turn, format, read_networks(asked["rest"])[0])
    elif named and (asked := _ASSIGN.fullmatch(text)):
        await _assign(tx, turn, asked["what"], named[0])
    elif results := _RESULTS.fullmatch(text):
        await _record_results(tx, turn, int(results[1] or results[2]), results[3])
    elif (move := read_move(text)) and not await unstarted_plan(tx, turn.thread):
        await _move(tx, turn, move)
    else:
        return False
    return True


def _format(words: str) -> Format | None:
    return next((f for pattern, f in _FORMATS.items() if re.search(pattern, words, re.I)), None)


async def _export(tx: Transaction, turn: Turn, format: Format, networks: Sequence[str]) -> None:
    require_full_member(turn.by, "export the calendar")
    posts, source = await thread_posts(tx, turn.thread), "this thread"
    if not posts:
        posts, source = await tx.scan(Post, f"channel:{channel_of(turn.thread)}"), "this channel"
    posts = _chosen(posts, [], networks)
    await send_export(tx, turn.id, turn.thread, posts, format, f"The calendar of {source}.")


async def _assign(tx: Transaction, turn: Turn, what: str, to: Member) -> None:
    networks, _ = read_networks(f"on {what.removeprefix('the ')}")
    posts = _chosen(await _campaign_posts(tx, turn), post_numbers(what), networks)
    open_posts = [post for post in posts if not post.is_closed] or posts
    for post in open_posts:
        await save_post(tx, post_changes.assign(post, to, by=turn.by, now=tx.now))
    numbers = listed(str(post.number) for post in open_posts[:30])
    words = (
        f"You are to post {counted(len(open_posts), 'post')} here: {numbers}. I will remind you."
    )
    await tell(tx, turn.thread, Notice(id=turn.id, text=words, mentions=[to.id]))


async def _move(tx: Transaction, turn: Turn, asked: AskedMove) -> None:
    posts = _chosen(await _campaign_posts(tx, turn), asked.numbers, asked.networks)
    move = asked.move(posts[0].zone, turn.at)
    await shifts.preview(tx, turn.id, turn.thread, posts, move, turn.by)


async def _record_results(tx: Transaction, turn: Turn, number: int, results: str) -> None:
    (post,) = _chosen(await thread_posts(tx, turn.thread), [number], [])
    if post.state != "posted":
        raise Refused(f"I keep results for posts that went out, and post {number} has not.")
    require_teammate(turn.by, post.owner)
    await save_post(tx, post.but(results=results))
    words = f"Noted for post {number}. Later research can use it."
    await tell(tx, turn.thread, Notice(id=turn.id, text=words))


async def _campaign_posts(tx: Transaction, turn: Turn) -> list[Post]:
    """This thread's posts, or those of the one campaign that is open in its channel."""
    if posts := await thread_posts(tx, turn.thread):
        return posts
    in_channel = await tx.scan(Post, f"channel:{channel_of(turn.thread)}")
    open_posts = [post for post in in_channel if not post.is_closed]
    threads = {p.thread for p in open_posts if p.plan} or {p.thread for p in open_posts}
    if len(threads) != 1:
        raise Refused("This thread has no posts. Say that in the campaign's own thread.")
    return await thread_posts(tx, threads.pop())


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
