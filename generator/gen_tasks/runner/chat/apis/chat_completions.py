"""OpenAI's chat completions, as the many servers write them."""

from collections.abc import Iterable
from typing import Any

from gen_tasks.core.chat import Message, ToolSpec
from gen_tasks.core.records import Json
from gen_tasks.runner.chat.apis.base import (
    Api,
    Completion,
    History,
    as_object,
    objects,
    openai_usage,
    sendable,
)

# A stream sends these whole, and some servers repeat them. Any other text comes in pieces.
_WHOLE = ("role", "id", "type", "name", "format", "channel")


class ChatCompletions(Api):
    route = "/chat/completions"
    reserved = ("messages", "n")

    def request(self, history: History, tools: list[ToolSpec], options: Json, task: str) -> Json:
        messages = [_sent_back(message, received) for message, received in history]
        return {"messages": messages, **options, **({"tools": tools} if tools else {})}

    def assemble(self, events: Iterable[Json]) -> Json | None:
        message: Json = {}
        ending: Json = {}
        usage, done = None, False
        for event in events:
            if event.get("error") and not event.get("choices"):
                return event
            done = done or event.get("type") == "[DONE]"
            choice = next(iter(objects(event.get("choices"))), {})
            usage = (
                event.get("usage")
                or choice.get("usage")
                or as_object(event.get("x_groq")).get("usage")
                or usage
            )
            _merge(message, as_object(choice.get("delta")))
            ending |= {
                key: choice[key] for key in ("finish_reason", "native_finish_reason") if choice.get(key)
            }
            if error := event.get("error") or choice.get("error"):
                ending["error"] = error
        for call in objects(message.get("tool_calls")):
            call.pop("index", None)
        return {"choices": [{"message": message, **ending}], "usage": usage} if done or ending else None

    def read(self, body: Json) -> Completion:
        choice = next(iter(objects(body.get("choices"))), {})
        message = choice["message"] if isinstance(choice.get("message"), dict) else None
        finish = choice.get("finish_reason") or ""
        if finish == "error":  # A gateway keeps the cause in its provider's own words.
            finish = f"error {choice.get('native_finish_reason') or ''}".strip()
        usage = openai_usage(as_object(body.get("usage")), "prompt", "completion")
        return Completion(
            message, message, str(finish), usage, choice.get("error") if choice else body.get("error")
        )


def _sent_back(message: Message, received: Json | None) -> Json:
    """As it was received: some servers refuse a key that they did not send, or need one that they did."""
    result = {**(received or message), "role": message["role"]}
    if calls := message.get("tool_calls"):
        originals = result["tool_calls"] if isinstance(result["tool_calls"], list) else [result["tool_calls"]]
        result["tool_calls"] = [
            {
                **as_object(original),
                **call,
                "function": {**call["function"], "arguments": sendable(call["function"]["arguments"])},
            }
            for original, call in zip(originals, calls, strict=True)
        ]
    return result


def _merge(whole: Json, delta: Json) -> None:
    for key, new in delta.items():
        old = whole.get(key)
        if isinstance(new, list) or (isinstance(old, list) and isinstance(new, str)):
            whole[key] = parts = _as_parts(old)
            for part in _as_parts(new):
                _add_part(parts, part)
        elif isinstance(old, dict) and isinstance(new, dict):
            _merge(old, new)
        elif isinstance(old, str) and isinstance(new, str):
            whole[key] = (new or old) if key in _WHOLE else old + new
        elif new is not None or key not in whole:
            whole[key] = new


def _as_parts(value: Any) -> list[Any]:
    """Mistral sends content as text and as a list of parts in the same stream."""
    return value if isinstance(value, list) else [{"type": "text", "text": value}] if value else []


def _add_part(parts: list[Any], part: Any) -> None:
    """A tool call or a block of content, which is either new or goes on with an earlier one."""
    new = as_object(part)
    earlier = next((one for one in reversed(objects(parts)) if one.get("index") == new.get("index")), None)
    # Gemini sends each call whole, with no index. Encrypted reasoning comes whole too.
    whole = not new or "data" in new or ("index" not in new and as_object(new.get("function")).get("name"))
    if (
        earlier is None
        or whole
        or any(new.get(key) and earlier.get(key) not in (None, "", new[key]) for key in ("id", "type"))
    ):
        parts.append(part)
    else:
        _merge(earlier, new)
