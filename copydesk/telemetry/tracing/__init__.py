"""The traces that `copydesk runs` shows. A run is one attempt at a turn, and is made of spans."""

from copydesk.telemetry.tracing.recorder import Tracer, commit_with_spans, unexpected_failure
from copydesk.telemetry.tracing.spans import captured, note_retry, span

__all__ = ["Tracer", "captured", "commit_with_spans", "note_retry", "span", "unexpected_failure"]
