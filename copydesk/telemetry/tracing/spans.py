"""Times pieces of work as spans. Outside a run, nothing is stored."""

import asyncio
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from time import monotonic

import structlog

from copydesk.clock import Clock
from copydesk.errors import Refused
from copydesk.telemetry.redaction import Redactor
from copydesk.telemetry.tracing.records import Kind, Run, Span
from copydesk.text.wording import well_formed

MAX_CHARACTERS = 4000

log = structlog.get_logger()


@dataclass
class Trace:
    """One part of a run, while it is under way."""

    run: Run
    clock: Clock
    # None unless inputs and outputs are wanted.
    redactor: Redactor | None
    begun: int = 0
    unsaved: dict[int, Span] = field(default_factory=dict)


current: ContextVar[Trace | None] = ContextVar("trace", default=None)
_parent: ContextVar[int | None] = ContextVar("span", default=None)


@contextmanager
def span(kind: Kind, name: str, given: object = None) -> Iterator[Span]:
    this = Span(kind=kind, name=name, input=captured(given))
    if not (trace := current.get()):
        yield this
        return
    trace.begun += 1
    this.part, this.number, this.parent = trace.run.parts, trace.begun, _parent.get()
    this.at, began = trace.clock(), monotonic()
    trace.unsaved[this.number] = this
    token = _parent.set(this.number)
    try:
        yield this
    except asyncio.CancelledError:
        this.outcome = "cancelled"
        raise
    except Exception as error:
        if this.outcome == "running":
            this.outcome = "refused" if isinstance(error, Refused) else "failed"
            # Only its type: its message may quote a person.
            this.note = this.note or type(error).__name__
        raise
    finally:
        _parent.reset(token)
        this.seconds = round(monotonic() - began, 3)
        this.outcome = "done" if this.outcome == "running" else this.outcome
        trace.unsaved[this.number] = this
        say = log.info if kind in ("run", "task") else log.debug
        say(f"{kind} ended", name=name, outcome=this.outcome, seconds=this.seconds)


def note_retry(name: str, reason: str) -> None:
    with span("retry", name) as retry:
        retry.note = reason


def captured(value: object) -> str:
    """What to store as an input or output: nothing, unless the debug setting is on."""
    if value is not None and (trace := current.get()) and trace.redactor:
        with suppress(Exception):
            # Redacted before it is cut, so that no half of a secret is left.
            clean = trace.redactor.data(value)
            text = clean if isinstance(clean, str) else json.dumps(clean, ensure_ascii=False)
            return well_formed(text[:MAX_CHARACTERS]) + "…" * (len(text) > MAX_CHARACTERS)
    return ""
