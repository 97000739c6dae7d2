"""Sorts what a model server can do wrong into what to tell people, and whether to try again."""

import openai


class ModelFailure(Exception):
    """Its message is safe to show: a server's own text may hold a key, so it is never quoted."""

    def __init__(self, message: str, *, transient: bool = False, retry_after: float = 0) -> None:
        super().__init__(message)
        self.transient = transient
        self.retry_after = retry_after


class UnusableReply(ModelFailure):
    """The server answered, but not with something that we can use."""

    def __init__(self, fault: str) -> None:
        super().__init__(f"The model's reply {fault}.")
        self.fault = fault


_NO_CREDIT = ("insufficient_quota", "credit_balance", "billing_hard_limit", "billing_not_active")
_TOO_LONG = ("context_length", "context length", "context window", "context size")


def explain(error: Exception, model: str) -> ModelFailure:
    if _is_a_timeout(error):
        return ModelFailure("The model did not answer in time.", transient=True)
    # An error inside a stream has a body but no status.
    status = error.status_code if isinstance(error, openai.APIStatusError) else 0
    detail = (
        f"{error.type} {error.code} {error}".lower() if isinstance(error, openai.APIError) else ""
    )
    if status == 402 or any(sign in detail for sign in _NO_CREDIT):
        return ModelFailure("The model account has no quota left. Whoever hosts me can add credit.")
    if status in (401, 403):
        return ModelFailure("The model server refused the key. Check OPENAI_API_KEY.")
    if status == 404:
        return ModelFailure(
            f"The model server does not know {model}. Check COPYDESK_MODEL, and OPENAI_BASE_URL, "
            "which usually ends in /v1."
        )
    if any(sign in detail for sign in _TOO_LONG):
        return ModelFailure("The brief is too long for this model. Send a shorter one.")
    if not isinstance(error, openai.APIStatusError):
        return ModelFailure(
            "The model server could not be reached. If this goes on, check OPENAI_BASE_URL.",
            transient=True,
        )
    if status in (408, 409, 429) or status >= 500:
        wait = error.response.headers.get("retry-after", "")
        return ModelFailure(
            f"The model server is {'overloaded' if status == 429 else 'failing'} (HTTP {status}).",
            transient=True,
            retry_after=float(wait) if wait.replace(".", "", 1).isdecimal() else 0,
        )
    return ModelFailure(f"The model server refused the request (HTTP {status}).")


def _is_a_timeout(error: BaseException) -> bool:
    """By its causes, because the SDK's aiohttp client calls any failure to connect a timeout."""
    cause = error.__cause__
    return isinstance(error, TimeoutError) or bool(cause and _is_a_timeout(cause))
