"""Who may do what."""

from typing import Literal

from copydesk.errors import Refused
from copydesk.store import Value


class Member(Value):
    id: str
    name: str
    zone: str
    standing: Literal["approver", "member", "guest", "outsider"]
    # The public channels that a guest is in. None if Slack could not say, and for anyone else.
    channels: tuple[str, ...] | None = None

    @property
    def is_full(self) -> bool:
        return self.standing in ("approver", "member")


def require_approver(member: Member) -> None:
    if member.standing != "approver":
        raise Refused("Only an approver can approve posts, and you are not one here.")


def require_full_member(member: Member, to: str = "see or change the brand kit") -> None:
    if not member.is_full:
        raise Refused(f"Only full members of this workspace can {to}.")


def require_owner_or_approver(member: Member, owner: str) -> None:
    if member.standing != "approver" and member.id != owner:
        raise Refused("Only the person who asked for this, or an approver, can decide that.")


def require_teammate(member: Member, owner: str) -> None:
    """Full members work on anything, guests on what they asked for, outsiders on nothing."""
    if member.standing == "outsider":
        raise Refused("I work only for people in the workspace that installed me.")
    if member.standing == "guest" and member.id != owner:
        raise Refused("Guests can work only on campaigns that they started.")
