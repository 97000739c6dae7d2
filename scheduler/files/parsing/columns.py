"""Finds the header, and what each of its columns holds."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, islice

from copydesk.documents.delimited import Line
from copydesk.documents.grids import Grid
from scheduler.files.own_csv import HEADER

ROWS_ABOVE_HEADER = 50
# Words that only a list of posts would use for its text.
POST_WORDS = "copy caption tweet 文案"
# Where two columns could serve, the earlier name wins. Names have no spaces and no FILLER.
NAMES = {
    "text": f"text {POST_WORDS} copytext captiontext tweettext copycaption captioncopy message "
    "body 正文 content 内容 post 帖子 update description texte texto",
    "network": "network platform channel 平台 渠道 service site socialmedia social account profile "
    "plattform kanal réseau plateforme plataforma canal",
    "date": "date datetime timestamp at when for on 日期 日期时间 schedule scheduled datum fecha "
    "publish golive duedate dueat due day",
    "time": "time timeday 时间 hour timeslot slot uhrzeit zeit heure hora",
    "half": "ampm",
    "zone": "timezone tz zone 时区",
    "title": "title headline 标题",
    "thread": "isthread thread",
    "state": "state status 状态",
    "posted": "posted published done sent 已发布 是否发布",
    "id": "id",
}
ROLES = {
    name: (role, rank) for role, names in NAMES.items() for rank, name in enumerate(names.split())
}
FILLER = re.compile(
    r"\b(?:post(?:ing|s)?|publi(?:sh(?:ing|ed)?|cation)|scheduled?|planned|social|media|go|live"
    r"|send|start|final|local|target|name|and|of|to|the)\b|发布|计划|帖子|笔记"
)
REMARK = re.compile(r"[(\[]([^)\]]*)[)\]]|\b(UTC|GMT|[ECMP][SD]?T|CES?T|BST)$")


@dataclass(frozen=True)
class Table:
    grid: Grid
    header: Line
    columns: dict[str, int]

    @property
    def is_ours(self) -> bool:
        return set(HEADER) <= {cell.strip().lower() for cell in self.header.cells}

    @property
    def has_dates(self) -> bool:
        return "date" in self.columns or "time" in self.columns

    @property
    def ignored(self) -> list[str]:
        used = {n for role, n in self.columns.items() if role != "id" or self.is_ours}
        return [cell for n, cell in enumerate(self.header.cells) if n not in used and cell.strip()]

    @property
    def remarks(self) -> list[str]:
        """What stands beside the names of the date and time, as in "Time (UTC)"."""
        names = self.cells(self.header)
        both = (_plain(names.get(role, "")) for role in ("time", "date"))
        return ["".join(found) for name in both for found in REMARK.findall(name)]

    def cells(self, line: Line) -> dict[str, str]:
        return {role: line.cells[n] for role, n in self.columns.items() if n < len(line.cells)}


def find_table(grids: Iterable[Grid]) -> Table | None:
    """The first of the grids that look most like a calendar, with its lines below the header."""
    best, most = None, (False, 0)
    for grid in grids:
        top = list(islice(grid.lines, ROWS_ABOVE_HEADER + 2))
        for n, line in enumerate(top[: ROWS_ABOVE_HEADER + 1], 1):
            columns = _columns(line.cells)
            essentials = len({"time" if c == "date" else c for c in columns} & {"time", "network"})
            score = (n < len(top) and essentials > 0, 1 + essentials)
            if "text" in columns and score > most:
                below = grid._replace(lines=chain(top[n:], grid.lines))
                best, most = Table(below, line, columns), score
        if most == (True, 3):
            break
    return best


def known_name(cell: str) -> str:
    words = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", REMARK.sub("", _plain(cell))).lower()
    whole, core = words.replace(" ", ""), FILLER.sub("", words).replace(" ", "")
    english = re.sub("[\u4e00-\u9fff]", "", core)  # of both languages at once, as in "日期 Date"
    names = (name for form in (whole, core, english) for name in (form, form.removesuffix("s")))
    return next((name for name in names if name in ROLES), "")


def _plain(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell[:80]).split())


def _columns(cells: list[str]) -> dict[str, int]:
    # "Post #" numbers the posts.
    named = [(known_name(cell), n) for n, cell in enumerate(cells[:200]) if "#" not in cell]
    ranked = sorted(((*ROLES[name], n) for name, n in named if name), reverse=True)
    return {role: n for role, _, n in ranked}
