"""Lists a post's sentences, and the passages of its sources that bear on them."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from textwrap import wrap
from typing import NamedTuple

from copydesk.checks.findings import Evidence
from copydesk.text.relevance import most_relevant

# A break too many does no harm, since the model reads the sentences in order.
_BREAK = re.compile(r"\n|[.!?…][\"”)]?\s+(?![a-z\d»])|[。！？]+[”」）]?")
_LONGEST_PASSAGE = 1000
_HEADINGS = {
    "kit": "From the brand kit",
    "brief": "From the brief",
    "author": "The author's own words",
    "file": "From the file",
    "page": "From the page",
}


class Sentence(NamedTuple):
    start: int
    text: str


class Passage(NamedTuple):
    source: Evidence
    text: str


def sentences_of(text: str) -> list[Sentence]:
    edges = [0, *(found.end() for found in _BREAK.finditer(text)), len(text)]
    pieces = [(start, text[start:end]) for start, end in pairwise(edges)]
    return [
        Sentence(start + len(piece) - len(piece.lstrip()), piece.strip())
        for start, piece in pieces
        if any(map(str.isalnum, piece))
    ]


def passages_for(
    sentences: Sequence[Sentence], evidence: Sequence[Evidence], characters: int
) -> list[Passage]:
    """All of them if they fit. Otherwise each sentence has a share, so that none is crowded out."""
    passages = [Passage(source, text) for source in evidence for text in _split(source)]
    texts = list(dict.fromkeys(passage.text for passage in passages))
    if sum(map(len, texts)) <= characters:
        return passages
    briefed = [p.text for p in passages if p.source.kind in ("brief", "author")]
    whole = " ".join(sentence.text for sentence in sentences)
    chosen = set(most_relevant(briefed, whole, characters // 4))
    share = characters // 2 // len(sentences)
    for sentence in sentences:
        rest = [text for text in texts if text not in chosen]
        chosen.update(most_relevant(rest, sentence.text, share, must_match=True))
    # A post in another language shares few words with the kit, but its brief and its figures do.
    figures = set(re.findall(r"\d+", whole))
    alike = [t for t in texts if t not in chosen and figures & set(re.findall(r"\d+", t))]
    chosen.update(most_relevant(alike, whole, characters // 8))
    rest = [text for text in texts if text not in chosen]
    room = characters - sum(map(len, chosen))
    chosen.update(most_relevant(rest, " ".join([whole, *briefed]), room))
    return [passage for passage in passages if passage.text in chosen]


def _split(source: Evidence) -> Iterator[str]:
    if source.kind == "kit":
        yield source.text
        return
    for line in filter(None, map(str.strip, source.text.splitlines())):
        if len(line) <= _LONGEST_PASSAGE:
            yield line
        else:
            for sentence in sentences_of(line):
                yield from wrap(sentence.text, _LONGEST_PASSAGE, break_on_hyphens=False)


def as_string(text: str) -> str:
    """Unlike `as_data`, this keeps every character, and the model must copy them exactly."""
    return json.dumps(text, ensure_ascii=False)


def numbered_passages(passages: Sequence[Passage]) -> str:
    lines = []
    for heading, group in groupby(enumerate(passages, 1), lambda p: _heading(p[1].source)):
        lines += [heading, *(f"{number}. {as_string(p.text)}" for number, p in group)]
    return "\n".join(lines) or "There are none."


def _heading(source: Evidence) -> str:
    name = source.url or source.name
    return f"{_HEADINGS[source.kind]}{f' {as_string(name)}' if name else ''}:"
