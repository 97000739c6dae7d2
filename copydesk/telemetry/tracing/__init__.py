"""The traces that `copydesk runs` shows. A run is one attempt at a turn, and is made of spans."""

from copydesk.telemetry.tracing.recorder import Tracer, run_with_spans, unexpected_failure
from copydesk.telemetry.tracing.spans import captured, note_retry, span

__all__ = ["Tracer", "captured", "note_retry", "run_with_spans", "span", "unexpected_failure"]
