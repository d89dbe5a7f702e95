"""The check of a task and its answer against their three schemas."""

from typing import Any, NamedTuple

from gen_tasks import schema


class Breach(NamedTuple):
    part: str  # "task", "answer" or "expected"
    schema_name: str
    fault: schema.Fault


class ItemCheck:
    def __init__(self, rulebook: str) -> None:
        self._task, self._reply = f"{rulebook}-task", f"{rulebook}-reply"
        self._accepts = tuple(map(schema.accepts, (self._task, "answer", self._reply)))

    def breach(self, task: Any, answer: Any) -> Breach | None:
        """The first part that breaks its schema. Every task comes here, so the fast test is first."""
        task_ok, answer_ok, reply_ok = self._accepts
        try:
            if task_ok(task) and answer_ok(answer) and reply_ok(answer["expected"]):
                return None
        except (ValueError, RecursionError):
            pass  # `fault` has the words for it.
        return (
            _breach("task", self._task, task)
            or _breach("answer", "answer", answer)
            or _breach("expected", self._reply, answer["expected"])
        )


def _breach(part: str, schema_name: str, value: Any) -> Breach | None:
    fault = schema.fault(schema_name, value)
    return None if fault is None else Breach(part, schema_name, fault)
