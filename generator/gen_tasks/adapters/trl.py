"""For TRL's `GRPOTrainer`: an environment with the tools, and a reward function. Neither imports TRL.

Both take the rows of `export --format hf`, or of `TaskStream.dataset`.
"""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import TypeVar

import orjson

from gen_tasks.adapters.scoring import COMMON_METRICS, grade_episode, metrics, replay
from gen_tasks.core.errors import UsageError
from gen_tasks.core.records import Json
from gen_tasks.exports.rows import read_item, row_names_note
from gen_tasks.gym.episode import Episode
from gen_tasks.rulebooks import get_rulebook
from gen_tasks.task_types.tools import tool_specs

__all__ = ["payroll_environment", "payroll_reward"]

F = TypeVar("F", bound=Callable[..., str])

_FUNCTIONS = {spec["function"]["name"]: spec["function"] for spec in tool_specs([], searchable=True)}


def _tool(method: F) -> F:
    """TRL reads a tool's schema from its signature and its docstring. Write that from our own spec."""
    function = _FUNCTIONS[method.__name__]
    parameters = function["parameters"]["properties"]
    arguments = "".join(f"\n    {name}: {schema['description']}" for name, schema in parameters.items())
    method.__doc__ = function["description"] + (f"\n\nArgs:{arguments}" if arguments else "")
    return method


class _Environment:
    """TRL offers the model every public method but `reset`. So there are no others, and no answer is kept."""

    _searchable = False
    _episode: Episode

    def reset(self, *, rulebook: str, task_json: str, **_: object) -> str:
        """TRL adds what this returns to the user's message."""
        rules = get_rulebook(rulebook)
        if rules.searchable != self._searchable:
            raise UsageError(f"this row needs other tools: use payroll_environment({rulebook!r})")
        task = orjson.loads(task_json)
        self._episode = Episode(task, rules, "")
        return row_names_note(task)

    @_tool
    def list_documents(self) -> str:
        return self._episode.call("list_documents")

    @_tool
    def read_document(self, document_id: str) -> str:
        return self._episode.call("read_document", {"document_id": document_id})

    @_tool
    def lookup_reference(self, reference: str) -> str:
        return self._episode.call("lookup_reference", {"reference": reference})

    @_tool
    def calculate(self, program: str) -> str:
        return self._episode.call("calculate", {"program": program})


class _SearchableEnvironment(_Environment):
    _searchable = True

    @_tool
    def search_documents(self, text: str, page: int = 1) -> str:
        return self._episode.call("search_documents", {"text": text, "page": page})


def payroll_environment(rulebook: str = "monthly") -> type[_Environment]:
    """The `environment_factory` for a rulebook's tasks."""
    return _SearchableEnvironment if get_rulebook(rulebook).searchable else _Environment


def payroll_reward(
    completions: Sequence[str | list[Json]],
    *,
    rulebook: Sequence[str],
    task_json: Sequence[str],
    answer_json: Sequence[str | None],
    log_metric: Callable[[str, float], None] | None = None,
    **_: object,
) -> list[float]:
    """Each completion's score. The keyword arguments are the batch's columns, as TRL passes them."""
    figures = []
    for completion, name, task, answer in zip(completions, rulebook, task_json, answer_json, strict=True):
        rules, item = get_rulebook(name), read_item(task, answer)
        messages = (
            [{"role": "assistant", "content": completion}] if isinstance(completion, str) else completion
        )
        figures.append(metrics(grade_episode(rules, item, replay(rules, item.task, messages))))
    if log_metric and figures:
        for name in COMMON_METRICS:
            log_metric(f"payroll/{name}", fmean(figure[name] for figure in figures))
    return [figure["score"] for figure in figures]
