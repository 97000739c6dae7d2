"""Records as a migration sees them. Their classes go on changing, and a migration must not."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Plain:
    # The record's JSON, parsed. A field that had a default when it was added may be missing.
    fields: dict[str, Any]
    # The sorted indexes that list it, each with its score.
    indexes: dict[str, float] = field(default_factory=dict)


# By table, and then by id. A table that has no records reads as empty.
Tables = dict[str, dict[str, Plain]]
