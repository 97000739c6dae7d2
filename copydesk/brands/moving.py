"""Moving a channel's earlier threads to the brand that the channel has now."""

from typing import NamedTuple

from copydesk.access.members import Member
from copydesk.brands.belonging import Belonging, brand_id_of
from copydesk.brands.brand import WORKSPACE, Brand, load_brand
from copydesk.brands.managing import require_manager
from copydesk.campaigns.campaign import Campaign, Turn
from copydesk.campaigns.plans import thread_plans
from copydesk.errors import Refused
from copydesk.kit.scopes import bring_own_entries
from copydesk.outbox.views import Notice, tell
from copydesk.posts.changes import withdrawn
from copydesk.posts.post import Post
from copydesk.posts.saving import save_posts, thread_posts
from copydesk.posts.values import KitMarks
from copydesk.results.figures import list_under_brand
from copydesk.store import StoreReader, Transaction
from copydesk.text.wording import counted


class LeftBehind(NamedTuple):
    """A channel's campaigns that belong to a brand that it used to have."""

    brand: Brand
    campaigns: int
    approved_posts: int


async def left_behind(reader: StoreReader, channel: str) -> list[LeftBehind]:
    now, threads = await brand_id_of(reader, channel), dict[str, set[str]]()
    for each in await reader.scan(Belonging, f"threads in:{channel}"):
        if each.brand != now and await reader.find(Campaign, each.id):
            threads.setdefault(each.brand, set()).add(each.id)
    posts = await reader.scan(Post, f"channel:{channel}") if threads else []
    approved = [post.thread for post in posts if post.approved_by and not post.is_closed]
    return [
        LeftBehind(await load_brand(reader, id), len(own), sum(t in own for t in approved))
        for id, own in threads.items()
    ]


async def move_threads(tx: Transaction, channel: str, source: str, to: str, by: Member) -> str:
    """Returns what happened. An approval was for another kit and other accounts, so it ends."""
    old, new = await load_brand(tx, source), await load_brand(tx, to)
    await require_manager(tx, old, by, "move its campaigns")
    await require_manager(tx, new, by, "move campaigns to it")
    if await brand_id_of(tx, channel) != to:
        raise Refused("This channel's brand has changed again. Type /copydesk brand to see it.")
    threads = [t for t in await tx.scan(Belonging, f"threads in:{channel}") if t.brand == source]
    if not threads:
        raise Refused("Those campaigns were already moved.")
    if source != WORKSPACE:
        await bring_own_entries(tx, channel, source, to)
    campaigns = unapproved = 0
    for thread in threads:
        posts = await thread_posts(tx, thread.id)
        for post in posts:
            await list_under_brand(tx, post, to)
        posts = [post for post in posts if post.state != "posted"]
        await _require_at_rest(tx, thread.id, posts)
        tx.put(thread.but(brand=to))
        await save_posts(tx, map(_afresh, posts))
        campaigns += bool(await tx.find(Campaign, thread.id))
        if approved := [post for post in posts if post.approved_by and not post.is_closed]:
            unapproved += len(approved)
            await _tell_its_people(tx, new, approved)
    again = f" Please approve {counted(unapproved, 'post')} again." if unapproved else ""
    return f"{by.name} moved {counted(campaigns, 'earlier campaign')} here to {new.title}.{again}"


async def _require_at_rest(tx: Transaction, thread: str, posts: list[Post]) -> None:
    if going := next((post for post in posts if post.state in ("due", "unknown")), None):
        raise Refused(
            f"I moved nothing: {going.name}, due {going.when}, is going out or may be live. "
            "Settle that on its card, and then try again."
        )
    is_writing = any(plan.is_working for plan in await thread_plans(tx, thread))
    if is_writing or await tx.scan(Turn, f"open:{thread}"):
        raise Refused(
            "I moved nothing: I am still working on one of those campaigns. Try again later."
        )


def _afresh(post: Post) -> Post:
    """The post without its approval and checks. A skipped one too, as it can be brought back."""
    post = post.but(approval=None) if post.is_closed else withdrawn(post)
    return post.but(checks=None, verification=None, kit_marks=KitMarks(), overridden=())


async def _tell_its_people(tx: Transaction, brand: Brand, approved: list[Post]) -> None:
    """Warns owners and approvers, who still expect those posts to go out."""
    first = approved[0]
    people = [person for post in approved for person in (post.owner, post.approved_by) if person]
    words = (
        f"This campaign now belongs to {brand.title}, so please check and approve "
        f"{counted(len(approved), 'post')} again."
    )
    notice = Notice(id=f"{first.id}:moved{first.version}", text=words, about=first.card)
    await tell(tx, first.thread, notice.but(mentions=list(dict.fromkeys(people))))
