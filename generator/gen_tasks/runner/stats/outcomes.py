"""A run's graded rollouts, gathered by task. Errors are left out here, and so out of every mean."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from statistics import fmean
from typing import NamedTuple

from gen_tasks.records import Answer
from gen_tasks.runner.rollouts import Rollout
from gen_tasks.runner.run import Run
from gen_tasks.runner.stats.intervals import TaskMean

Measure = Callable[[Rollout], float]


class Outcome(NamedTuple):
    answer: Answer
    rollouts: list[Rollout]

    def mean(self, measure: Measure) -> TaskMean:
        cluster = self.answer["pair"] or self.answer["id"]
        return TaskMean(cluster, fmean(map(measure, self.rollouts)), len(self.rollouts))


def outcomes_of(run: Run) -> list[Outcome]:
    graded = defaultdict(list)
    for rollout in run.rollouts:
        if rollout["status"] != "error":
            graded[rollout["task"]].append(rollout)
    return [Outcome(run.answers[number], rollouts) for number, rollouts in graded.items()]


def means(outcomes: Iterable[Outcome], measure: Measure) -> list[TaskMean]:
    return [outcome.mean(measure) for outcome in outcomes]


def score(rollout: Rollout) -> float:
    return rollout["score"] or 0.0


def lenient_score(rollout: Rollout) -> float:
    return rollout["lenient_score"] or 0.0


def passed(rollout: Rollout) -> bool:
    return rollout["status"] == "passed"


def passed_leniently(rollout: Rollout) -> bool:
    return rollout["lenient_status"] == "passed"
