"""What a button carries. Buttons outlive releases, so this format only ever grows."""

from typing import Self

from copydesk.posts.post import Post
from copydesk.store import Value

# Each is declared where it is carried out, in bot/actions/buttons.
Verb = str


class Press(Value):
    """The value of a button: what to do, to which record, and what the person saw."""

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
