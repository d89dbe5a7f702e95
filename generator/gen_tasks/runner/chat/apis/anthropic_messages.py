"""Anthropic's Messages API."""

from collections.abc import Iterable, Iterator

import orjson

from gen_tasks.core.chat import Message, ToolSpec
from gen_tasks.core.records import Json
from gen_tasks.gym.episode import Usage
from gen_tasks.runner.chat.apis.base import (
    Api,
    Completion,
    History,
    as_object,
    joined,
    objects,
    reported_cost,
    sendable,
    token_count,
)

_DEFAULT_MAX_TOKENS = 64_000  # The API needs one. A model that allows fewer says so, and gets fewer.
_CACHED = {"cache_control": {"type": "ephemeral"}}
# The field of a delta, and the field of its block that it adds to.
_DELTAS = {"text": "text", "thinking": "thinking", "signature": "signature", "partial_json": "input"}


class AnthropicMessages(Api):
    route = "/v1/messages"
    reserved = ("messages", "system")
    key_variable = "ANTHROPIC_API_KEY"
    always_streams = True  # Anthropic drops long requests that do not stream.

    def request(self, history: History, tools: list[ToolSpec], options: Json, task: str) -> Json:
        messages: list[Json] = []
        for message, received in history[1:]:
            role = "assistant" if message["role"] == "assistant" else "user"
            if not messages or messages[-1]["role"] != role:
                messages.append({"role": role, "content": []})
            messages[-1]["content"] += _blocks(message, received)
        # The last mark writes the cache. The one before reads it, however many blocks a turn has added.
        for blocks in [one["content"] for one in messages if one["role"] == "user"][-2:]:
            blocks[-1] |= _CACHED
        system = [{"type": "text", "text": history[0][0]["content"], **_CACHED}]
        request = {"system": system, "messages": messages, "max_tokens": _DEFAULT_MAX_TOKENS, **options}
        if tools:
            request["tools"] = [
                {"name": one["name"], "description": one["description"], "input_schema": one["parameters"]}
                for one in (tool["function"] for tool in tools)
            ]
        return request

    def assemble(self, events: Iterable[Json]) -> Json | None:
        """The SDK's own assembly repairs broken tool arguments, which would hide the model's mistake."""
        usage: Json = {}
        blocks: dict[str, Json] = {}
        reason = None
        for event in events:
            if event.get("error"):
                return event
            delta, index = as_object(event.get("delta")), str(event.get("index"))
            counts = as_object(as_object(event.get("message", event)).get("usage"))
            usage |= {key: count for key, count in counts.items() if count is not None}
            reason = delta.get("stop_reason") or reason
            if event.get("type") == "content_block_start":
                blocks[index] = as_object(event.get("content_block"))
            for source, target in _DELTAS.items():
                if index in blocks and isinstance(delta.get(source), str) and delta[source]:
                    blocks[index][target] = joined([blocks[index]], target) + delta[source]
        return {"content": list(blocks.values()), "stop_reason": reason, "usage": usage} if reason else None

    def read(self, body: Json) -> Completion:
        blocks = objects(body.get("content"))
        message = {
            "content": joined(blocks, "text"),
            "reasoning_content": joined(blocks, "thinking", "\n\n") or None,
            "tool_calls": [
                {
                    "id": one.get("id"),
                    "function": {"name": one.get("name"), "arguments": one.get("input", {})},
                }
                for one in blocks
                if one.get("type") == "tool_use"
            ],
        }
        has_content = isinstance(body.get("content"), list)
        finish, usage = str(body.get("stop_reason") or ""), _usage(as_object(body.get("usage")))
        return Completion(message if has_content else None, blocks, finish, usage, body.get("error"))


def _usage(usage: Json) -> Usage:
    """Anthropic counts cached input apart from the rest."""
    fresh, read, written = (
        token_count(usage.get(f"{kind}input_tokens")) for kind in ("", "cache_read_", "cache_creation_")
    )
    return Usage(
        None if fresh is None else fresh + (read or 0) + (written or 0),
        token_count(usage.get("output_tokens")),
        token_count(as_object(usage.get("output_tokens_details")).get("thinking_tokens")),
        reported_cost(usage),
        read,
        written,
    )


def _blocks(message: Message, received: list[Json] | None) -> Iterator[Json]:
    if message["role"] == "tool":
        yield {"type": "tool_result", "tool_use_id": message["tool_call_id"], "content": message["content"]}
        return
    calls = message.get("tool_calls", [])
    if received is None:
        received = [{"type": "text", "text": message["content"]}, *[{"type": "tool_use"}] * len(calls)]
    remaining = iter(calls)
    for block in received:
        if block.get("type") == "tool_use":
            call = next(remaining)
            arguments = orjson.loads(sendable(call["function"]["arguments"]))
            yield block | {"id": call["id"], "name": call["function"]["name"], "input": arguments}
        elif block.get("type") != "text" or joined([block], "text").strip():  # The API refuses blank text.
            yield block
