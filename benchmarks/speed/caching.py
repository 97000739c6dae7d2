"""How much of a campaign's prompts a provider can cache, by OpenAI's rule."""

from os.path import commonprefix

from sandbox.model.paced import split_tokens

# The opening that a prompt shares with an earlier one counts from this many tokens, in these steps.
LEAST, STEP = 1024, 128


def tokens_in(call):
    return len(split_tokens(call.prompt))


def cached(call, earlier):
    openings = [commonprefix([call.prompt, other.prompt]) for other in earlier]  # noqa: RUF071
    count = len(split_tokens(max(openings, key=len, default="")))
    return count // STEP * STEP if count >= LEAST else 0


def cached_share(calls, *, waits):
    """With `waits`, a prompt is in the cache only once its reply has begun."""
    found = 0
    for position, call in enumerate(calls):
        earlier = [c for c in calls[:position] if not waits or c.sent[0] <= call.began]
        found += cached(call, earlier)
    return found / sum(map(tokens_in, calls))
