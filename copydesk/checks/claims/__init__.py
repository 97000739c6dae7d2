"""Finds the claims in a post that no source supports, in English and Chinese, without a model."""

from copydesk.checks.claims.records import Claim, Source, Trace
from copydesk.checks.claims.tracing import trace

__all__ = ["Claim", "Source", "Trace", "trace"]
