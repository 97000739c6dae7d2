"""The stand-in's brand kit. It knows the manual's headings and phrases, and the rest is fact."""

import re
from collections import defaultdict

from sandbox.model.standin.timing import Json

_HEADINGS = {
    "voice": "voice",
    "audience": "audience",
    "banned words": "banned",
    "example posts": "examples",
    "good posts": "examples",
    "spec sheet": "facts",
}
_VALUE = r"[$£€]\d+|(?<=made of )\w+|(?<=colour is )\w+|TBD"
_SMALL_WORDS = {"the", "our", "it", "is", "now", "old", "of", "made", "price", "costs", "a", "for"}


def sorter(prompt: str) -> Json:
    text = re.split(r"^Text: «", prompt, maxsplit=1, flags=re.M)[1].rpartition("»")[0]
    found: dict[str, list[object]] = defaultdict(list)
    kind = "facts"
    for line in re.sub(r"(?i)^remember\b[^:\n]*:|^请记住\W?", "", text).splitlines():
        line = re.sub(r"^(?:[-•]|\d+\.) ", "", line.strip())
        label, _, rest = line.lstrip("# ").partition(":")
        if named := _HEADINGS.get(label.lower()):
            kind = kind if rest else named
            _add(found, named, rest.strip())
        elif not line or line.startswith("#"):
            kind = "facts"
        else:
            _add(found, kind, line)
    return dict(found)


def _add(found: dict[str, list[object]], kind: str, line: str) -> None:
    if kind != "facts":
        found[kind] += filter(None, re.split(", | or ", line) if kind == "banned" else [line])
        return
    for said in filter(None, re.split(r"(?<=[.!?]) ", line)):
        if ban := re.fullmatch(r'(?i)(?:never say |不要[说用])(?:"([^"]+)" in .+|(.+?)\.?)', said):
            _add(found, "banned", ban[1] or ban[2])
        elif re.fullmatch(r"[\w ]+ limit: [\d,]+", said):
            found["limits"].append(said)
        elif reviewer := re.fullmatch(r"(?i)add an? (\w+) reviewer: (.+)", said):
            found["reviewers"].append({"name": reviewer[1], "rule": reviewer[2]})
        elif swap := re.search(r"(?i)(?:write|say) \W?(\w+)\W?, not \W?(\w+)", said):
            found["swaps"].append({"use": swap[1], "instead_of": swap[2]})
        else:
            found["facts"].append({"quote": said, "changed": " now " in said})


def matcher(prompt: str) -> Json:
    """A price replaces a price and a material a material, unless they name different things."""
    kit, _, taught = prompt.rpartition("\nNew entries:")
    replacements = []
    for new, says in _numbered(taught):
        alike = [
            {"new": new, "old": old, "outdated": was[0], "instead": value[0]}
            for old, text in _numbered(kit)
            if (value := re.search(_VALUE, says, re.I))
            and (was := re.search(_VALUE, text, re.I))
            and value[0] != was[0]
            and (was[0] == "TBD" or value[0].isalpha() == was[0].isalpha())
            and (_names(says) <= _names(text) or not _names(text))
        ]
        replacements += alike * (len(alike) == 1)
    return {"replacements": replacements}


def finder(prompt: str) -> Json:
    about = re.findall(r"^To \w+: «(.*)»", prompt.lower(), re.M | re.I)[-1]
    wanted = set(re.findall(r"\w+", about)) - (_SMALL_WORDS - {"price"})
    shared = {
        number: len(wanted.intersection(re.findall(r"\w+", text.lower().replace("$", "price "))))
        for number, text in _numbered(prompt)
    }
    return {"entries": [{"number": n} for n in shared if shared[n] == max(1, *shared.values())]}


def _numbered(lines: str) -> list[tuple[int, str]]:
    return [(int(n), text) for n, text in re.findall(r"^(\d+)\. .*«(.*)»$", lines, re.M)]


def _names(fact: str) -> set[str]:
    return set(re.findall(r"\w+", re.sub(_VALUE, "", fact, flags=re.I).lower())) - _SMALL_WORDS
