"""What each run of the graph did, and when."""

from copydesk.telemetry.tracing.recorder import Tracer, run_with_spans
from copydesk.telemetry.tracing.spans import captured, note_retry, span

__all__ = ["Tracer", "captured", "note_retry", "run_with_spans", "span"]
