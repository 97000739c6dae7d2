"""What a kit holds. Plain data, so that `copydesk check` can use it without a store."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, get_args

from copydesk.errors import Refused
from copydesk.networks import NETWORK_BY_NAME, Network
from copydesk.text.wording import lowered

Kind = Literal[
    "fact", "voice", "audience", "banned", "example", "bad_example", "lesson", "reviewer", "limit"
]

KINDS: tuple[Kind, ...] = get_args(Kind)
# A newer entry can contradict one of these.
REPLACEABLE: tuple[Kind, ...] = ("fact", "voice", "audience", "lesson", "reviewer")

MAX_ENTRY_CHARACTERS = 3000
_NETWORK = "|".join(sorted(NETWORK_BY_NAME, key=len, reverse=True))
LIMIT = re.compile(
    rf"(?:set |the |our )*(?P<network>{_NETWORK})(?:'s)? (?:(?P<what>hashtag|title|character"
    rf"|length)s? )?"
    r"limit(?: is| to|:)? (?:now )?(?P<number>\d[\d,]{0,7})(?: (?P<unit>hashtag|character)s)?\.?",
    re.I,
)


@dataclass(frozen=True)
class Entry:
    kind: Kind
    text: str
    # The product that a fact is about.
    topic: str = ""
    # Unique in its kit. A correction takes a new one, so that old buttons miss it.
    number: int = 0
    by: str = ""
    # The fact as it was first taught. By this, a channel's fact stands in for the workspace's.
    replaces: str = ""

    @property
    def in_context(self) -> str:
        return f"{self.topic}. {self.text}" if self.topic else self.text

    @property
    def origin(self) -> str:
        return self.replaces or self.in_context


def require_sound(entry: Entry) -> None:
    if len(entry.text) > MAX_ENTRY_CHARACTERS:
        raise Refused(
            f"“{entry.text[:40]}…” has {len(entry.text):,} characters, and one entry holds "
            f"{MAX_ENTRY_CHARACTERS:,}. Split it over several lines."
        )
    if entry.kind == "limit" and not LIMIT.fullmatch(entry.text):
        raise Refused("Write a limit as “X limit: 25000” or “Instagram hashtag limit: 30”.")
    if entry.kind == "reviewer" and not re.fullmatch(r"[^:]{1,40}: ?\S.*", entry.text, re.S):
        raise Refused("Write a reviewer as a name and a rule: “legal: no health claims”.")


def texts(entries: Iterable[Entry], kind: Kind) -> list[str]:
    return [entry.text for entry in entries if entry.kind == kind]


def with_limits(network: Network, entries: Iterable[Entry]) -> Network:
    for text in texts(entries, "limit"):
        found = LIMIT.fullmatch(text)
        if found and NETWORK_BY_NAME[lowered(found["network"])].id == network.id:
            number = int(found["number"].replace(",", ""))
            match lowered(found["what"] or found["unit"] or ""):
                case "hashtag":
                    network = replace(network, max_hashtags=number)
                case "title":
                    network = replace(network, title_limit=number)
                case _:
                    network = replace(network, limit=number)
    return network
