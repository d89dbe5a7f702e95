"""Scripted agents: baselines that need no model. Like a model, they see only what the episode shows."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import orjson

from gen_tasks.core.errors import GenTasksError, UsageError, one_of
from gen_tasks.core.jsontext import to_text
from gen_tasks.core.records import Json, Task
from gen_tasks.gym.episode import Agent, Episode
from gen_tasks.rulebooks import AnyRulebook
from gen_tasks.task_types.solve.prompts import read_inline

AGENTS = ("oracle", "always-clarify", "always-calculate", "empty", "mistake:NAME")


@dataclass(frozen=True)
class ScriptedAgent:
    """Its own type, so that whatever runs it can label it as scripted."""

    name: str
    act: Agent

    def __call__(self, episode: Episode) -> str | Json | None:
        return self.act(episode)


def scripted_agent(name: str, rulebook: AnyRulebook) -> ScriptedAgent:
    if name == "oracle":
        return ScriptedAgent(name, partial(_solve, rulebook, None))
    if name.startswith("mistake:"):
        mistake = name.removeprefix("mistake:")
        one_of("mistake", mistake, rulebook.mistakes)
        return ScriptedAgent(name, partial(_solve, rulebook, mistake))
    if name in rulebook.mistakes:
        raise UsageError(f"unknown agent {name!r}. Did you mean 'mistake:{name}'?")
    one_of("agent", name, AGENTS)
    reply = "" if name == "empty" else _as_reply(rulebook, rulebook.blind_reply(name.removeprefix("always-")))
    return ScriptedAgent(name, lambda episode: reply)


def _solve(rulebook: AnyRulebook, mistake: str | None, episode: Episode) -> str:
    documents, rows = _fetch(episode) if episode.tools else read_inline(episode.messages[1]["content"])
    case = rulebook.read(Task(id=episode.id, prompt=episode.prompt, documents=documents, references=rows))
    if episode.tools and mistake is None:
        _results(episode, [("calculate", {"program": program}) for program in rulebook.programs(case)])
    return _as_reply(rulebook, rulebook.solve(case, mistake))


def _fetch(episode: Episode) -> tuple[list[Json], list[Json]]:
    """Every document and every row, through the tools."""
    (listing,) = _results(episode, [("list_documents", {})])
    ids = [entry["id"] for entry in listing]
    lookup = next(
        spec["function"] for spec in episode.tools if spec["function"]["name"] == "lookup_reference"
    )
    names = lookup["parameters"]["properties"]["reference"].get("enum", [])
    results = _results(
        episode,
        [("read_document", {"document_id": id_}) for id_ in ids]
        + [("lookup_reference", {"reference": name}) for name in names],
    )
    return [{"id": id_, **content} for id_, content in zip(ids, results, strict=False)], results[len(ids) :]


def _results(episode: Episode, calls: list[tuple[str, Json]]) -> list[Any]:
    results = [orjson.loads(text) for text in episode.call_all(calls)]
    for (name, _), result in zip(calls, results, strict=True):
        if "error" in result:
            raise GenTasksError(f"the scripted call of {name} failed: {result['error']}")
    return results


def _as_reply(rulebook: AnyRulebook, answer: Json) -> str:
    if rulebook.grades_explanations and answer["decision"] == "clarify":
        answer = {**answer, "explanation": rulebook.model_explanation(answer["reason_code"])}
    return to_text(answer)
