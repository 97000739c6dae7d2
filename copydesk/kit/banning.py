"""Reads the words out of a ban."""

import re

import regex

_QUOTED = re.compile(r"[\"“「『`]([^\"“”」』`]{1,300})[\"”」』`]|(?<!\w)['‘](.{1,300}?)['’](?!\w)")
_END = re.compile(
    r"(?<!\.\w)[.!?](?:\s+(?=[^\d\s])|$)|[。！？]"
    r"|(?<=[.!?][\"”’'])\s+(?=(?!or\b|and\b)\w)"
)
# A reason, or the word to use in its place.
_ASIDE = re.compile(
    r"(?:[,;]| but| and) (?:say|use|write|prefer|we|it|it['’]s|they|that)\b(?= )|\s[-–—(]"
    r"|\b(?:because|since|instead)\b|[，；](?:要|请|改|应该?)[用说成]|因为",
    re.I,
)
_SEPARATOR = regex.compile(
    r"[,;，、；]|\b(?:n?or|and)\b|(?<=\p{Han})\s+|(?<!\s)\s++(?=\p{Han})"
    r"|(?<=\p{Han}{2})(?:或者?|和)(?=\p{Han}{2})"
)
_PADDING = re.compile(
    r"^(?:the (?:words?|phrases?) |please$|thanks$|ever$)"
    r"|(?: (?:again|ever|please|anywhere|in (?:our |any |a )?(?:posts?|copy))){1,5}$"
    r"|(?:这[个些种类]|等)[词字]语?$",
    re.I,
)


def read_ban(text: str, *, is_a_list: bool) -> tuple[list[str], str]:
    """The banned words, and what follows their sentence."""
    # Punctuation inside a quotation neither ends nor splits the list.
    masked = _QUOTED.sub(lambda found: f'"{"_" * (len(found[0]) - 3)}{found[0][-2]}"', text)
    end = _END.search(masked)
    stop, rest = (end.start(), text[end.end() :]) if end else (len(text), "")
    if aside := _ASIDE.search(masked, 0, stop):
        stop = aside.start()
    listed = text[:stop]
    quoted = [(double or single).strip(" ,.") for double, single in _QUOTED.findall(listed)]
    bare = [
        _PADDING.sub("", word.strip()).strip("\"'“”‘’*_ ")
        for word in _SEPARATOR.split(_QUOTED.sub(" \0 ", listed))
        if "\0" not in word
    ]
    if quoted:  # Under a heading, only the phrases may have been given quotes.
        bare = [word for word in bare if is_a_list and " " not in word]
    return [*quoted, *filter(None, bare)], rest
