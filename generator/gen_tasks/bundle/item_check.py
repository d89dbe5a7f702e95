"""The check of a task and its answer against their three schemas."""

from typing import Any, NamedTuple

from gen_tasks.core import schema


class ItemFault(NamedTuple):
    part: str  # "task", "answer" or "expected"
    schema_name: str
    fault: schema.Fault


class ItemCheck:
    def __init__(self, rulebook: str) -> None:
        self._task, self._reply = f"{rulebook}-task", f"{rulebook}-reply"
        self._accepts = tuple(map(schema.accepts, (self._task, "answer", self._reply)))

    def fault(self, task: Any, answer: Any) -> ItemFault | None:
        """The first part that breaks its schema. Every task comes here, so the fast test is first."""
        task_ok, answer_ok, reply_ok = self._accepts
        try:
            if task_ok(task) and answer_ok(answer) and reply_ok(answer["expected"]):
                return None
        except (ValueError, RecursionError):
            pass  # `fault` has the words for it.
        return (
            _fault("task", self._task, task)
            or _fault("answer", "answer", answer)
            or _fault("expected", self._reply, answer["expected"])
        )


def _fault(part: str, schema_name: str, value: Any) -> ItemFault | None:
    fault = schema.fault(schema_name, value)
    return None if fault is None else ItemFault(part, schema_name, fault)
