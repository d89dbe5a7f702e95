"""Reading a chat completion, as the many servers write it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from gen_tasks.core.records import Json
from gen_tasks.gym.episode import Usage
from gen_tasks.runner.amounts import read_amount
from gen_tasks.runner.chat.failures import RequestFailed, Transient


class Completion(NamedTuple):
    message: Json
    cut_off: bool  # by a limit on tokens
    usage: Usage


def read_completion(body: Json, headers: Mapping[str, str]) -> Completion:
    choices = body.get("choices")
    choice = _object(choices[0]) if isinstance(choices, list) and choices else {}
    if not isinstance(choice.get("message"), dict):
        raise Transient("the response has no message in its choices")
    message, reason = choice["message"], choice.get("finish_reason")
    if choice.get("error") or reason in ("error", "abort", "insufficient_system_resource"):
        raise Transient("the server failed in the middle of the response")
    if reason == "content_filter":
        raise RequestFailed("the server's content filter withheld the response")
    if reason == "tool_calls" and not (message.get("tool_calls") or message.get("content")):
        raise Transient("the response announces tool calls, but holds none")
    usage = _object(body.get("usage"))
    costs = (usage.get("cost"), usage.get("estimated_cost"), headers.get("x-litellm-response-cost"))
    return Completion(
        message,
        reason in ("length", "model_length"),
        Usage(
            _count(usage.get("prompt_tokens")),
            _output_tokens(usage),
            _count(_object(usage.get("completion_tokens_details")).get("reasoning_tokens")),
            next((cost for cost in map(read_amount, costs) if cost is not None), None),
        ),
    )


def _output_tokens(usage: Json) -> int | None:
    """Some servers bill for reasoning, but count it only in the total."""
    prompt, output, total = (_count(usage.get(f"{key}_tokens")) for key in ("prompt", "completion", "total"))
    return output if prompt is None or total is None or total < prompt else max(output or 0, total - prompt)


def _object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def _count(value: Any) -> int | None:
    return value if type(value) is int and 0 <= value <= 10**10 else None
