"""Sends LangGraph's traces to LangSmith or an OpenTelemetry collector, if a setting asks."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Literal

import langsmith
import structlog
from dotenv import dotenv_values
from langsmith.utils import tracing_is_enabled

from bot.settings import Settings
from copydesk.telemetry.redaction import Redactor

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import TracerProvider

Mode = Literal["langsmith", "otel", "hybrid"]

FLUSH_SECONDS = 5
_OTLP = "OTEL_EXPORTER_OTLP_"


def export_mode() -> Mode | None:
    """Reads the standard variables. The libraries do too, so `.env` is passed on to them."""
    for name, value in dotenv_values(".env", encoding="utf-8-sig").items():
        if name.startswith(("OTEL_", "LANGSMITH_")) and value and not os.getenv(name):
            os.environ[name] = value
    to_langsmith = tracing_is_enabled()
    if _wants_a_collector() and not collector_fault():
        return "hybrid" if to_langsmith else "otel"
    return "langsmith" if to_langsmith else None


def collector_fault() -> str | None:
    """Not fatal: a host may have set these variables for every program that it runs."""
    if not _wants_a_collector():
        return None
    protocol = os.getenv(f"{_OTLP}TRACES_PROTOCOL") or os.getenv(f"{_OTLP}PROTOCOL")
    if protocol and protocol != "http/protobuf":
        return (
            f"No traces go to the collector: {_OTLP}PROTOCOL must be http/protobuf. "
            "Use its HTTP address, usually on port 4318, or set OTEL_TRACES_EXPORTER=none."
        )
    try:
        import opentelemetry.exporter.otlp.proto.http  # noqa: F401
    except ImportError:
        return (
            "No traces go to the collector. "
            "Install the `otel` extra, or set OTEL_TRACES_EXPORTER=none."
        )
    return None


@contextmanager
def exporting_traces(settings: Settings) -> Iterator[None]:
    with ExitStack() as stack:
        if mode := export_mode():
            provider = None if mode == "langsmith" else stack.enter_context(_collector())
            client = langsmith.Client(
                tracing_mode=mode, otel_tracer_provider=provider, anonymizer=Redactor(settings).data
            )
            langsmith.configure(client=client, enabled=True)
            stack.callback(client.flush, FLUSH_SECONDS)
        if fault := collector_fault():
            structlog.get_logger().warning(fault)
        yield


def _wants_a_collector() -> bool:
    is_off = (
        os.getenv("OTEL_SDK_DISABLED", "").lower() == "true"
        or os.getenv("OTEL_TRACES_EXPORTER") == "none"
    )
    return not is_off and any(os.getenv(f"{_OTLP}{end}") for end in ("ENDPOINT", "TRACES_ENDPOINT"))


@contextmanager
def _collector() -> Iterator["TracerProvider"]:
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    os.environ.setdefault("OTEL_SERVICE_NAME", "copydesk")
    provider = TracerProvider()
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    try:
        yield provider
    finally:
        provider.shutdown()
