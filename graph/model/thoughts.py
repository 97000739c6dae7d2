"""Takes a model's reasoning out of its reply, for servers that send the two as one text."""

import json

import regex
from pydantic_core import from_json

_TAG = r"(?:\w{1,10}:)?(?:think(?:ing)?|thoughts?|reasoning|scratchpad)"
_QUOTE = r"[`\"“'‘(]?"
_AFTER_A_WORD = rf"(?<=[\w,] ?{_QUOTE}|: )"
_SENTENCE_GOES_ON = r"(?-i: \p{Ll})|[`\"”'’).,;:!?]"
# A post can be about these tags. One that stands inside a sentence is passed over.
_UNLESS_MENTIONED = (
    rf"(?=<)(?:{_AFTER_A_WORD}<{_TAG}>[^\n]{{0,80}}?</{_TAG}>(?={_SENTENCE_GOES_ON}|\p{{Han}}|$)"
    rf"|{_AFTER_A_WORD}<{_TAG}>(?!(?s:.*)</{_TAG}>)"
    rf"|(?<=\S {_QUOTE})<(?:{_TAG}|answer)>(?={_SENTENCE_GOES_ON})"
    rf"|(?<=[\w,] {_QUOTE})</(?:{_TAG}|answer)>(?={_SENTENCE_GOES_ON}))(*SKIP)(*FAIL)"
)
_OPENING = regex.compile(
    rf"{_UNLESS_MENTIONED}|<{_TAG}>|\[THINK\]|◁think▷|<\|(?:begin_of_thought|start_thinking)\|>"
    r"|<\|channel\|?>(?:analysis|thought)",
    regex.I,
)
_CLOSING = regex.compile(
    rf"{_UNLESS_MENTIONED}|</{_TAG}\s*>|\[/THINK\]|◁/think▷|<\|(?:end_of_thought|end_thinking)\|>"
    r"|<\|channel\|>final<\|message\|>|<channel\|>|assistantfinal",
    regex.I,
)
# What the same models put around their answer.
_WRAPPER = regex.compile(
    rf"{_UNLESS_MENTIONED}|</?answer>"
    r"|<\|(?:(?:begin|end)_of_solution|(?:start|end)_response|return|end)\|>",
    regex.I,
)


def holds_thought(reply: str) -> bool:
    return bool(_OPENING.search(reply) or _CLOSING.search(reply))


def without_thoughts(reply: str) -> str:
    if not holds_thought(reply):
        return reply.strip()
    try:
        data = from_json(reply.strip().removeprefix("```json").strip("`"))
    except (ValueError, TypeError):
        return _answer_in(reply)
    # A model that is held to a schema can think only inside a string.
    return json.dumps(_answers_in(data), ensure_ascii=False)


def starts_mid_thought(reply: str) -> bool:
    """Some chat templates put the opening tag in the prompt, so only the closing one comes."""
    closing = _CLOSING.search(reply)
    return bool(closing and not _OPENING.search(reply, 0, closing.start()))


def _answer_in(text: str) -> str:
    answer = ""
    *closed, rest = _CLOSING.split(text)
    for piece in closed:
        opening = _OPENING.search(piece)
        answer = answer + piece[: opening.start()] if opening else ""
    return _WRAPPER.sub("", answer + _OPENING.split(rest)[0]).strip()


def _answers_in(data: object) -> object:
    if isinstance(data, dict):
        return {key: _answers_in(value) for key, value in data.items()}
    if isinstance(data, list):
        return [_answers_in(item) for item in data]
    return _answer_in(data) if isinstance(data, str) else data
