"""Records, and atomic changes to several of them at once."""

from copydesk.store.records import Record, Value
from copydesk.store.transactions import Reader, Store, Transaction

__all__ = ["Reader", "Record", "Store", "Transaction", "Value"]
