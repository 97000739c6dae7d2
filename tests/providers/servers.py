"""Loopback servers with each provider's quirks, from its documentation and its users' reports.

None has been compared with the real service. The stand-in answers, after a long thought.
"""

import json
import re
from contextlib import asynccontextmanager
from types import SimpleNamespace

from aiohttp import web
from aiohttp.test_utils import TestServer as HttpServer

from sandbox.model import standin
from sandbox.model.schemas import schema_problem

KEY = "sk-a-provider-key"
THOUGHT = "They want something short. Let me plan it."


class Refuse(Exception):
    def __init__(self, message, status=400, **fields):
        self.status, self.body = status, {"error": {"message": message, **fields}}


def refuse_if(condition, message, status=400, **fields):
    if condition:
        raise Refuse(message, status, **fields)


class Provider:
    """Chat Completions. A request with tools gets two calls of the first, and then "done"."""

    name, model, path = "other", "a-model", "chat/completions"
    thought_tokens = 6000

    def __init__(self):
        self.requests, self.refusals, self.cut_off, self.results = [], [], 0, []
        # Raised in place of the next answers.
        self.faults = []

    @asynccontextmanager
    async def serving(self):
        app = web.Application()
        app.router.add_post(f"/v1/{self.path}", self._handle)
        async with HttpServer(app) as server:
            self.settings = {
                "openai_base_url": str(server.make_url("/v1")),
                "openai_api_key": KEY,
                "copydesk_provider": self.name,
                "copydesk_model": self.model,
            }
            yield self

    async def _handle(self, request):
        self.requests.append(body := await request.json())
        try:
            if self.faults:
                raise self.faults.pop(0)
            if (given := request.headers["authorization"]) != f"Bearer {KEY}":
                raise self.bad_key(given)
            self.check(body)
        except Refuse as refusal:
            self.refusals.append(refusal.body)
            return web.json_response(refusal.body, status=refusal.status)
        text = "".join(f"data: {json.dumps(event)}\n\n" for event in self.events(body))
        return web.Response(text=text, content_type="text/event-stream")

    def bad_key(self, given):
        return Refuse(f"Incorrect API key provided: {given}", 401)

    def check(self, body):
        pass

    def thinks_for(self, body):
        return 0 if body.get("reasoning_effort") == "none" else self.thought_tokens

    def answer(self, body, messages, results, cap):
        """The words and the calls, or None if the thought leaves no room for them."""
        self.results += results
        if body.get("tools") and not results:
            tool = body["tools"][0].get("function", body["tools"][0])
            (name,) = tool["parameters"]["properties"]
            words, calls = "", [(tool["name"], json.dumps({name: v})) for v in ("mug", "cup")]
        else:
            words, calls = standin.reply(SimpleNamespace(messages=messages)), []
        if self.thinks_for(body) + len(words) // 4 + 10 > cap:
            self.cut_off += 1
            return None
        return words, calls

    def events(self, body):
        results = [m["content"] for m in body["messages"] if m["role"] == "tool"]
        answer = self.answer(body, body["messages"], results, self.cap(body))
        words, calls = answer or ("", [])
        deltas = [{"role": "assistant"}, *(self.thought() if self.thinks_for(body) else ())]
        deltas += [{"content": piece} for piece in re.findall(r".{1,40}", words, re.S)]
        deltas += [{"tool_calls": [piece]} for piece in self.pieces(calls)]
        for delta in deltas:
            yield {"choices": [{"index": 0, "delta": delta}]}
        finish = self.ending(calls) if answer else "length"
        yield {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]}
        usage = {"prompt_tokens": self.read(body), "completion_tokens": 50}
        yield {"choices": [], "usage": usage | {"total_tokens": sum(usage.values())}}

    def cap(self, body):
        return body["max_tokens"]

    def read(self, body):
        return sum(len(message["content"] or "") for message in body["messages"]) // 4

    def thought(self):
        return []

    def ending(self, calls):
        return "tool_calls" if calls else "stop"

    def pieces(self, calls):
        for index, (name, arguments) in enumerate(calls):
            start = {"name": name, "arguments": arguments[:5]}
            yield {"index": index, "id": f"id{index}", "type": "function", "function": start}
            yield {"index": index, "function": {"arguments": arguments[5:]}}


def calling_turns(body):
    return [message for message in body["messages"] if message.get("tool_calls")]


def form_of(body):
    return body.get("response_format", {}).get("type")


def check_for_claude(body):
    refuse_if(form_of(body) == "json_object", "response_format.type: Input should be 'json_schema'")
    if form_of(body):
        described = body["response_format"]["json_schema"]
        refuse_if(not described["strict"], "response_format.json_schema.strict: should be True")
        text = json.dumps(described["schema"])
        bound = re.search(r'"(max\w+|minimum|minLength)": \d|"minItems": (?![01]\b)', text)
        refuse_if(bound, f"output_config.format.schema: {bound and bound[0]} is not supported")
        refuse_if(text.count('"anyOf"') > 16, "Too many parameters with union types (limit: 16)")
        problem = schema_problem(described["schema"], strict=True)
        refuse_if(problem, problem)


class Anthropic(Provider):
    name, model = "anthropic", "claude-sonnet-5"

    def check(self, body):
        check_for_claude(body)
        refuse_if("temperature" in body, "`temperature` is deprecated for this model.")


class Gemini(Provider):
    name, model = "gemini", "gemini-flash-latest"
    signature = {"google": {"thought_signature": "c2lnbmVk"}}  # noqa: RUF012

    def bad_key(self, given):
        refusal = Refuse("Please pass a valid API key", code=400, status_name="INVALID_ARGUMENT")
        refusal.body = [refusal.body]
        return refusal

    def check(self, body):
        for name in body.keys() & {"store", "provider", "reasoning", "thinking"}:
            raise Refuse(f'Unknown name "{name}": Cannot find field.')
        for turn in calling_turns(body):
            is_signed = turn["tool_calls"][0].get("extra_content") == self.signature
            refuse_if(not is_signed, "Function call is missing a thought_signature.")

    def pieces(self, calls):
        """Whole and with no index. The first one's signature follows by itself."""
        for index, (name, arguments) in enumerate(calls):
            yield {"id": f"id{index}", "function": {"name": name, "arguments": arguments}}
            if index == 0:
                yield {"extra_content": self.signature}

    def ending(self, calls):
        return "stop"


class DeepSeek(Provider):
    name, model = "deepseek", "deepseek-v4-pro"

    def check(self, body):
        refuse_if(form_of(body) == "json_schema", "This response_format type is unavailable now")
        refuse_if(form_of(body) and "json" not in str(body["messages"]).lower(), "No word 'json'.")
        refuse_if("tool_choice" in body, "Thinking mode does not support this tool_choice")
        refuse_if(body.get("reasoning_effort") == "none", "reasoning_effort: unknown variant")
        for turn in calling_turns(body) if self.thinks_for(body) else ():
            refuse_if(
                turn.get("reasoning_content") != THOUGHT, "`reasoning_content` must come back"
            )

    def thinks_for(self, body):
        return 0 if body.get("thinking") == {"type": "disabled"} else self.thought_tokens

    def thought(self):
        return [{"content": None, "reasoning_content": p} for p in (THOUGHT[:9], THOUGHT[9:])]


class OpenRouter(Provider):
    name, model = "openrouter", "anthropic/claude-sonnet-5"
    block = {"type": "reasoning.text", "format": "anthropic-claude-v1", "index": 0}  # noqa: RUF012

    def check(self, body):
        check_for_claude(body)
        whole = [self.block | {"text": THOUGHT, "signature": "c2lnbmVk"}]
        for turn in calling_turns(body):
            refuse_if(turn.get("reasoning_details") != whole, "Invalid `signature` in `thinking`")

    def answer(self, body, *rest):
        is_ignored = not body.get("provider", {}).get("require_parameters")
        if is_ignored and (form_of(body) or body.get("tools")):
            return "Happy to help!", []
        return super().answer(body, *rest)

    def thought(self):
        parts = [{"text": THOUGHT[:9]}, {"text": THOUGHT[9:]}, {"signature": "c2lnbmVk"}]
        return [{"reasoning": p.get("text"), "reasoning_details": [self.block | p]} for p in parts]


class Ollama(Provider):
    name, model = "ollama", "qwen3"
    thought_tokens = 2000
    context = 32_768

    def cap(self, body):
        return body.get("max_tokens", 10**9)

    def read(self, body):
        return min(super().read(body), self.context)

    def thought(self):
        return [{"content": "", "reasoning": THOUGHT}]

    def pieces(self, calls):
        for number, (name, arguments) in enumerate(calls):
            yield {
                "index": 0,
                "id": f"id{number}",
                "function": {"name": name, "arguments": arguments},
            }


class Vllm(Provider):
    """Started with no reasoning parser."""

    name = "vllm"
    thought_tokens = 2000
    context = 32_768

    def check(self, body):
        too_long = f"This model's maximum context length is {self.context} tokens."
        refuse_if(self.read(body) + body["max_tokens"] > self.context, too_long)

    def thought(self):
        return [{"content": THOUGHT}, {"content": "</think>\n\n"}]


class OpenAI(Provider):
    """The Responses API alone."""

    name, model, path = "openai", "gpt-6.2-sol", "responses"

    def check(self, body):
        for name in body.keys() & {"max_tokens", "response_format", "reasoning_effort"}:
            raise Refuse(f"Unknown parameter: '{name}'.", param=name)
        refuse_if("temperature" in body, "Unsupported parameter.", param="temperature")
        is_off = body.get("reasoning", {}).get("effort") == "none"
        refuse_if(is_off, "Unsupported value: 'none'.", param="reasoning.effort")
        if form := body.get("text", {}).get("format"):
            problem = schema_problem(form["schema"], strict=form["strict"])
            refuse_if(problem, problem)
        kinds = [item["type"] for item in body["input"]]
        if "function_call" in kinds:
            before = body["input"][kinds.index("function_call") - 1]
            refuse_if(before.get("encrypted_content") != "c2VhbGVk", "No 'reasoning' item.")
            asked, answered = (
                [item["call_id"] for item in body["input"] if item["type"] == kind]
                for kind in ("function_call", "function_call_output")
            )
            refuse_if(asked != answered, "No tool output found for function call.")

    def events(self, body):
        messages = [item for item in body["input"] if isinstance(item.get("content"), str)]
        results = [item["output"] for item in body["input"] if "output" in item]
        answer = self.answer(body, messages, results, body["max_output_tokens"])
        words, calls = answer or ("", [])
        sealed = {"encrypted_content": "c2VhbGVk"} if body.get("include") else {}
        items = [{"type": "reasoning", "id": "rs_1", "summary": [], **sealed}]
        for phase, text in [("commentary", "On it."), ("final_answer", words)] if words else ():
            content = [{"type": "output_text", "text": text, "annotations": []}]
            items.append({"type": "message", "id": phase, "phase": phase, "content": content})
        for n, (name, arguments) in enumerate(calls):
            call = {"id": f"fc_{n}", "call_id": f"id{n}", "name": name, "arguments": arguments}
            items.append({"type": "function_call", **call})
        response = {"id": "resp_1", "model": body["model"], "output": []}
        yield {"type": "response.created", "response": response}
        for index, item in enumerate(items):
            at = {"output_index": index, "item_id": item["id"]}
            empty = {name: item[name][:0] for name in item.keys() & {"content", "arguments"}}
            yield {"type": "response.output_item.added", "item": item | empty, **at}
            for part in item.get("content", ()):
                piece = {"content_index": 0, "delta": part["text"]}
                yield {"type": "response.output_text.delta", **piece, **at}
            if "arguments" in item:
                piece = {"delta": item["arguments"]}
                yield {"type": "response.function_call_arguments.delta", **piece, **at}
            yield {"type": "response.output_item.done", "item": item, **at}
        status = "completed" if answer else "incomplete"
        response |= {
            "status": status,
            "incomplete_details": None if answer else {"reason": "max_output_tokens"},
            "output": items,
            "usage": {"input_tokens": 100, "output_tokens": 50, "total_tokens": 150},
        }
        yield {"type": f"response.{status}", "response": response}


EVERY = (OpenAI, Anthropic, Gemini, OpenRouter, DeepSeek, Ollama, Vllm)
