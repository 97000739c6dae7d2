"""One post's words as a file, for copy that Slack would break into pieces."""

from hashlib import sha256

from copydesk.networks import NETWORKS
from copydesk.outbox.views import show
from copydesk.posts.post import Post
from copydesk.store import Transaction
from scheduler.files.export.sharing import Export


async def send_words(tx: Transaction, id: str, post: Post, comment: str, to: str) -> None:
    """`to` gets it directly if the channel cannot."""
    if await tx.find(Export, id):
        return
    is_markdown = NETWORKS[post.network].takes_markdown
    words = post.words
    if post.title:
        words = words._replace(title=f"{'# ' * is_markdown}{post.title}\n")
    mark = sha256(id.encode()).hexdigest()[:6]
    name = f"post-{post.number}-{post.network}-{mark}.{'md' if is_markdown else 'txt'}"
    tx.put(Export(id=id, name=name, comment=comment, content=f"{words.laid_out}\n"))
    await show(tx, id, post.thread, "export", id, or_else_to=to)


async def send_with_reminder(tx: Transaction, post: Post) -> None:
    """Once for the same words, however often it is snoozed."""
    id = f"{post.id}:file{sha256(post.words.laid_out.encode()).hexdigest()[:12]}"
    comment = f"{post.name}, whole. Its reminder says whether to post it."
    await send_words(tx, id, post, comment, post.poster)
