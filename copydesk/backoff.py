"""The one rule for waiting between retries."""


def backoff(failures: int, *, first: float, longest: float) -> float:
    """How long to wait before trying again. It doubles with each earlier failure."""
    # An outage of days would overflow a float.
    return min(first * 2.0 ** min(failures, 64), longest)
