"""Which series a place or a person may know of, and which one a request means."""

from copydesk.access.members import Member, require_full_member
from copydesk.access.visibility import may_show
from copydesk.accounts.roster import folded
from copydesk.errors import Question, Refused
from copydesk.posts.post import Post
from copydesk.posts.saving import thread_posts
from copydesk.series.records import Instalment, Series
from copydesk.store import StoreReader

_CHOICES = 4


async def thread_series(reader: StoreReader, thread: str) -> list[Series]:
    """Those that began in it, and the one that it is an instalment of. Ended ones too."""
    parents = [each.series for each in await reader.scan(Instalment, f"thread:{thread}")]
    own = await reader.scan(Series, f"thread:{thread}")
    return [*own, *[await reader.get(Series, id) for id in parents]]


async def series_shown_to(reader: StoreReader, viewer: str | Member) -> list[Series]:
    """Those that have not ended, oldest first."""
    return [
        each
        for each in await reader.scan(Series, "standing")
        if await may_show(reader, each.thread, viewer, [each.owner.id, each.approved_by])
    ]


async def series_shown_in(reader: StoreReader, thread: str, by: Member) -> list[Series]:
    """Those that this person can name here. An ended one, only in its own threads."""
    if not by.is_full:
        return []
    ended = [s for s in await thread_series(reader, thread) if s.state == "ended" and s.approved_by]
    return [*await series_shown_to(reader, thread), *ended]


async def series_meant(reader: StoreReader, thread: str, name: str, by: Member) -> Series:
    require_full_member(by, "decide about a series or a feed")
    known = await series_shown_in(reader, thread, by)
    if not known:
        raise Refused("I know of no series or feed here. Ask me in the thread where it began.")
    own = {each.id for each in await thread_series(reader, thread)}
    wanted = folded(name).strip("“”… ")
    fitting = [each for each in known if folded(each.plan.title) == wanted]
    fitting = fitting or [each for each in known if wanted in folded(each.plan.title)]
    fitting = [each for each in fitting if each.id in own] or fitting
    fitting = [each for each in fitting if each.state != "ended"] or fitting
    if len(fitting) == 1:
        return fitting[0]
    names = dict.fromkeys(each.plan.title for each in fitting or known)
    raise Question("Which series or feed do you mean?", *list(names)[:_CHOICES])


async def latest_instalments(reader: StoreReader, series_id: str, count: int) -> list[Instalment]:
    """Those that have a thread, newest first."""
    found = await reader.scan(Instalment, f"of:{series_id}", limit=count, backwards=True)
    return sorted((each for each in found if each.thread), key=lambda each: -each.number)


async def open_posts(reader: StoreReader, series_id: str) -> list[Post]:
    """Its drafts and approved posts, oldest first. A post can be moved far ahead of its round."""
    every = sorted(await reader.scan(Instalment, f"of:{series_id}"), key=lambda each: each.number)
    threads = [each.thread for each in every if each.thread]
    posts = [post for thread in threads for post in await thread_posts(reader, thread)]
    return [p for p in posts if not p.is_closed and (p.state != "missed" or p.needs_a_new_time)]
