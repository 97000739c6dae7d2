"""The database: records, sorted indexes and transactions, on SQLite or Redis.

Leases, backups and migrations are here too. It knows no record's class. Start at `transactions`.
"""

from copydesk.store.records import Record, Value
from copydesk.store.transactions import Store, StoreReader, Transaction

__all__ = ["Record", "Store", "StoreReader", "Transaction", "Value"]
