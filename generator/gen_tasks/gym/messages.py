"""A model's messages in the one form that transcripts have: text, and tool calls that each have an id."""

from collections.abc import Mapping
from typing import Any, cast

from gen_tasks.core.chat import Message
from gen_tasks.core.jsontext import to_text
from gen_tasks.core.records import Json
from gen_tasks.gym.episode import Episode
from gen_tasks.gym.reasoning import split_reasoning

_REASONING_KEYS = ("reasoning_content", "reasoning", "reasoning_details", "reasoning_text", "thinking")
_KEPT_KEYS = (*_REASONING_KEYS, "thinking_blocks", "extra_content", "tool_call_id")


def normalize(message: Mapping[str, Any], turn: int) -> Message:
    """`turn` makes ids for the tool calls that lack one of their own."""
    result = {"role": message.get("role") or "assistant", "content": _text(message.get("content"))}
    if not result["content"] and isinstance(message.get("refusal"), str):
        result["content"] = message["refusal"]
    result |= {key: message[key] for key in _KEPT_KEYS if message.get(key) is not None}
    if thoughts := _thoughts(message.get("content")):
        result.setdefault("reasoning_content", thoughts)
    if calls := message.get("tool_calls"):
        result["tool_calls"] = _tool_calls(calls if isinstance(calls, list) else [calls], turn)
    return cast(Message, result)


def take_message(episode: Episode, message: Message) -> None:
    """Give an episode a model's message, with any reasoning split off as a server's parser would."""
    reasoning, reply, fault = split_reasoning(message["content"], reasoning_of(message))
    if fault and not message.get("tool_calls"):
        episode.messages.append(message)
        episode.stop("malformed", fault)
    elif reasoning and not reasoning_of(message):
        episode.step({**message, "content": reply, "reasoning_content": reasoning})
    else:
        episode.step({**message, "content": reply})


def reasoning_of(message: Message) -> str:
    """A message's readable reasoning, under whichever key its server used."""
    return next(filter(None, (_text(message.get(key)) for key in _REASONING_KEYS)), "")


def _text(content: Any) -> str:
    if isinstance(content, list):
        parts = (one.get("text", one.get("summary")) if isinstance(one, dict) else one for one in content)
        return "".join(part for part in parts if isinstance(part, str))
    return content if isinstance(content, str) else "" if content is None else to_text(content)


def _thoughts(content: Any) -> str:
    parts = content if isinstance(content, list) else []
    return "".join(_text(part.get("thinking")) for part in parts if isinstance(part, dict))


def _tool_calls(calls: list[Any], turn: int) -> list[Json]:
    result: dict[str, Json] = {}
    for number, call in enumerate(calls):
        call = call if isinstance(call, dict) else {}
        function = call["function"] if isinstance(call.get("function"), dict) else {}
        id_ = call.get("id")
        while not isinstance(id_, str) or not id_ or id_ in result:
            id_ = f"t{turn:04d}{number:04d}"
            number += len(calls)
        arguments = function.get("arguments", "")
        result[id_] = {
            **{key: value for key, value in call.items() if key != "index"},
            "id": id_,
            "type": "function",
            "function": {
                "name": _text(function.get("name")),
                "arguments": arguments if isinstance(arguments, str) else to_text(arguments),
            },
        }
    return list(result.values())
