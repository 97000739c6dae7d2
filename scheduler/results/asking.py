"""Asks for the figures that no service gives: once for a post, and for several in one DM."""

from datetime import timedelta

from copydesk.access.members import Member
from copydesk.access.visible_posts import VisiblePosts
from copydesk.brands.brand import WORKSPACE
from copydesk.conversations.places import direct_to
from copydesk.outbox.views import refresh, show
from copydesk.posts.post import Post
from copydesk.posts.saving import save_post
from copydesk.results.fetches import Fetch
from copydesk.results.figures import Published
from copydesk.results.measurements import Figures, Measurement
from copydesk.store import Record, StoreReader, Transaction

# A post's turn comes after a week. Those whose turn is this near come with it, so someone who
# posts daily is asked every six days, and never about a post under two days old.
TAKEN_ALONG = timedelta(days=5)


class FiguresWanted(Record):
    """Its view has the same id."""

    table = "figures_wanted"
    owner: str
    posts: tuple[str, ...]


class NotToBeAsked(Record):
    """Its id is the member's."""

    table = "not_to_be_asked"


async def ask_owner(tx: Transaction, fetch_id: str) -> None:
    if not (first := await tx.find(Fetch, fetch_id)):
        return  # It came with another.
    brand, posts = (await tx.get(Published, first.post)).brand, []
    soon = (tx.now + TAKEN_ALONG).timestamp()
    for fetch in await tx.scan(Fetch, f"ask:{first.owner}", up_to=soon):
        if (await tx.get(Published, fetch.post)).brand == brand:
            tx.delete(fetch)
            posts.append(await tx.get(Post, fetch.post))
    unknown = [post for post in posts if not (post.live.measurements or post.live.results)]
    unknown = await still_seen(tx, first.owner, unknown)
    if not unknown or await tx.find(NotToBeAsked, first.owner):
        return
    id = f"{first.id}:wanted"
    tx.put(FiguresWanted(id=id, owner=first.owner, posts=[post.id for post in unknown]))
    for post in unknown:
        tx.put((await tx.get(Published, post.id)).but(asked_in=id))
    await show(tx, id, direct_to(first.owner, "" if brand == WORKSPACE else brand), "figures", id)


async def still_seen(reader: StoreReader, owner: str, posts: list[Post]) -> list[Post]:
    """Without those of a private channel that their owner has left."""
    sight = VisiblePosts(reader, Member(id=owner, name="", zone="UTC", standing="guest"))
    return [post for post in posts if await sight.allows(post)]


async def note_by_hand(tx: Transaction, post: Post, figures: Figures, by: Member) -> None:
    """With no figures, it takes back those that were typed before."""
    live = post.live.without("hand")
    if figures.known:
        typed = Measurement(figures=figures, source=by.name, at=tx.now, occasion="hand")
        live = live.with_measurement(typed)
    await save_post(tx, post.but(live=live))
    if (published := await tx.find(Published, post.id)) and published.asked_in:
        await refresh(tx, published.asked_in)
