"""Finds the claims in a post that no source supports, in English and Chinese, without a model."""

from copydesk.claims.records import Claim, Source, Trace
from copydesk.claims.tracing import trace

__all__ = ["Claim", "Source", "Trace", "trace"]
