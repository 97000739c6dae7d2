"""One thing that is taught or forgotten, and what the kit should hold afterwards."""

from collections.abc import Iterator, Sequence

from pydantic import BaseModel, ConfigDict

from copydesk.kit.entries import Entry, Kind

ByKind = dict[Kind, list[str]]


class Case(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    group: str
    kit: ByKind = {}
    # The message. With `forget`, that is what the reader found to be its subject.
    says: str = ""
    forget: str = ""
    # An attached file, as its name and its text.
    file: tuple[str, str] | None = None
    # Words that some entry of a kind has, words that none has, and all of a kind's entries.
    has: ByKind = {}
    lacks: ByKind = {}
    exactly: ByKind = {}

    def faults(self, kit: Sequence[Entry]) -> Iterator[str]:
        def held(kind: Kind) -> list[str]:
            return [_plain(entry.text) for entry in kit if entry.kind == kind]

        for is_wanted, expected in ((True, self.has), (False, self.lacks)):
            for kind, phrases in expected.items():
                for words in phrases:
                    if any(_plain(words) in text for text in held(kind)) != is_wanted:
                        yield f"{'no' if is_wanted else 'a'} {kind} entry has “{words}”"
        for kind, texts in self.exactly.items():
            if sorted(held(kind)) != sorted(map(_plain, texts)):
                yield f"the {kind} entries should be {texts}"


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".。")
