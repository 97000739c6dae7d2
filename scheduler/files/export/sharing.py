"""A calendar file that was asked for in a thread."""

from collections.abc import Sequence
from hashlib import sha256

from copydesk.outbox.views import show
from copydesk.posts.post import Post
from copydesk.store import Record, Transaction
from scheduler.files.export import Format, export, export_notes

_SUFFIXES = {"buffer": "buffer.csv"}


class Export(Record):
    """Its view has the same id."""

    table = "export"
    # Unique, because the sender looks for the file by name if Slack's answer is lost.
    name: str
    comment: str
    content: str


async def send_export(
    tx: Transaction, id: str, thread: str, posts: Sequence[Post], format: Format, comment: str
) -> None:
    mark = sha256(id.encode()).hexdigest()[:6]
    name = f"copydesk-{tx.now:%Y-%m-%d}-{mark}.{_SUFFIXES.get(format, format)}"
    content = export(posts, format, tx.now).decode()
    comment = " ".join([comment, *export_notes(posts, format, tx.now)])
    tx.put(Export(id=id, name=name, comment=comment, content=content))
    await show(tx, id, thread, "export", id)
