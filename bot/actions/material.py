"""Keeps what came with a request for the writers."""

from bot.actions.asked import Asked
from copydesk.checks.sources import Document, document_id, save_documents

QUOTED = "the quoted message"


async def keep_material(asked: Asked) -> None:
    """Stores the message's files and quote as sources for claims.

    Call it after opening the campaign, which refuses a guest in someone else's campaign.
    """
    said, thread = asked.material, asked.thread
    for name, text in said.documents:
        id = document_id(thread, name)
        await save_documents(asked.tx, Document(id=id, thread=thread, name=name, text=text))
    if said.quoted:
        # A file replaces one of the same name, but earlier posts may rest on an earlier quote.
        id = document_id(thread, f"{QUOTED}:{said.quoted}")
        await save_documents(
            asked.tx, Document(id=id, thread=thread, name=QUOTED, text=said.quoted)
        )
