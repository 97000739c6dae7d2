"""Does the slow first-time loading at start, so that no ack or campaign waits for it."""

from functools import cache

from copydesk.checks import Copy, Rules, check
from copydesk.checks.claims import Source
from copydesk.networks import NETWORKS
from graph.web.readable import read_page

_SAMPLE = "The best bottle is $49 at example.com from 5 May. @bottle 保冷24小时 👍🏽"


@cache
def warm_up() -> None:
    read_page("", f"<html><body><p>{_SAMPLE}</p></body></html>".encode(), "text/html", "utf-8")
    check(Copy(_SAMPLE), Rules(NETWORKS["x"], [Source("sample", _SAMPLE)]))
