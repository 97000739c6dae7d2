"""Says in the log why work is waiting: at once, and then now and again."""

from time import monotonic

import structlog

from copydesk.backoff import backoff

_REPEAT_SECONDS = 30

log = structlog.get_logger()


class OutageLog:
    def __init__(self) -> None:
        self._said_at: dict[str, float] = {}

    def say(self, reason: str) -> None:
        last = self._said_at.get(reason)
        if last is None or monotonic() - last > _REPEAT_SECONDS:
            self._said_at[reason] = monotonic()
            log.warning(reason)

    def end(self, words: str) -> None:
        if self._said_at:
            self._said_at.clear()
            log.info(words)


def pause_after(failures: int) -> float:
    return backoff(failures, first=0.05, longest=1)
