"""Turns a request into a prompt and a grammar, for a model whose template ignores tools."""

import json
import re
from typing import Any

from sandbox.model.chat import CallPiece, ChatRequest, Tool

Messages = list[dict[str, str]]

# The form in which SmolLM2 was taught to call. No answer may start with its first character,
# so the first piece of a reply tells which of the two it is.
CALL_MARK = "<"
_CALL_OPENING = '<tool_call>[{{"name": "{name}", "arguments": '
_CALL_CLOSING = "}]</tool_call>"
_CALL = re.compile(r'<tool_call>\[\{"name": "([\w-]+)", "arguments": (.*)', re.DOTALL)
_PLAIN_ANSWER = r"/[^<\s](.|\n)*/"


def plain_turns(request: ChatRequest) -> Messages:
    turns: Messages = []
    called: dict[str, str] = {}
    for message in request.messages:
        role, text = message["role"].replace("developer", "system"), message["content"]
        if role == "assistant":
            for call in message.get("tool_calls") or ():
                called[call["id"]] = call["function"]["name"]
                text += _written(call["function"]["name"], call["function"]["arguments"])
        elif role == "tool":
            role, text = "user", f"Result of {called[message['tool_call_id']]}:\n{text}"
            if turns[-1]["role"] == "user":  # some templates insist that turns alternate
                text = f"{turns.pop()['content']}\n\n{text}"
        turns.append({"role": role, "content": text})
    if request.tools:
        # After the instructions and before the conversation: all that repeats stays cached.
        instructions = [turns.pop(0)["content"]] if turns[0]["role"] == "system" else []
        text = "\n\n".join([*instructions, _offer(request.tools)])
        turns.insert(0, {"role": "system", "content": text})
    return turns


def grammar(request: ChatRequest) -> dict[str, str]:
    answer = _answer_schema(request)
    if not request.tools:
        return {"grammar_type": "json_schema", "grammar": answer} if answer else {}
    rules = {
        f"call_{index}": (
            f"{json.dumps(_CALL_OPENING.format(name=tool.name))} "
            f"%json {_compact({'additionalProperties': False, **tool.parameters})} "
            f"{json.dumps(_CALL_CLOSING)}"
        )
        for index, tool in enumerate(request.tools)
    }
    if not request.must_call:
        rules["answer"] = f"%json {answer}" if answer else _PLAIN_ANSWER
    lines = [f"start: {' | '.join(rules)}", *(f"{name}: {rule}" for name, rule in rules.items())]
    return {"grammar_type": "lark", "grammar": "\n".join(lines)}


def endless_grammar(request: ChatRequest) -> dict[str, str]:
    """The reply's JSON, and then filler that no reader waits for."""
    return {"grammar_type": "lark", "grammar": f"start: %json {_answer_schema(request)} /~{{200}}/"}


def read_call(reply: str) -> CallPiece | None:
    """The call in a reply. A token limit may have cut its arguments short, or even its name."""
    found = _CALL.match(reply)
    return CallPiece(0, found[1], found[2].removesuffix(_CALL_CLOSING)) if found else None


def _written(name: str, arguments: str) -> str:
    return _CALL_OPENING.format(name=name) + arguments + _CALL_CLOSING


def _offer(tools: list[Tool]) -> str:
    lines = ["You have these tools:"]
    for tool in tools:
        parameters = ", ".join(tool.parameters.get("properties", ()))
        summary = " ".join(tool.description.partition("\n\n")[0].split())
        lines.append(f"- {tool.name}({parameters}): {summary}")
    lines.append(f"To use one, reply only {_written('NAME', '{...}')}")
    lines.append("If you need no tool, or have its result, answer directly.")
    return "\n".join(lines)


def _answer_schema(request: ChatRequest) -> str | None:
    if request.schema:
        return _compact(request.schema)
    return json.dumps({"type": "object"}) if request.json_object else None


def _compact(schema: dict[str, Any]) -> str:
    # Free whitespace spends tokens on blank lines. `lenient` passes over unknown formats.
    layout = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
    return json.dumps({**schema, "x-guidance": {**layout, "lenient": True}})
