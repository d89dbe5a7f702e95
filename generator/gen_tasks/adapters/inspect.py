"""The Inspect AI task `gen_tasks/payroll`."""

from math import nan
from typing import Any

from gen_tasks.adapters.inspect_logs import FORMAT_VERSION
from gen_tasks.adapters.inspect_messages import plain, replay_sample, was_cut_off
from gen_tasks.adapters.scoring import grade_episode, metrics
from gen_tasks.adapters.source import open_tasks
from gen_tasks.bundle.reader import Bundle
from gen_tasks.core.errors import needs
from gen_tasks.core.jsontext import to_text
from gen_tasks.core.records import Item, Json, level_of
from gen_tasks.gym.episode import Episode
from gen_tasks.gym.grader import COMPONENTS, Grade
from gen_tasks.results.rollouts import Tasks
from gen_tasks.rulebooks import get_rulebook
from gen_tasks.task_types.solve.prompts import check_mode, user_message
from gen_tasks.task_types.tools import Toolbox

with needs("inspect"):
    from inspect_ai import Task, task
    from inspect_ai.dataset import MemoryDataset, Sample
    from inspect_ai.event import ToolEvent
    from inspect_ai.log import transcript
    from inspect_ai.model import ChatMessageSystem, ChatMessageTool, ChatMessageUser
    from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
    from inspect_ai.solver import Generate, Solver, TaskState, solver
    from inspect_ai.tool import Tool, ToolDef, ToolParams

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
) -> Task:
    """Payroll cases under a fictional rulebook, from a bundle or generated as `gen-tasks` would."""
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
    )
    samples = [_sample(tasks, number, item, mode) for number, item in enumerate(tasks, 1)]
    about = {
        "format_version": FORMAT_VERSION,
        "rulebook": tasks.rulebook.name,
        "rulebook_text": tasks.rulebook_text,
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


def _sample(tasks: Tasks, number: int, item: Item, mode: str) -> Sample:
    task, answer = item
    return Sample(
        id=task["id"],
        # Not `system_message()`, which would take the braces of the rulebook's JSON for a template's.
        input=[
            ChatMessageSystem(content=tasks.rulebook_text),
            ChatMessageUser(content=user_message(task, mode)),
        ],
        target=to_text(answer["expected"]),
        # With the task and its answer, a log can be scored again or reported without its bundle.
        metadata={
            "number": number,
            "scenario": answer["scenario"],
            "level": level_of(answer),
            "cluster": answer["pair"] or task["id"],
            "rulebook": tasks.rulebook.name,
            "mode": mode,
            "task": task,
            "answer": answer,
        },
    )


@solver
def case_tools() -> Solver:
    """Give the sample its tools. As the task's setup, this also runs before a solver of your own."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        if state.metadata["mode"] == "tools":
            toolbox = Toolbox(state.metadata["task"], get_rulebook(state.metadata["rulebook"]).searchable)
            state.tools = [_tool(toolbox, spec["function"]) for spec in toolbox.specs]
        return state

    return solve


def _tool(toolbox: Toolbox, function: Json) -> Tool:
    async def execute(**kwargs: Any) -> str:
        return toolbox.call(function["name"], kwargs)

    parameters = ToolParams(**function["parameters"])
    return ToolDef(execute, function["name"], function["description"], parameters, max_output=0).as_tool()


@solver
def episode_loop() -> Solver:
    """The episode answers the calls, not Inspect, so bad calls and limits go as in `gen-tasks run`."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        about = state.metadata
        episode = Episode(about["task"], get_rulebook(about["rulebook"]), "", mode=about["mode"])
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
                transcript()._event(
                    ToolEvent(id=call.id, function=call.function, arguments=call.arguments, result=text)
                )
        return state

    return solve


# Twins are not independent, so the standard error takes each pair as one cluster.
@scorer(metrics={name: [mean(), stderr(cluster="cluster")] for name in _SCORES})
def grader() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        rulebook = get_rulebook(state.metadata["rulebook"])
        item = Item(state.metadata["task"], state.metadata["answer"])
        episode = replay_sample(rulebook, item.task, state.messages, state.output)
        grade = grade_episode(rulebook, item, episode)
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
        given, expected = (value or "absent" for value in (wrong["given"], wrong["expected"]))
        parts.append(f"{wrong['field']} is {given}, and should be {expected} ({', '.join(wrong['clauses'])})")
    if grade["mistakes"]:
        parts.append(f"explained by {' or '.join(grade['mistakes'])}")
    return "; ".join(filter(None, parts))
