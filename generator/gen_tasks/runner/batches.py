"""A line of a provider's batch results, as a line of replies."""

import re

from gen_tasks.core.records import Json
from gen_tasks.gym.grader import NO_REPLY
from gen_tasks.gym.messages import normalize, reasoning_of
from gen_tasks.gym.reasoning import split_reasoning
from gen_tasks.runner.chat.apis import APIS
from gen_tasks.runner.chat.apis.base import Completion, as_object, token_count
from gen_tasks.runner.chat.failures import Outcome, Signal, cause_of, rows_for, signal_of

# A batch's ids must differ, so further rollouts of a task need some ending, as in ID-2.
_TASK_ID = re.compile(r"[0-9a-f]{16}(?![0-9a-z])")
_SCORED = {Outcome.MALFORMED: "malformed", Outcome.LIMIT: "limit"}


def is_batch_result(line: object) -> bool:
    keys = as_object(line).keys()
    return "custom_id" in keys and "reply" not in keys and bool(keys & {"response", "result", "error"})


def as_reply_line(line: Json) -> Json:
    """OpenAI, and the servers that copy it, give a `response`. Anthropic gives a `result`."""
    named = _TASK_ID.match(str(line["custom_id"]))
    response, result = as_object(line.get("response")), as_object(line.get("result"))
    body = as_object(response.get("body") or result.get("message"))
    fields = {"id": named[0] if named else line["custom_id"], "reply": None, "model": body.get("model")}
    status = token_count(response.get("status_code")) or 200
    if not body or status != 200:
        error = line.get("error") or body or result.get("error") or result.get("type") or "no response"
        return fields | _failure(Signal(status if 200 <= status < 600 else 500, error))
    completion = APIS["anthropic" if result else "responses" if "output" in body else "chat"].read(body)
    cost = completion.usage.cost
    return (
        fields
        | vars(completion.usage)
        | {"cost": None if cost is None else f"{cost:f}"}
        | _ending(completion)
    )


def _ending(completion: Completion) -> Json:
    signal = signal_of(completion)
    if next(rows_for(signal)).outcome is not Outcome.ACCEPT:
        return _failure(signal)
    message = normalize(completion.message or {}, 0)
    if message.get("tool_calls"):
        return {"transcript": [message], "status": "limit", "cause": NO_REPLY}
    if fault := split_reasoning(message["content"], reasoning_of(message)).fault:
        return {"transcript": [message], "status": "malformed", "cause": fault}
    return {"transcript": [message], "reply": message["content"]}


def _failure(signal: Signal) -> Json:
    row = next(row for row in rows_for(signal) if not row.change)
    return {"status": _SCORED.get(row.outcome, "error"), "cause": cause_of(row, signal, key="of the batch")}
