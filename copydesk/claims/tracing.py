"""Traces each claim of a post to the sources."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

from copydesk.claims import voices
from copydesk.claims.addresses import addresses
from copydesk.claims.boasts import boasts, is_small_talk
from copydesk.claims.facts import Facts, facts_in
from copydesk.claims.figure_checks import check_figures
from copydesk.claims.records import Backed, Claim, Finding, Kind, Source, Span, Trace
from copydesk.claims.text import Pieces, blank, excerpt, fold, words

Sources = Sequence[tuple[str, Facts]]
_TAG = re.compile(r"(?<![a-z\d&])[#@](?!\d+(?![a-z\d]))\w{1,40}")
_POLL = re.compile(r"%|\b(?:in|out of) (?:10|ten|5|five)\b|[七八九]成")
_WORDED = re.compile(r"\b(?:one|zero|for (?:two|2))\b|(?<![\d.])[01](?![\d.])|[一零百万]")


def trace(text: str, sources: Sequence[Source], *, today: date | None = None) -> Trace:
    """Find the unsupported claims in a post. `today` is the day on which the brief was written."""
    known = [(source.id, facts_in(source.text, today)) for source in sources]
    findings = list(_check_addresses(text, known))
    rest = fold(text)
    rest = blank(rest, [*_spans(findings), *(match.span() for match in _TAG.finditer(rest))])
    # A quotation stands or falls whole, so nothing inside it is checked twice.
    quoted = list(_check_quotations(text, known))
    rest = blank(rest, _spans(quoted))
    boasted = list(_check_boasts(text, rest, known))
    findings += [*quoted, *boasted, *_check_testimony(rest, known)]
    # The "one" of "number one" is no amount, but "free shipping" says what a price beside it is.
    worded = [(a, b) for a, b in _spans(boasted) if _WORDED.search(rest[a:b])]
    findings += check_figures(text, blank(rest, worded), known, today)
    unsupported = {finding for finding in findings if isinstance(finding, Claim)}
    return Trace(
        sorted(unsupported, key=lambda claim: (claim.start, claim.end, claim.kind)),
        frozenset(name for f in findings if isinstance(f, Backed) for name in f.source_ids),
    )


def _spans(findings: Sequence[Finding]) -> list[Span]:
    return [(finding.start, finding.end) for finding in findings]


def _finding(kind: Kind, start: int, end: int, names: set[str], message: str) -> Finding:
    return Backed(start, end, frozenset(names)) if names else Claim(kind, start, end, message)


def _check_addresses(text: str, sources: Sources) -> Iterator[Finding]:
    holders, examples = defaultdict(set), defaultdict(set)
    for name, facts in sources:
        for address in facts.addresses:
            examples[address.sort].add(facts.text[address.start : address.end])
            holders[address.key].add(name)
            if address.sort == "link":  # a page vouches for its site's front door
                holders[address.key.partition("/")[0]].add(name)
    for start, end, sort, key in addresses(text):
        names = holders[key]
        if sort == "code" and not names:
            whole = re.compile(rf"(?<![a-z\d]){re.escape(key)}(?![a-z\d])")
            worded = key.isalpha() and examples[sort]
            names |= {
                n for n, f in sources if not worded and key in f.text and whole.search(f.text)
            }
        message = f"This {sort} is not in the facts."
        if len(examples[sort]) == 1:
            given = min(examples[sort])
            message = f"The facts give the {sort} {given.upper() if sort == 'code' else given}."
        yield _finding("link", start, end, names, message)


def _check_quotations(text: str, sources: Sources) -> Iterator[Finding]:
    for start, end, attributed, speaker in voices.quotations(text):
        if not attributed:
            continue
        parts = [voices.letters(part) for part in re.split(r"\.\.\.|…", fold(text[start:end]))]
        names = {name for name, facts in sources if all(part in facts.letters for part in parts)}
        message = "Nobody in the facts says these words."
        if names and speaker and not any(fold(speaker) in facts.text for _, facts in sources):
            names, message = set(), f"The facts do not say that {speaker} said this."
        yield _finding("quotation", start, end, names, message)


def _check_boasts(original: str, text: str, sources: Sources) -> Iterator[Finding]:
    holders: dict[tuple[str, bool], set[str]] = defaultdict(set)
    for name, facts in sources:
        for boast in facts.boasts:
            holders[boast.name, False].add(name)
            holders[boast.name, boast.wide].add(name)
    for boast in boasts(text):
        start, end, name, wide = boast
        ranked = words(" ".join(re.findall(r"^ [a-z-]+", text[end : end + 25])))
        is_ours = any(word in facts.text for word in ranked for _, facts in sources)
        if not (holders[name, False] or is_ours) and is_small_talk(original, text, boast):
            continue
        said = excerpt(original[start:end])
        if name == "free gift":  # "breakfast included" backs "free breakfast"
            gift = text[start:end].split()[-1]
            holders[name, False] |= {n for n, facts in sources if gift in facts.text}
        message = f"Nothing in the facts backs “{said}”."
        if holders[name, False]:
            message = f"The facts back “{said}”, but not so widely."
        kind: Kind = (
            "price" if name.startswith(("free ", "two for", "three for")) else "superlative"
        )
        yield _finding(kind, start, end, holders[name, wide and kind != "price"], message)


def _check_testimony(text: str, sources: Sources) -> Iterator[Finding]:
    told = [(name, story) for name, facts in sources for story in facts.testimony]
    sentences = Pieces(text)
    checks: list[tuple[Kind, list[Span], str]] = [
        ("experience", voices.experiences(text), "Nobody in the facts tells of this experience."),
        ("quotation", voices.hearsay(text), "The facts do not report anyone saying this."),
    ]
    for kind, spans, message in checks:
        for start, end in spans:
            first, last = sentences.around(start, end)
            if kind == "quotation":
                if re.search('["“「]\x00', text[first:last]):  # the quoted words have been checked
                    continue
                if _POLL.search(text, first, start):  # its figure stands or falls for it
                    continue
                end = first + len(text[first:last].rstrip(".!?。\n "))
            said = words(text[first:last])
            names = {name for name, story in told if 3 * len(said & story) >= max(1, len(said))}
            if text.startswith("we", start):  # the brand's own doing, retold at any length
                names |= {name for name, facts in sources if text[start:end] in facts.text}
            yield _finding(kind, start, end, names, message)
