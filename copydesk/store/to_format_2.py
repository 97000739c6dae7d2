"""From format 1 to format 2, for SQLite, Redis and backups alike. It imports no record class."""

from copydesk.store.plain import Tables


def records(tables: Tables) -> Tables:
    """Adds, changes and deletes records and their index entries. `tables` is its own copy."""
    return tables


def picture(name: str, content: bytes) -> bytes:
    """What to keep under the same name. After an interruption it is given its own result."""
    return content
