"""Where a spreadsheet of posts has its header, and what each of its columns holds."""

from collections import Counter

from copydesk.networks import SOCIAL
from copydesk.store import Value

UNUSED = "unused"
# What a column can hold, and what people are shown for it.
ROLES = {
    UNUSED: "Not used",
    "text": "Text",
    "network": "Network",
    "account": "Account",
    "date": "Date",
    "time": "Time",
    "am_pm": "AM or PM",
    "zone": "Time zone",
    "title": "Title",
    "link": "Link",
    "hashtags": "Hashtags",
    "thread": "Is a thread",
    "status": "Status",
    "posted": "Ticked if posted",
    "skip": "Ticked if not to post",
    "id": "Copydesk's id",
    **{f"text:{id}": f"Text for {network.name}" for id, network in SOCIAL.items()},
    **{f"tick:{id}": f"Ticked for {network.name}" for id, network in SOCIAL.items()},
}
# These are read from every column that has them.
MAY_REPEAT = (UNUSED, "link", "hashtags")


class Layout(Value):
    # As a spreadsheet numbers it. 0 if the file has no header.
    header_row: int
    # The role of each column, from the left.
    roles: tuple[str, ...]

    def has(self, *kinds: str) -> bool:
        """`text` stands for `text:x` and its like too."""
        return any(role.partition(":")[0] in kinds for role in self.roles)

    @property
    def fault(self) -> str:
        """Why no posts can be read with it, as a clause. Empty if they can."""
        for role, count in Counter(self.roles).items():
            if count > 1 and role not in MAY_REPEAT:
                both = [letter(n) for n, each in enumerate(self.roles) if each == role]
                return f"columns {both[0]} and {both[1]} both hold “{ROLES[role]}”"
        return "" if self.has("text") else "no column holds the posts' text"


def letter(position: int) -> str:
    """A spreadsheet's name for a column: A for 0, and AA for 26."""
    rest, last = divmod(position, 26)
    return (letter(rest - 1) if rest else "") + chr(ord("A") + last)
