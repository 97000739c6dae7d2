"""Traces each claim of a post to the sources."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

from copydesk.checks.claims import voices
from copydesk.checks.claims.addresses import addresses
from copydesk.checks.claims.boasts import Boast, boasts, is_small_talk, reaches
from copydesk.checks.claims.facts import Facts, facts_in
from copydesk.checks.claims.figure_checks import check_figures
from copydesk.checks.claims.records import Backed, Claim, Finding, Kind, Source, Span, Trace
from copydesk.checks.claims.text import Pieces, blank, excerpt, fold, words

Sources = Sequence[tuple[str, Facts]]
_TAG = re.compile(r"(?<![a-z\d&])[#@](?!\d+(?![a-z\d]))\w{1,40}")
_CHECKED = re.compile('["“「]\x00')
_POLL = re.compile(r"%|per ?cent|\b(?:in|out of) (?:10|ten|5|five)\b|[七八九]成")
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
    holders: dict[str, list[tuple[str, str, Boast]]] = defaultdict(list)
    for name, facts in sources:
        for boast in {(b.name, b.wide): b for b in reversed(facts.boasts)}.values():
            holders[boast.name].append((name, facts.text, boast))
    vocabularies = [facts.vocabulary for _, facts in sources]
    for boast in boasts(text):
        start, end, name, _ = boast
        if not holders[name] and is_small_talk(original, text, boast, vocabularies):
            continue
        offer = name.startswith(("free ", "two for", "three for"))
        names = {
            n for n, fact, its in holders[name] if offer or reaches(original, boast, fact, its)
        }
        if name == "free gift":  # "breakfast included" backs "free breakfast"
            gift = text[start:end].split()[-1]
            names |= {n for n, facts in sources if gift in facts.text}
        said = excerpt(original[start:end])
        message = f"Nothing in the facts backs “{said}”."
        if holders[name]:
            message = f"The facts back “{said}”, but not so widely."
        yield _finding("offer" if offer else "superlative", start, end, names, message)


def _retells(said: frozenset[str], verb: str, facts: Facts) -> bool:
    """Whether "I" is someone whose story the source tells."""
    return len(said & facts.life_story) > 1 or len(said & facts.deeds.get(verb, frozenset())) > 2


def _check_testimony(text: str, sources: Sources) -> Iterator[Finding]:
    """A story is marked as a whole sentence, since all of it rests on the teller's word."""
    told = [(name, story) for name, facts in sources for story in facts.testimony]
    sentences = Pieces(text)
    checks: list[tuple[Kind, list[Span], str]] = [
        ("experience", voices.experiences(text), "Nobody in the facts tells of this experience."),
        ("quotation", voices.hearsay(text), "The facts do not report anyone saying this."),
    ]
    for kind, spans, message in checks:
        for (first, last), (start, end) in {sentences.around(*s): s for s in spans[::-1]}.items():
            sentence = text[first:last]
            # Quoted words have been checked, and a poll stands or falls with its figure.
            if kind == "quotation" and (_CHECKED.search(sentence) or _POLL.search(sentence)):
                continue
            said = words(sentence)
            names = {name for name, story in told if 3 * len(said & story) >= max(1, len(said))}
            if text.startswith("we", start):  # the brand's own doing, retold at any length
                names |= {name for name, facts in sources if text[start:end] in facts.text}
            if kind == "experience":
                verb = text[start:end].split()[-1]
                names |= {name for name, facts in sources if _retells(said, verb, facts)}
                start = last - len(sentence.lstrip())
            end = max(end, first + len(sentence.rstrip(".!?。\n ")))
            yield _finding(kind, start, end, names, message)
