"""What this process has done. A label never holds anyone's words or an id."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from prometheus_client import Counter, Histogram

_SECONDS = (0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120)

SLACK_CALLS = Histogram(
    "copydesk_slack_call_seconds", "Web API calls.", ["method", "outcome"], buckets=_SECONDS
)
MODEL_CALLS = Histogram(
    "copydesk_model_call_seconds", "Model requests.", ["role", "outcome"], buckets=_SECONDS
)
PUBLICATIONS = Histogram(
    "copydesk_publication_seconds", "Calls that publish.", ["network", "outcome"], buckets=_SECONDS
)
TOKENS = Counter("copydesk_model_tokens", "Tokens read and written.", ["role"])
REMINDERS = Counter("copydesk_reminders", "Reminders that Slack confirmed.")


@contextmanager
def measured(
    calls: Histogram, label: str, name_of: Callable[[Exception], str | None] = lambda _: None
) -> Iterator[None]:
    began, outcome = monotonic(), "cancelled"
    try:
        yield
        outcome = "ok"
    except Exception as error:
        outcome = name_of(error) or "error"
        raise
    finally:
        calls.labels(label, outcome).observe(monotonic() - began)
