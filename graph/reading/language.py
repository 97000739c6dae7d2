"""The language that a brief asks for."""

import re

from copydesk.languages import LANGUAGES
from graph.reading.lineup import NETWORK, read_networks

_ANY = "|".join(LANGUAGES)
# "In German" names a language. "In German cities" and "to German retailers" do not.
_NAMED = re.compile(
    rf"\b(?:in|into|translate(?: \w+){{0,2}} to) ({_ANY})\b"
    r"(?! (?!(?:on|for|and|about|please|only|too|at|with|to|from|this|next|tomorrow|today)\b)\w)"
    rf"|\b({_ANY}) (?:(?:{NETWORK} )?(?:posts?|copy|captions?)|(?:on|for) {NETWORK})\b"
    r"|(英)[文语]|(中)文",
    re.I,
)
_IN_CHINESE = {"英": "English", "中": "Chinese"}


def named_language(text: str, network: str) -> str | None:
    """A language that is named beside some networks is for those alone."""
    named = []
    for sentence in re.split(r"[.;:!?\n。；]", text):
        several = len(_NAMED.findall(sentence)) > 1
        for clause in re.split(r"[,，]| and | but ", sentence) if several else [sentence]:
            networks, _ = read_networks(clause)
            if (found := _NAMED.search(clause)) and (not networks or network in networks):
                name = next(filter(None, found.groups()))
                named.append(_IN_CHINESE.get(name, name.title()))
    return named[-1] if named else None
