"""The pages under tasks/: one for each task, and one for each run's attempts at it."""

from collections.abc import Callable
from typing import NamedTuple

from markupsafe import Markup

from gen_tasks.bundle.tasks import Tasks
from gen_tasks.core.errors import CaseError, GenTasksError
from gen_tasks.core.records import level_of
from gen_tasks.report.fields import field_table
from gen_tasks.report.rendering import Renderer
from gen_tasks.report.run_set import ReportedRun, RunSet, task_page
from gen_tasks.report.styled_suite import StyledSuite
from gen_tasks.report.transcript import turns_of
from gen_tasks.results.rollouts import key_of
from gen_tasks.results.run import with_transcripts
from gen_tasks.task_types import task_type_of

# More documents than this are shown once, on the task's own page, and not again for every run.
_FEW_DOCUMENTS = 12


class TaskParts(NamedTuple):
    """The parts of a task's pages that do not depend on the run."""

    prompt: str
    solution: Markup
    documents: Markup | None
    document_count: int


def page_count(run_set: RunSet) -> int:
    return len(run_set.answers) + sum(len(entry.results) for entry in run_set.entries)


def write_task_pages(run_set: RunSet, renderer: Renderer, on_page: Callable[[], None]) -> None:
    cases: dict[tuple[StyledSuite, int], TaskParts] = {}
    for number, neighbours in _neighbours(list(run_set.answers)).items():
        entries = [entry for entry in run_set.entries if number in entry.results]
        bundles = {entry.suite: entry.run.bundle for entry in entries}
        found = {s: _parts(renderer, bundles[s], number) for s in run_set.suites if s in bundles}
        answer = run_set.answers[number]
        renderer.page(
            task_page(number),
            "task.html",
            number=number,
            answer=answer,
            level=level_of(answer),
            table=field_table(run_set.reply_format, answer["expected"], []),
            entries=entries,
            cases=found,
            neighbours=neighbours,
        )
        for suite, case in found.items():
            few = case.document_count <= _FEW_DOCUMENTS
            cases[suite, number] = case if few else case._replace(documents=None)
        on_page()
    for entry in run_set.entries:
        _write_attempts(run_set, entry, cases, renderer, on_page)


def _write_attempts(
    run_set: RunSet,
    entry: ReportedRun,
    cases: dict[tuple[StyledSuite, int], TaskParts],
    renderer: Renderer,
    on_page: Callable[[], None],
) -> None:
    # Transcripts are most of a run's size, so the report holds one run's at a time.
    transcripts = {key_of(rollout): rollout["transcript"] for rollout in with_transcripts(entry.run)}
    restyled = [other for other in run_set.entries if other.is_restyling_of(entry)]
    for number, neighbours in _neighbours(list(entry.results)).items():
        answer, result = run_set.answers[number], entry.results[number]
        rollouts = result.rollouts
        renderer.page(
            entry.page(number),
            "attempts.html",
            entry=entry,
            number=number,
            answer=answer,
            level=level_of(answer),
            result=result,
            table=field_table(run_set.reply_format, answer["expected"], rollouts),
            case=cases[entry.suite, number],
            transcripts=[turns_of(transcripts[key_of(rollout)], rollout["reply"]) for rollout in rollouts],
            unfolded=next((rollout for rollout in rollouts if rollout["status"] != "passed"), rollouts[0]),
            restyled=[other for other in restyled if number in other.results],
            neighbours=neighbours,
        )
        on_page()


def _parts(renderer: Renderer, tasks: Tasks, number: int) -> TaskParts:
    task = tasks[number - 1].task
    try:
        steps = task_type_of(tasks.rulebook).solution(task)
    except CaseError as error:
        raise GenTasksError(f"task {number} ({task['id']}) has no solution: {error}") from None
    return TaskParts(
        task["prompt"],
        renderer.fragment("parts/solution.html", steps=steps),
        renderer.fragment("parts/documents.html", task=task, few=len(task["documents"]) <= _FEW_DOCUMENTS),
        len(task["documents"]),
    )


def _neighbours(numbers: list[int]) -> dict[int, tuple[int | None, int | None]]:
    padded = [None, *numbers, None]
    return {number: (padded[index], padded[index + 2]) for index, number in enumerate(numbers)}
