"""Sorts what a model server can do wrong into what to tell people, and whether to try again."""

import json
import re

import openai


class ModelFailure(Exception):
    """Its message is safe to show: a server's own text may hold a key, so it is never quoted."""

    def __init__(
        self,
        message: str,
        *,
        transient: bool = False,
        retry_after: float = 0,
        is_about_the_request: bool = False,
    ) -> None:
        super().__init__(message)
        self.transient = transient
        self.retry_after = retry_after
        # A plainer request, with no schema or no tools, may still be taken.
        self.is_about_the_request = is_about_the_request
        # The server's own words, redacted. They are for the log and the doctor, never for Slack.
        self.detail = ""


class UnusableReply(ModelFailure):
    """The server answered, but not with something that we can use."""

    def __init__(self, fault: str) -> None:
        super().__init__(f"The model's reply {fault}.")
        self.fault = fault


_NO_CREDIT = "insufficient_quota|credit.balance|billing_hard_limit|billing_not_active"
# Qwen words its limit for one minute as a lack of credit, and links to this heading.
_THROTTLED = "#token-limit"
_THROTTLE_SECONDS = 20
# Gemini says so with a 400.
_BAD_KEY = "api_key_invalid|valid api key|api key expired"
_TOO_LONG = "context[_ ](?:length|window|size)|prompt is too long|input token count.*exceeds"
_FILTERED = "content_filter|content_policy|data_inspection_failed|content exists risk"


def explain(error: Exception, model: str) -> ModelFailure:
    if _is_a_timeout(error):
        return ModelFailure("The model did not answer in time.", transient=True)
    # An error inside a stream has a body but no status.
    status = error.status_code if isinstance(error, openai.APIStatusError) else 0
    said = words_of(error).lower()
    if status == 402 or (re.search(_NO_CREDIT, said) and _THROTTLED not in said):
        return ModelFailure("The model account has no quota left. Ask your admin to add credit.")
    if status in (401, 403) or re.search(_BAD_KEY, said):
        return ModelFailure("The model server refused the key. Check OPENAI_API_KEY.")
    if status == 404:
        return ModelFailure(
            f"The model server does not know {model}. Check COPYDESK_MODEL, and OPENAI_BASE_URL, "
            "which usually ends in /v1.",
            # OpenRouter has no route for this model that takes a schema, or tools.
            is_about_the_request="no endpoints found" in said,
        )
    if re.search(_TOO_LONG, said):
        return ModelFailure("The brief is too long for this model. Send a shorter one.")
    if re.search(_FILTERED, said):
        return ModelFailure("The provider's content filter refused this. Try other words.")
    if not isinstance(error, openai.APIStatusError):
        return ModelFailure(
            "The model server could not be reached. If this goes on, check OPENAI_BASE_URL.",
            transient=True,
        )
    if status in (408, 409, 429) or (status >= 500 and status != 501):
        return ModelFailure(
            f"The model server is {'overloaded' if status == 429 else 'failing'} (HTTP {status}).",
            transient=True,
            retry_after=_wait(error.response.headers.get("retry-after", ""), said),
        )
    return ModelFailure(
        f"The model server refused the request (HTTP {status}).",
        is_about_the_request=status in (400, 422, 501),
    )


def words_of(error: BaseException) -> str:
    """All that the server said, or else what first went wrong on the way to it.

    The SDK's message leaves out Gemini's error, which is in a list, and OpenRouter's upstream's.
    """
    if body := getattr(error, "body", None):
        return body if isinstance(body, str) else json.dumps(body, ensure_ascii=False)
    return (error.__cause__ and words_of(error.__cause__)) or str(error)


def _wait(header: str, said: str) -> float:
    """Gemini gives the wait in its message."""
    seconds = r"(\d+(?:\.\d+)?)"
    if found := re.fullmatch(seconds, header) or re.search(f"retry in {seconds}s", said):
        return float(found[1])
    return _THROTTLE_SECONDS if _THROTTLED in said else 0


def _is_a_timeout(error: BaseException) -> bool:
    """By its causes, because the SDK's aiohttp client calls any failure to connect a timeout."""
    cause = error.__cause__
    return isinstance(error, TimeoutError) or bool(cause and _is_a_timeout(cause))
