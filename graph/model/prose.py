"""Gets plain words out of a reply, whole or still arriving."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

import json_repair
from pydantic_core import from_json

from copydesk.text.wording import well_formed
from graph.model.failures import UnusableReply
from graph.model.thoughts import without_thoughts

_FENCED = re.compile(r"```[a-z]*\n?(.*?)(?:```|$)", re.S)
_JSON_START = re.compile(r"\{\s*(?:[\"']|\w+\s*:|$)|^\[\s*(?:[\"{]|$)")
_PREAMBLE = re.compile(
    r"^(?:(?:sure|certainly|of course|okay)\b[^\n]{0,20}?)?here(?:'s|’s| is) [^\n:]{0,60}"
    r"(?:post|tweet|caption|draft|version|copy)[^\n:]{0,60}:\s*"
    r"|^(?:\w+ )?(?:post|tweet|caption|draft)(?: \d+)?:\s*",
    re.I,
)
_REFUSAL = re.compile(
    r"^(?:(?:i'?’?m |i am )?sorry|i apologi[sz]e|unfortunately)?[,. ]*(?:but )?"
    r"(?:i (?:can(?:no|'|’)t|won['’]t|am unable to|['’]m unable to) "
    r"(?:help(?! but)|assist|comply|write|create|provide|fulfil|do that)|as an ai\b)"
    r"|^(?:很?抱歉|对不起)[，,]?我(?:无法|不能)",
    re.I,
)
_COPY_KEYS = ("text", "post", "content", "copy", "caption", "tweet", "body", "answer")
_MACHINE_KEYS = {
    "id",
    "role",
    "verdict",
    "depends_on",
    "post_number",
    "network",
    "weekdays",
    "first_day",
}


def readable(partial: str) -> str:
    """A reply so far, as words: the text inside JSON, never its syntax."""
    text = _unfenced(partial)
    start = _JSON_START.search(text)
    return "\n".join(_strings(_loaded(text[start.start() :]))) if start else text.lstrip('"“`')


def plain_words(reply: str, *, may_hold_code: bool = False) -> str:
    """The reply without its wrapping, or `UnusableReply` if it is a refusal or nonsense."""
    text = _PREAMBLE.sub("", _unwrapped(reply) if may_hold_code else _unfenced(reply))
    while _JSON_START.match(text):
        data = _loaded(text)
        named = [data[key] for key in _COPY_KEYS if key in data] if isinstance(data, dict) else []
        inner = next(_strings(named or data), "").strip()
        text = inner if len(inner) < len(text) else ""
    if quoted := re.fullmatch(r"[\"“]([^\"“”]*)[\"”]((?:\s+#\w+)*)", text):
        text = quoted[1].strip() + quoted[2]
    if _REFUSAL.search(text):
        raise UnusableReply("was a refusal")
    if len(re.findall(r"[^\W\d_]", text)) < 2 or "\ufffd" in text:
        raise UnusableReply("was empty or garbled")
    if _loops(text):
        raise UnusableReply("repeated itself")
    return text


def _unfenced(reply: str) -> str:
    text = without_thoughts(reply)
    fenced = _FENCED.search(text)
    return (fenced[1] if fenced else text).strip()


def _unwrapped(reply: str) -> str:
    """Only a fence round the whole of it goes."""
    text = without_thoughts(reply).strip()
    fenced = re.fullmatch(r"`{3,}[a-z]*\n(.*?)`{3,}", text, re.S)
    return fenced[1].strip() if fenced else text


def _loaded(text: str) -> object:
    # The strict parser first: the forgiving one takes half a key for a value.
    with suppress(ValueError):
        return from_json(well_formed(text), allow_partial="trailing-strings")
    with suppress(ValueError, RecursionError):
        return json_repair.loads(text, stream_stable=True)
    return None


def _strings(data: object) -> Iterator[str]:
    if isinstance(data, dict):
        yield from _strings([value for key, value in data.items() if key not in _MACHINE_KEYS])
    elif isinstance(data, list):
        for item in data:
            yield from _strings(item)
    elif isinstance(data, str) and _JSON_START.match(data):
        inner = _loaded(data)
        yield from () if isinstance(inner, str) else _strings(inner)
    elif isinstance(data, str) and data.strip():
        yield well_formed(data)


def _loops(text: str) -> bool:
    words = re.findall(r"[\u4e00-\u9fff]|\w+", text.lower())
    runs = Counter(zip(words, words[1:], words[2:], strict=False))
    return runs.total() >= 10 and len(runs) < runs.total() / 4
