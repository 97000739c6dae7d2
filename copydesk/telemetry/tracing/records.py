"""The stored traces: runs, and the spans in them."""

from datetime import datetime, timedelta
from typing import Literal

from pydantic import BaseModel, Field

from copydesk.clock import system_clock
from copydesk.store import Record, StoreReader

KEPT_FOR = timedelta(days=30)

Kind = Literal["run", "node", "task", "model", "tool", "retry"]
Outcome = Literal["running", "done", "waiting", "refused", "failed", "cancelled", "cut off"]


class Span(BaseModel):
    """One piece of work. Only `input` and `output` may hold words from a person or a model."""

    kind: Kind
    name: str
    # Which of the run's starts it belongs to, and its place there.
    part: int = 0
    number: int = 0
    parent: int | None = None
    at: datetime = Field(default_factory=system_clock)
    seconds: float | None = None
    outcome: Outcome = "running"
    note: str = ""
    task: str = ""
    model: str = ""
    prompt_version: str = ""
    tokens: int = 0
    input: str = ""
    output: str = ""


class Run(Record):
    """One attempt at a turn."""

    table = "run"
    thread: str
    kind: str
    by: str
    at: datetime
    # It has one more each time that it resumes.
    parts: int = 0

    @property
    def expires(self) -> float:
        return (self.at + KEPT_FOR).timestamp()

    def indexes(self) -> dict[str, float]:
        return {"newest": -self.at.timestamp(), "expires": self.expires}


class SpanBatch(Record):
    """Never rewritten, so it never conflicts. A span that was still open comes again later."""

    table = "spans"
    run: str
    expires: float
    spans: tuple[Span, ...]

    def indexes(self) -> dict[str, float]:
        return {f"run:{self.run}": 0, "expires": self.expires}


async def timeline(reader: StoreReader, run: Run) -> list[Span]:
    """In the order in which they began."""
    batches = await reader.scan(SpanBatch, f"run:{run.id}")
    stored = sorted((s for b in batches for s in b.spans), key=lambda s: s.seconds is not None)
    latest = {(span.part, span.number): span for span in stored}
    for span in latest.values():
        if span.outcome == "running" and span.part < run.parts:
            span.outcome = "cut off"
    return [latest[key] for key in sorted(latest)]
