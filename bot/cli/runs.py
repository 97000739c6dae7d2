"""`copydesk runs`: lists traces, or shows one's timeline. It works beside a running bot."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from bot.settings import Settings
from copydesk.errors import Refused
from copydesk.store.opening import has_a_store, open_store
from copydesk.telemetry.tracing.records import Run, Span, timeline
from copydesk.text.wording import counted, printable

_COLUMNS = "{id:10}  {at:20}  {kind:8}  {outcome:9}  {seconds:>7}  {tokens:>7}  {thread}"


async def report(
    settings: Settings, id: str | None, *, limit: int = 20, as_json: bool = False, sandbox: bool
) -> str:
    settings = settings.in_the_sandbox() if sandbox else settings
    if has_a_store(settings):
        async with open_store(settings) as store:
            runs: Sequence[Run | None] = (
                [await store.find(Run, id)] if id else await store.scan(Run, "newest", limit=limit)
            )
            found = [(run, await timeline(store, run)) for run in runs if run]
    hint = "" if sandbox else " For the demo's, add --sandbox."
    if id and not found:
        raise Refused(f"No run has the id {printable(id)}. `copydesk runs` lists them.{hint}")
    rows = [_summary(run, spans) for run, spans in found]
    spans = found[0][1] if id else []
    if as_json:
        shown = [span.model_dump(mode="json") for span in spans]
        return json.dumps(rows[0] | {"spans": shown} if id else rows, indent=2)
    if not rows:
        return f"No runs are stored.{hint}"
    heading = {name: name.upper() for name in rows[0]}
    lines = [*(_COLUMNS.format_map(row) for row in (heading, *rows)), *_timeline(spans)]
    return "\n".join(map(printable, lines))


def _summary(run: Run, spans: Sequence[Span]) -> dict[str, Any]:
    parts = [span for span in spans if span.kind == "run"]
    return run.model_dump() | {
        "at": _stamp(run.at),
        "outcome": parts[-1].outcome if parts and parts[-1].part == run.parts else "running",
        "seconds": round(sum(part.seconds or 0 for part in parts), 1),
        "tokens": sum(span.tokens for span in spans),
    }


def _timeline(spans: Sequence[Span]) -> Iterator[str]:
    """Each span under its parent, so that the calls of parallel tasks do not mingle."""
    known = {(span.part, span.number) for span in spans}
    children: dict[tuple[int, int | None], list[Span]] = defaultdict(list)
    for span in spans:
        children[span.part, span.parent if (span.part, span.parent) in known else None].append(span)

    def branch(span: Span, began: datetime, indent: str) -> Iterator[str]:
        took = "" if span.seconds is None or span.kind == "retry" else f"{span.seconds:.2f}s"
        offset = f"+{(span.at - began).total_seconds():.2f}s"
        yield f"{offset:>9} {took:>8}  {indent}{_described(span)}"
        for label, text in (("in", span.input), ("out", span.output)):
            if text:
                yield f"{'':20}{indent}  {label}: {text}"
        for child in children[span.part, span.number]:
            yield from branch(child, began, indent + "  ")

    ended = {span.part for span in spans if span.kind == "run" and span.outcome == "done"}
    for part in sorted({span.part for span in spans}):
        began = children[part, None][0].at
        # The work follows the reading of its message as a second part.
        verb = "Started" if part == 1 else "Continued" if part - 1 in ended else "Resumed"
        yield from ("", f"{verb} at {_stamp(began)}")
        for root in children[part, None]:
            yield from branch(root, began, "")


def _described(span: Span) -> str:
    facts = (
        f"{span.kind} {span.name}" + (f"@{span.prompt_version}" if span.prompt_version else ""),
        span.task,
        span.model,
        counted(span.tokens, "token") if span.tokens else "",
        span.outcome if span.outcome != "done" else "",
        span.note,
    )
    return "  ".join(filter(None, facts))


def _stamp(at: datetime) -> str:
    return f"{at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
