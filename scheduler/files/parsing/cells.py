"""The cells that are not about time."""

import re
import unicodedata

from copydesk.documents.decoding import CONTROLS
from copydesk.networks import NETWORK_BY_NAME, NETWORKS
from copydesk.text.wording import listed, shortened
from scheduler.files.parsing.sheet import BadCell

BY_NAME = {name: network.id for name, network in NETWORK_BY_NAME.items()} | {
    "li": "linkedin",
    "tweet": "x",
    "新浪微博": "weibo",
}
NETWORK = re.compile(rf"(?<![a-z])(?:{'|'.join(sorted(BY_NAME, key=len, reverse=True))})(?![a-z])")
BESIDE_NETWORKS = re.compile(
    r"\b(?:and|formerly|company|page|profile|feed|post|reel|story|stories|carousel|video|thread)s?\b"
    r"|\.com|@[\w.]+|[和与及\W_]"
)
YES = re.compile(r"y|yes|true|1|x|[✓✔✅☑]\ufe0f?|是", re.I)
CLOSED = re.compile(
    r"\W*(?:already )?(?:(?:posted|published|sent|live|done|completed?|cancell?ed|skipped|rejected"
    r"|archived)\b|已(?:发|完成|取消))",
    re.I,
)
ERROR = re.compile(r"#(?:(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|ERROR|CALC)!|NAME\?|N/A|#{3,})")


def tidy(cell: str) -> str:
    """Less than documents get, because flags and ligatures are part of a post's words."""
    text = CONTROLS.sub("", re.sub(r"\r{1,2}\n|[\r\v]", "\n", cell))
    return text.strip().strip("\u200b\u2060\ufeff").strip()


def read_networks(cell: str) -> list[str]:
    text = " ".join(unicodedata.normalize("NFKC", cell).lower().split())
    names = NETWORK.findall(text)
    if not names or BESIDE_NETWORKS.sub("", NETWORK.sub(" ", text)):
        raise BadCell(
            f"“{shortened(cell, 40)}” names a network that Copydesk does not know. "
            f"It knows {listed(network.name for network in NETWORKS.values())}."
        )
    return list(dict.fromkeys(BY_NAME[name] for name in names))


def is_closed(cells: dict[str, str]) -> bool:
    """Whether a status column says that the row was posted or called off."""
    posted = cells.get("posted", "")
    return bool(
        CLOSED.match(cells.get("state", "")) or CLOSED.match(posted) or YES.fullmatch(posted)
    )


def refuse_errors(cells: dict[str, str]) -> None:
    for role in ("text", "title", "network", "date", "time", "zone"):
        if ERROR.fullmatch(cells.get(role, "")):
            raise BadCell(
                f"Its {role} is a formula with no value ({shortened(cells[role], 20)}). "
                "Open the file in a spreadsheet, check the cell and save it again."
            )
