"""A network's limits. Nobody can approve past them."""

from collections.abc import Iterator

import regex

from copydesk.checks.problems import Copy, Kind, Problem
from copydesk.networks import Network
from copydesk.text.lengths import links

_HASHTAG = regex.compile(r"(?<![A-Za-z0-9&/])[#＃](?!\d+\b)\w+")


def over_limits(copy: Copy, network: Network) -> Iterator[Problem]:
    parts = copy.parts
    if not "".join(parts).strip():
        yield Problem("empty", "The post is empty.")
    title = f"The {network.title_name.lower()}"
    measures: list[tuple[Kind, str, str, int, int | None]] = [
        ("title", title, "characters", network.title_length(copy.title), network.title_limit),
        ("length", "It", "slides", len(copy.extras.slides), network.max_pictures),
        ("pictures", "It", "pictures", len(copy.alts), network.max_pictures),
    ]
    for number, text in enumerate(copy.messages, 1):
        it, most = f"Part {number}" if len(parts) > 1 else "It", network.limit
        if number > len(parts):
            it, most = "The first comment", network.comment_limit or most
        measures += [
            ("length", it, "characters", network.length(text), most),
            ("length", it, "bytes", len(text.encode()), network.max_bytes),
            ("hashtags", it, "hashtags", len(_HASHTAG.findall(text)), network.max_hashtags),
            ("links", it, "links", len(links(text)) if network.max_links else 0, network.max_links),
        ]
    for number, alt in enumerate(copy.alts, 1):
        it = f"The alt text of picture {number}" if len(copy.alts) > 1 else "The alt text"
        measures.append(("alt", it, "characters", len(alt), network.alt_limit))
    for kind, subject, unit, found, limit in measures:
        if limit is not None and found > limit:
            yield Problem(
                kind, f"{subject} has {found:,} {unit}, and {network.name} allows {limit:,}."
            )
    if copy.title and network.title_limit is None:
        yield Problem("title", f"{network.name} posts have no title.")
    if network.needs_media and not copy.has_media:
        yield Problem("media", f"{network.name} needs a picture or video. Attach or describe one.")
