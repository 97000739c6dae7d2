"""What a single cell says. Dates and times are in dates.py."""

import re
import unicodedata

from copydesk.documents.decoding import CONTROLS
from copydesk.networks import NETWORK_BY_NAME, SOCIAL
from copydesk.text.wording import listed, shortened
from scheduler.files.parsing.sheet import BadCell

# In a team's own sheet, “Email” is as likely a person's address, and “Article” a kind of post.
BY_NAME = {name: each.id for name, each in NETWORK_BY_NAME.items() if each.is_social} | {
    "li": "linkedin",
    "tw": "x",
    "tweet": "x",
    "新浪微博": "weibo",
}
NETWORK = re.compile(rf"(?<![a-z])(?:{'|'.join(sorted(BY_NAME, key=len, reverse=True))})(?![a-z])")
_FORMATS = r"feed|post|reel|story|stories|carousel|video|thread|image|photo|static|poll|text"
FORMAT = re.compile(rf"(?:(?:{_FORMATS}|single|short|tweet|article|graphic|social)s?\W*)+", re.I)
BESIDE_NETWORKS = re.compile(
    rf"\b(?:formerly|company|personal|business|page|profile|{_FORMATS})s?\b|\.com|@[\w.]+|[\W_]"
)
BETWEEN_NETWORKS = re.compile(r"[,;/|&+\n、和与及]|\band\b")
YES = re.compile(r"y|yes|true|1|x|[✓✔✅☑☒√●•]\ufe0f?|checked|是|ja|oui|s[ií]|wahr|vrai", re.I)
NO = re.compile(r"n|no|false|0|[☐❌✗✘]|unchecked|否|nein|non|falsch|faux", re.I)
BLANK = re.compile(r"[-–—/]*|n/?a|none|tb[acd]|无|待定", re.I)
POSTED = re.compile(
    r"\W*(?:already )?(?:(?:posted|published|sent|live|done|completed?)\b|已(?:发|完成))", re.I
)
CANCELLED = re.compile(
    r"\W*(?:(?:cancell?ed|skip(?:ped)?|rejected|archived|scrapped|killed|dropped|deleted)\b|已取消)",
    re.I,
)
PAUSED = re.compile(r"\W*(?:(?:hold|paused?|postponed|parked|blocked)\b|暂停|暂缓)", re.I)
# These two are plain enough to count in a column of notes too.
DO_NOT_POST = re.compile(
    r"\W*(?:(?:do[ _]not|don['’]?t)[ _](?:post|publish|schedule)\b|不要?发布?\b|勿发)", re.I
)
ON_HOLD = re.compile(r"\W*on[ _-]?hold\b", re.I)
ERROR = re.compile(r"#(?:(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|ERROR|CALC)!|NAME\?|N/A|#{3,})")
URL = re.compile(r"https?://\S+|(?:[\w-]++\.)+[a-z]{2,}(?:[/?#]\S*)?", re.I)


def tidy(cell: str) -> str:
    """Less than documents get, because flags and ligatures are part of a post's words."""
    text = CONTROLS.sub("", re.sub(r"\r{1,2}\n|[\r\v]", "\n", cell))
    return unicodedata.normalize("NFC", text.strip().strip("\u200b\u2060\ufeff").strip())


def networks_in(cell: str) -> tuple[list[str], list[str]]:
    """The ids of the networks that it lists, and the items that are none."""
    places, unknown = places_in(cell)
    return list(dict.fromkeys(network for network, _ in places)), unknown


def places_in(cell: str) -> tuple[list[tuple[str, str]], list[str]]:
    """Each network with the account that it names, as “LinkedIn (Ana)” does, or with none."""
    places, unknown = [], []
    for item in BETWEEN_NETWORKS.split(unicodedata.normalize("NFKC", cell[:500])):
        name, *rest = re.split(r"\(| [-–—] |: ", item, maxsplit=1)
        if (networks := _only_networks(item)) is not None:
            places += [(network, "") for network in networks]
        elif rest and (networks := _only_networks(name)):
            places += [(network, rest[0].strip(" )")) for network in networks]
        else:
            unknown.append(item.strip())
    return list(dict.fromkeys(places)), unknown


def _only_networks(item: str) -> list[str] | None:
    text = " ".join(item.lower().split())
    if BESIDE_NETWORKS.sub("", NETWORK.sub(" ", text)):
        return None
    return [BY_NAME[name] for name in NETWORK.findall(text)]


def read_networks(cell: str) -> list[str]:
    known, unknown = networks_in(cell)
    if unknown or not known:
        raise unknown_network(cell)
    return known


def unknown_network(cell: str) -> BadCell:
    return BadCell(
        f"“{shortened(cell, 40)}” names a network that Copydesk does not know. "
        f"It knows {listed(network.name for network in SOCIAL.values())}."
    )


def ticked(cell: str) -> bool | None:
    """None if it is no tick box. People also tick a network with the format, as in “Reel”."""
    if YES.fullmatch(cell) or FORMAT.fullmatch(cell[:40]):
        return True
    return False if NO.fullmatch(cell) or BLANK.fullmatch(cell) else None


def links_in(cell: str) -> list[str]:
    items = (item.strip(",;") for item in re.split(r"\s+|[,;](?=https?://)", cell))
    return [item for item in items if URL.fullmatch(item)]


def hashtags_in(cell: str) -> list[str]:
    """Words with no # count only as a list with commas: “Brand set” may name a set of tags."""
    if "#" in cell:
        return re.findall(r"#[^\s#,;，、]+(?:#(?!\w))?", cell)
    words = [word.strip() for word in re.split(r"[,;，、]", cell) if word.strip()]
    is_a_list = len(words) > 1 and all(re.fullmatch(r"\w+", word) for word in words)
    return [f"#{word}" for word in words] if is_a_list else []


def refuse_errors(cells: dict[str, str]) -> None:
    for role, cell in cells.items():
        if ERROR.fullmatch(cell) and role not in ("status", "posted", "id"):
            raise BadCell(
                f"Its {role.partition(':')[0]} is a formula with no value ({shortened(cell, 20)}). "
                "Open the file in a spreadsheet, check the cell and save it again."
            )
