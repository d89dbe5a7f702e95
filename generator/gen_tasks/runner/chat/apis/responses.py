"""OpenAI's Responses API. The server stores nothing, so reasoning goes back with each request."""

from collections.abc import Iterable, Iterator

from gen_tasks.core.chat import Message, ToolSpec
from gen_tasks.core.records import Json
from gen_tasks.runner.chat.apis.base import (
    Api,
    Completion,
    History,
    as_object,
    joined,
    objects,
    openai_usage,
    sendable,
)

_LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed")


class Responses(Api):
    route = "/responses"
    reserved = ("input", "instructions", "previous_response_id", "conversation", "background")

    def request(self, history: History, tools: list[ToolSpec], options: Json, task: str) -> Json:
        request = {
            "instructions": history[0][0]["content"],
            "input": [item for message, received in history[1:] for item in _items(message, received)],
            "store": False,
            "include": ["reasoning.encrypted_content"],
            "prompt_cache_key": task,  # It brings a task's requests to the machine that has them cached.
            **options,
        }
        # These take their names from chat completions, so that a command needs only --api to move here.
        for name in ("max_tokens", "max_completion_tokens"):
            if name in request:
                request["max_output_tokens"] = request.pop(name)
        if "reasoning_effort" in request:
            request["reasoning"] = {
                "effort": request.pop("reasoning_effort"),
                **as_object(request.get("reasoning")),
            }
        if tools:
            # Strict is the default here, and would spare the model mistakes that it can make elsewhere.
            request["tools"] = [{"type": "function", **tool["function"], "strict": False} for tool in tools]
        return request

    def assemble(self, events: Iterable[Json]) -> Json | None:
        items = []
        for event in events:
            if event.get("type") == "response.output_item.done":
                items.append(event.get("item"))
            elif event.get("type") in _LAST_EVENTS:
                response = as_object(event.get("response"))
                return response | {"output": response.get("output") or items}
            elif event.get("type") == "error" or event.get("error"):
                return {"error": event.get("error") or event}
        return None

    def read(self, body: Json) -> Completion:
        output = objects(body.get("output"))
        said, thoughts, calls = (
            [item for item in output if item.get("type") == kind]
            for kind in ("message", "reasoning", "function_call")
        )
        final = [item for item in said if item.get("phase") != "commentary"]
        parts = [part for item in (said if calls else final or said) for part in objects(item.get("content"))]
        steps = [part for item in thoughts for part in objects(item.get("content") or item.get("summary"))]
        message = {
            "content": joined(parts, "text") or joined(parts, "refusal"),
            "reasoning_content": joined(steps, "text", "\n\n") or None,
            "tool_calls": [{"id": call.get("call_id"), "function": call} for call in calls],
        }
        finish = as_object(body.get("incomplete_details")).get("reason") or body.get("status") or ""
        usage = openai_usage(as_object(body.get("usage")), "input", "output")
        has_output = isinstance(body.get("output"), list)
        return Completion(message if has_output else None, output, str(finish), usage, body.get("error"))


def _items(message: Message, received: list[Json] | None) -> Iterator[Json]:
    if message["role"] == "tool":
        yield {
            "type": "function_call_output",
            "call_id": message["tool_call_id"],
            "output": message["content"],
        }
        return
    calls = message.get("tool_calls", [])
    if received is None:
        text = [{"role": message["role"], "content": message["content"]}] if message["content"] else []
        received = [*text, *[{"type": "function_call"}] * len(calls)]
    remaining = iter(calls)
    for item in received:
        if item.get("type") == "function_call":
            call = next(remaining)
            name, arguments = call["function"]["name"], sendable(call["function"]["arguments"])
            yield item | {"call_id": call["id"], "name": name, "arguments": arguments}
        else:
            yield item
