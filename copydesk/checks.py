"""What code can tell about a post. These checks are the gate; a model's review is advice."""

from typing import Literal

import regex

from copydesk.lengths import links
from copydesk.networks import Network
from copydesk.store import Value

_HASHTAG = regex.compile(r"(?<![A-Za-z0-9&/])[#＃](?!\d+\b)\w+")


class Problem(Value):
    kind: Literal["empty", "length", "hashtags", "links"]
    message: str


def check(network: Network, text: str) -> list[Problem]:
    if not text.strip():
        return [Problem(kind="empty", message="The post is empty.")]
    measures = (
        ("length", "characters", network.length(text), network.limit),
        ("length", "bytes", len(text.encode()), network.max_bytes),
        ("hashtags", "hashtags", len(_HASHTAG.findall(text)), network.max_hashtags),
        ("links", "links", len(links(text)), network.max_links),
    )
    return [
        Problem(
            kind=kind,
            message=f"It has {found:,} {unit}, and {network.name} allows {limit:,}.",
        )
        for kind, unit, found, limit in measures
        if limit is not None and found > limit
    ]
