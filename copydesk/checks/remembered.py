"""Remembers recent traces: a draft is traced for its review, and again as it is stored."""

from collections.abc import Sequence
from datetime import date
from hashlib import sha256

from copydesk.checks.claims import Source, Trace, trace

_MOST_KEPT = 256
# By a digest, because the sources themselves can be megabytes.
_traces: dict[bytes, Trace] = {}


def traced_once(text: str, sources: Sequence[Source], today: date | None) -> Trace:
    key = sha256(repr((text, list(sources), today)).encode()).digest()
    if (found := _traces.get(key)) is None:
        if len(_traces) >= _MOST_KEPT:
            _traces.clear()
        found = _traces[key] = trace(text, sources, today=today)
    return found
