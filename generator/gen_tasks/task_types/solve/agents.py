"""The scripted agents of `solve` tasks."""

from collections.abc import Callable
from functools import partial
from typing import Any

import orjson

from gen_tasks.core.errors import GenTasksError, UsageError, one_of
from gen_tasks.core.jsontext import to_text
from gen_tasks.core.records import Json, Reply, Task
from gen_tasks.rulebooks import AnyRulebook
from gen_tasks.task_types.base import AgentView
from gen_tasks.task_types.solve.prompts import read_inline

AGENTS = ("oracle", "always-clarify", "always-calculate", "empty", "mistake:NAME")


def scripted_agent(rulebook: AnyRulebook, name: str) -> Callable[[AgentView], str]:
    if name == "oracle":
        return partial(_solve, rulebook, None)
    if name.startswith("mistake:"):
        return partial(_solve, rulebook, one_of("mistake", name.removeprefix("mistake:"), rulebook.mistakes))
    if name in rulebook.mistakes:
        raise UsageError(f"unknown agent {name!r}. Did you mean 'mistake:{name}'?")
    decision = one_of("agent", name, AGENTS).removeprefix("always-")
    plain = Reply(decision=decision)
    if decision == "clarify" and rulebook.reasons:
        plain["reason_code"] = next(iter(rulebook.reasons))
    guess = rulebook.reply_format.guesses.get(decision, plain)
    reply = "" if name == "empty" else _as_reply(rulebook, guess)
    return lambda episode: reply


def _solve(rulebook: AnyRulebook, mistake: str | None, episode: AgentView) -> str:
    documents, rows = _fetch(episode) if episode.tools else read_inline(episode.messages[1]["content"])
    case = rulebook.read(Task(id=episode.id, prompt=episode.prompt, documents=documents, references=rows))
    if episode.tools and mistake is None:
        _results(episode, [("calculate", {"program": program}) for program in rulebook.programs(case)])
    return _as_reply(rulebook, rulebook.solve(case, mistake))


def _fetch(episode: AgentView) -> tuple[list[Json], list[Json]]:
    """Every document and every row, through the tools."""
    (listing,) = _results(episode, [("list_documents", {})])
    ids = [entry["id"] for entry in listing]
    schemas = {spec["function"]["name"]: spec["function"]["parameters"] for spec in episode.tools}
    names = schemas["lookup_reference"]["properties"]["reference"].get("enum", [])
    results = _results(
        episode,
        [("read_document", {"document_id": id_}) for id_ in ids]
        + [("lookup_reference", {"reference": name}) for name in names],
    )
    return [{"id": id_, **content} for id_, content in zip(ids, results, strict=False)], results[len(ids) :]


def _results(episode: AgentView, calls: list[tuple[str, Json]]) -> list[Any]:
    results = [orjson.loads(text) for text in episode.call_all(calls)]
    for (name, _), result in zip(calls, results, strict=True):
        if "error" in result:
            raise GenTasksError(f"the scripted call of {name} failed: {result['error']}")
    return results


def _as_reply(rulebook: AnyRulebook, answer: Reply) -> str:
    if rulebook.reply_format.check_explanation and "reason_code" in answer:
        answer = {**answer, "explanation": rulebook.reasons[answer["reason_code"]]}
    return to_text(answer)
