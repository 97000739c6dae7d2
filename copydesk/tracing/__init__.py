"""What each run of the graph did, and when."""

from copydesk.tracing.recorder import Tracer, run_with_spans
from copydesk.tracing.spans import captured, note_retry, span

__all__ = ["Tracer", "captured", "note_retry", "run_with_spans", "span"]
