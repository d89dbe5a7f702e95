"""A run's graded rollouts, gathered by task. Errors are left out here, and so out of every mean."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from statistics import fmean
from typing import NamedTuple

from gen_tasks.core.records import Answer
from gen_tasks.results.rollouts import Rollout
from gen_tasks.results.run import Run
from gen_tasks.results.stats.intervals import TaskMean

Measure = Callable[[Rollout], float]


class GradedTask(NamedTuple):
    answer: Answer
    rollouts: list[Rollout]

    def mean(self, measure: Measure) -> TaskMean:
        cluster = self.answer["pair"] or self.answer["id"]
        return TaskMean(cluster, fmean(map(measure, self.rollouts)), len(self.rollouts))


def graded_tasks_of(run: Run) -> list[GradedTask]:
    graded = defaultdict(list)
    for rollout in run.rollouts:
        if rollout["status"] != "error":
            graded[rollout["task"]].append(rollout)
    return [GradedTask(run.answers[number], rollouts) for number, rollouts in graded.items()]


def means(tasks: Iterable[GradedTask], measure: Measure) -> list[TaskMean]:
    return [task.mean(measure) for task in tasks]


def score(rollout: Rollout) -> float:
    return rollout["score"] or 0.0


def lenient_score(rollout: Rollout) -> float:
    return rollout["lenient_score"] or 0.0


def passed(rollout: Rollout) -> bool:
    return rollout["status"] == "passed"


def passed_leniently(rollout: Rollout) -> bool:
    return rollout["lenient_status"] == "passed"
