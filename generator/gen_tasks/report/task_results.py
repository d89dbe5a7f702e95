"""How one run did on one task: what a cell of the heatmap shows."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean

from gen_tasks.report import words
from gen_tasks.results.rollouts import Rollout, key_of
from gen_tasks.results.run import Run
from gen_tasks.results.stats.graded_tasks import passed, score

KINDS = {
    "passed": "Passed",
    "mixed": "Some rollouts passed",
    "near": "Right values, but flawed or malformed",
    "failed": "Failed",
    "error": "Not graded: the server or harness failed",
    "absent": "Not run",
}


@dataclass(frozen=True)
class TaskResult:
    rollouts: list[Rollout]  # errors included
    graded: int
    passes: int
    score: float | None  # the mean
    kind: str

    @property
    def never_passed(self) -> bool:
        return self.graded > 0 and self.passes == 0

    @property
    def mistakes(self) -> list[str]:
        return list(dict.fromkeys(name for rollout in self.rollouts for name in rollout["mistakes"]))

    @property
    def statuses(self) -> str:
        """Such as "2 passed, 1 wrong value"."""
        counts = Counter(rollout["status"] for rollout in self.rollouts)
        return ", ".join(f"{count} {words.spaced(status)}" for status, count in counts.most_common())


def results_of(run: Run) -> dict[int, TaskResult]:
    """By task number, in order."""
    by_task = defaultdict(list)
    for rollout in sorted(run.rollouts, key=key_of):
        by_task[rollout["task"]].append(rollout)
    results = {}
    for number, rollouts in by_task.items():
        graded = [rollout for rollout in rollouts if rollout["status"] != "error"]
        mean = fmean(map(score, graded)) if graded else None
        results[number] = TaskResult(rollouts, len(graded), sum(map(passed, graded)), mean, _kind(graded))
    return results


def _kind(graded: list[Rollout]) -> str:
    if not graded:
        return "error"
    if any(map(passed, graded)):
        return "passed" if all(map(passed, graded)) else "mixed"
    return "near" if all(r["lenient_status"] in ("passed", "flawed") for r in graded) else "failed"
