"""The Responses and Messages APIs for the scripted server, whose scripts speak chat completions.

Each turns a request into the chat form, and a chat completion into its own body and events.
"""

import json


def pieces(text):
    return [text[start : start + 40] for start in range(0, len(text), 40)]


def _call(id_, name, arguments):
    return {"id": id_, "type": "function", "function": {"name": name, "arguments": arguments}}


def _counts(completion):
    usage = completion["usage"]
    cache = usage.get("prompt_tokens_details", {})
    return (
        usage["prompt_tokens"],
        usage["completion_tokens"],
        cache.get("cached_tokens", 0),
        cache.get("cache_write_tokens", 0),
    )


class Responses:
    @staticmethod
    def as_chat(request):
        messages = [{"role": "system", "content": request["instructions"]}]
        for item in request["input"]:
            if item.get("role") == "user":
                messages.append(item)
            elif item["type"] == "function_call_output":
                messages.append({"role": "tool", "tool_call_id": item["call_id"], "content": item["output"]})
            elif item["type"] == "function_call":
                if messages[-1]["role"] != "assistant":
                    messages.append({"role": "assistant", "tool_calls": []})
                messages[-1]["tool_calls"].append(_call(item["call_id"], item["name"], item["arguments"]))
        return request | {
            "messages": messages,
            "tools": [{"function": one} for one in request.get("tools", ())],
        }

    @staticmethod
    def body(completion):
        (choice,) = completion["choices"]
        message, output = choice["message"], []
        if thought := message.get("reasoning_content"):
            summary = [{"type": "summary_text", "text": thought}]
            output.append(
                {"type": "reasoning", "id": "rs_1", "summary": summary, "encrypted_content": "c2ln"}
            )
        if message.get("content"):
            content = [{"type": "output_text", "text": message["content"], "annotations": []}]
            output.append(
                {
                    "type": "message",
                    "id": "msg_1",
                    "role": "assistant",
                    "status": "completed",
                    "content": content,
                }
            )
        for call in message.get("tool_calls", ()):
            output.append(
                {"type": "function_call", "id": f"fc_{call['id']}", "call_id": call["id"], **call["function"]}
            )
        given, written, cached, stored = _counts(completion)
        reason = {"length": "max_output_tokens", "content_filter": "content_filter"}.get(
            choice["finish_reason"]
        )
        return {
            "id": "resp_1",
            "object": "response",
            "created_at": 0,
            "model": "scripted",
            "status": "incomplete" if reason else "completed",
            "error": None,
            "incomplete_details": reason and {"reason": reason},
            "output": output,
            "parallel_tool_calls": True,
            "tool_choice": "auto",
            "tools": [],
            "usage": {
                "input_tokens": given,
                "input_tokens_details": {"cached_tokens": cached, "cache_write_tokens": stored},
                "output_tokens": written,
                "output_tokens_details": {"reasoning_tokens": 0},
                "total_tokens": given + written,
            },
        }

    @staticmethod
    def events(body):
        events = [
            {
                "type": "response.created",
                "response": body | {"status": "in_progress", "output": [], "usage": None},
            },
            *(
                {"type": "response.output_item.done", "output_index": index, "item": item}
                for index, item in enumerate(body["output"])
            ),
            {"type": f"response.{body['status']}", "response": body},
        ]
        return [event | {"sequence_number": number} for number, event in enumerate(events)]


class Messages:
    STOPS = {
        "stop": "end_turn",
        "tool_calls": "tool_use",
        "length": "max_tokens",
        "content_filter": "refusal",
    }

    @staticmethod
    def as_chat(request):
        messages = [{"role": "system", "content": request["system"][0]["text"]}]
        for message in request["messages"]:
            blocks = message["content"]
            if message["role"] == "assistant":
                calls = [
                    _call(one["id"], one["name"], json.dumps(one["input"]))
                    for one in blocks
                    if one["type"] == "tool_use"
                ]
                messages.append({"role": "assistant", "tool_calls": calls})
            elif blocks[0]["type"] == "text":
                messages.append({"role": "user", "content": blocks[0]["text"]})
            else:
                messages += [
                    {"role": "tool", "tool_call_id": one["tool_use_id"], "content": one["content"]}
                    for one in blocks
                ]
        tools = [{"function": one | {"parameters": one["input_schema"]}} for one in request.get("tools", ())]
        return request | {"messages": messages, "tools": tools}

    @classmethod
    def body(cls, completion):
        """A tool's `input` is still the model's text, which `events` sends in pieces."""
        (choice,) = completion["choices"]
        message, content = choice["message"], []
        if thought := message.get("reasoning_content"):
            content.append({"type": "thinking", "thinking": thought, "signature": "c2ln"})
            content.append({"type": "redacted_thinking", "data": "aGlkZGVu"})
        if message.get("content"):
            content.append({"type": "text", "text": message["content"]})
        for call in message.get("tool_calls", ()):
            function = call["function"]
            content.append(
                {
                    "type": "tool_use",
                    "id": call["id"],
                    "name": function["name"],
                    "input": function["arguments"],
                }
            )
        given, written, cached, stored = _counts(completion)
        usage = {
            "input_tokens": given - cached - stored,
            "output_tokens": written,
            "cache_read_input_tokens": cached,
            "cache_creation_input_tokens": stored,
        }
        head = {"id": "msg_1", "type": "message", "role": "assistant", "model": "scripted"}
        return head | {"content": content, "stop_reason": cls.STOPS[choice["finish_reason"]], "usage": usage}

    @staticmethod
    def events(body):
        start = body | {"content": [], "stop_reason": None, "usage": body["usage"] | {"output_tokens": 1}}
        events = [{"type": "message_start", "message": start}]
        for index, block in enumerate(body["content"]):
            empty = {
                key: {} if key == "input" else ""
                for key in ("text", "thinking", "signature", "input")
                if key in block
            }
            events.append({"type": "content_block_start", "index": index, "content_block": block | empty})
            for key in empty:
                kind, field = ("input_json", "partial_json") if key == "input" else (key, key)
                deltas = ({"type": f"{kind}_delta", field: piece} for piece in pieces(block[key]))
                events += [
                    {"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas
                ]
            events.append({"type": "content_block_stop", "index": index})
        usage = {"output_tokens": body["usage"]["output_tokens"], "input_tokens": None}
        ending = {"type": "message_delta", "delta": {"stop_reason": body["stop_reason"]}, "usage": usage}
        return [*events, ending, {"type": "message_stop"}]
