"""The Inspect AI task `gen_tasks/payroll`."""

from dataclasses import replace
from math import nan
from typing import Any

from gen_tasks.adapters.inspect_logs import FORMAT_VERSION
from gen_tasks.adapters.inspect_messages import plain, replay_sample, was_cut_off
from gen_tasks.adapters.scoring import metrics
from gen_tasks.adapters.source import open_tasks
from gen_tasks.bundle.reader import Bundle
from gen_tasks.bundle.tasks import Tasks
from gen_tasks.core.chat import FunctionSpec, check_mode
from gen_tasks.core.errors import needs
from gen_tasks.core.jsontext import to_text
from gen_tasks.core.records import Item, level_of
from gen_tasks.gym.episode import Episode
from gen_tasks.gym.grader import grade_attempt
from gen_tasks.rulebooks import get_rulebook
from gen_tasks.task_types.grades import COMPONENTS, Grade, describe_wrong

with needs("inspect"):
    from inspect_ai import Task, task
    from inspect_ai.approval import ApprovalPolicy, auto_approver
    from inspect_ai.dataset import MemoryDataset, Sample
    from inspect_ai.model import (
        ChatMessageAssistant,
        ChatMessageSystem,
        ChatMessageTool,
        ChatMessageUser,
        execute_tools,
    )
    from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
    from inspect_ai.solver import Generate, Solver, TaskState, solver
    from inspect_ai.tool import Tool, ToolCall, ToolDef, ToolParams

_SCORES = ("score", "lenient_score", "passed", *COMPONENTS)


@task
def payroll(
    bundle: str | None = None,
    *,
    mode: str = "tools",
    seed: int | None = None,
    count: int | None = None,
    split: str | None = None,
    rulebook: str | None = None,
    levels: int | list[int] | None = None,
    scenarios: str | list[str] | dict[str, float] | None = None,
    templates: str | None = None,
    style: str | None = None,
    locale: str | None = None,
    secret_file: str | None = None,
    task_type: str | None = None,
) -> Task:
    """Cases under a rulebook, from a bundle or generated as `gen-tasks` would."""
    check_mode(mode)
    tasks = open_tasks(
        bundle,
        seed=seed,
        count=count,
        split=split,
        rulebook=rulebook,
        levels=levels,
        scenarios=scenarios,
        templates=templates,
        style=style,
        locale=locale,
        secret_file=secret_file,
        task_type=task_type,
    )
    stored = tasks.rulebook.stored(with_mistakes=True)
    samples = [_sample(tasks, stored, number, item, mode) for number, item in enumerate(tasks, 1)]
    about = {
        "format_version": FORMAT_VERSION,
        "rulebook": stored,
        "rulebook_text": tasks.rulebook_text,
        "task_type": tasks.task_type,
        "mode": mode,
        "tasks": len(tasks),
        "split": tasks.split if isinstance(tasks, Bundle) else tasks.recipe["split"],
    }
    return Task(
        dataset=MemoryDataset(samples, name=f"gen-tasks {tasks.rulebook.name}"),
        setup=case_tools(),
        solver=episode_loop(),
        scorer=grader(),
        metadata={"gen_tasks": about},
    )


def _sample(tasks: Tasks, stored: str, number: int, item: Item, mode: str) -> Sample:
    task, answer = item
    system, user = Episode(
        task, tasks.rulebook, tasks.rulebook_text, mode=mode, office=answer.get("office")
    ).messages
    return Sample(
        id=task["id"],
        # Not `system_message()`, which would take the braces of the rulebook's JSON for a template's.
        input=[ChatMessageSystem(content=system["content"]), ChatMessageUser(content=user["content"])],
        target=to_text(answer["expected"]),
        # With the task and its answer, a log can be scored again or reported without its bundle.
        metadata={
            "number": number,
            "scenario": answer["scenario"],
            "level": level_of(answer),
            "cluster": answer["pair"] or task["id"],
            "rulebook": stored,
            "mode": mode,
            "task": task,
            "answer": answer,
        },
    )


@solver
def case_tools() -> Solver:
    """Give the sample its tools. As the task's setup, this also runs before a solver of your own."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        if (episode := _episode(state)).tools:
            state.tools = [_tool(episode, spec["function"]) for spec in episode.tools]
        return state

    return solve


def _episode(state: TaskState) -> Episode:
    about = state.metadata
    return Episode(
        about["task"],
        get_rulebook(about["rulebook"]),
        "",
        mode=about["mode"],
        office=about["answer"].get("office"),
    )


def _tool(episode: Episode, function: FunctionSpec) -> Tool:
    async def execute(**kwargs: Any) -> str:
        return episode.toolbox.call(function["name"], kwargs)

    parameters = ToolParams(**function["parameters"])
    return ToolDef(execute, function["name"], function["description"], parameters, max_output=0).as_tool()


@solver
def episode_loop() -> Solver:
    """The episode answers the calls, so that bad calls and limits behave as in `gen-tasks run`."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        episode = _episode(state)
        while not (episode.over or state.completed):
            state = await generate(state, tool_calls="none")
            if was_cut_off(state.output):
                break
            message, first_result = state.output.message, len(episode.messages) + 1
            episode.step(plain(message))
            for call, result in zip(message.tool_calls or (), episode.messages[first_result:], strict=False):
                text = result["content"]
                reply = ChatMessageTool(content=text, tool_call_id=call.id, function=call.function)
                state.messages.append(reply)
                await _log_call(call, text)
        return state

    return solve


async def _log_call(call: ToolCall, result: str) -> None:
    """Inspect logs only the calls that it runs, so it gets a tool that returns the episode's result."""

    async def execute(**kwargs: Any) -> str:
        return result

    tool = ToolDef(
        execute, call.function, "Already run.", ToolParams(additionalProperties=True), max_output=0
    )
    message = ChatMessageAssistant(content="", tool_calls=[replace(call, parse_error=None)])
    await execute_tools([message], [tool], approval=[ApprovalPolicy(auto_approver(), "*")])


# Twins are not independent, so the standard error takes each pair as one cluster.
@scorer(metrics={name: [mean(), stderr(cluster="cluster")] for name in _SCORES})
def grader() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        rulebook = get_rulebook(state.metadata["rulebook"])
        item = Item(state.metadata["task"], state.metadata["answer"])
        episode = replay_sample(rulebook, item, state.messages, state.output)
        grade = grade_attempt(rulebook, item, episode)
        return Score(
            # Inspect drops a key that some samples lack, and leaves NaN out of its means.
            value=dict.fromkeys(_SCORES, nan) | metrics(grade),
            answer=episode.reply,
            explanation=_diagnosis(grade),
            metadata=dict(grade),
        )

    return score


def _diagnosis(grade: Grade) -> str:
    parts = [grade["status"], grade["cause"]]
    if wrong := grade["first_wrong"]:
        clauses = f" ({', '.join(wrong['clauses'])})" if wrong["clauses"] else ""
        parts.append(describe_wrong(wrong) + clauses)
    if grade["mistakes"]:
        parts.append(f"explained by {' or '.join(grade['mistakes'])}")
    return "; ".join(filter(None, parts))
