"""What a button carries. Buttons outlive releases, so this format only ever grows."""

from typing import Literal, Self

from copydesk.posts.post import Post
from copydesk.store import Value

Verb = Literal[
    "approve_plan", "change_plan", "cancel_plan", "stop",
    "retry_tasks", "skip_tasks", "cancel_tasks", "retry_turn",
    "approve", "edit", "rewrite", "move", "post_now", "skip", "posted", "snooze", "approve_all",
    "override", "picture", "versions", "remember", "pick", "sources",
    "teach", "correct", "forget", "previous_page", "next_page", "show_kit",
    "share", "share_card", "take_up",
    "assign", "copy", "add_link", "not_live", "space_out", "skip_all", "apply_move", "drop_move",
    "pause", "resume", "date_order", "import", "drop_import", "more_cards",
    "apply_preview", "drop_preview", "undo", "answer", "write_one", "release", "unskip", "finish",
    "list_back", "list_on",
    "brand_settings", "move_to_brand",
    "apply_proposal", "drop_proposal", "retry_proposal", "proposal_back", "proposal_on",
    "leave_out", "put_in",
]  # fmt: skip


class Press(Value):
    verb: Verb
    subject: str
    # The version that was on show; for `approve_all`, each post's, as "number.version,...".
    seen: str = ""

    @property
    def version(self) -> int:
        return int(self.seen)

    @property
    def versions(self) -> dict[int, int]:
        pairs = (pair.split(".") for pair in self.seen.split(","))
        return {int(number): int(version) for number, version in pairs}

    def pack(self) -> str:
        return f"{self.verb}|{self.subject}|{self.seen}"

    @classmethod
    def unpack(cls, value: str) -> Self:
        verb, subject, seen = value.split("|")
        return cls(verb=verb, subject=subject, seen=seen)


def press_on(post: Post, verb: Verb) -> Press:
    return Press(verb=verb, subject=post.id, seen=str(post.version))
