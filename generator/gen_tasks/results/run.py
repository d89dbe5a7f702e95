"""A run: its info, its tasks and its rollouts, from a folder or only in memory."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from gen_tasks.core.records import Answer
from gen_tasks.core.threads import in_order, width_for
from gen_tasks.gym.grader import Judge
from gen_tasks.results.folder import RunWriter, read_header, read_rollouts
from gen_tasks.results.info import RunInfo
from gen_tasks.results.rollouts import Rollout, Tasks, regrade


@dataclass(frozen=True)
class Run:
    info: RunInfo
    bundle: Tasks  # a `Bundle`, if the run was opened from a folder
    rollouts: list[Rollout]
    path: Path | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "rollouts", list(self.rollouts))  # `grade_replies` can be read only once

    def __repr__(self) -> str:
        return f"<Run of {self.info.label}, {self.info.mode} mode, {len(self.rollouts):,} rollouts>"

    @classmethod
    def open(cls, folder: Path | str, *, transcripts: bool = True) -> "Run":
        """Read a run folder, even one that is being written. Its `transcripts` take most of the memory."""
        folder = Path(folder)
        info, bundle = read_header(folder)
        latest: dict[tuple[int, int], Rollout] = {}
        for rollout, _ in read_rollouts(folder, bundle):
            if not transcripts:
                rollout["transcript"] = []
            latest[rollout["task"], rollout["rollout"]] = rollout
        return cls(info, bundle, [latest[key] for key in sorted(latest)], folder)

    @cached_property
    def answers(self) -> dict[int, Answer]:
        """Of the tasks that have a rollout, by number."""
        numbers = sorted({rollout["task"] for rollout in self.rollouts})
        return {number: self.bundle[number - 1].answer for number in numbers}

    @property
    def missing(self) -> int:
        """How many planned rollouts have not been tried yet."""
        return self.info.planned - sum(self.info.plans(r["task"], r["rollout"]) for r in self.rollouts)

    def save(self, folder: Path | str) -> "Run":
        """Write a new run folder."""
        with RunWriter(folder, self.bundle, self.info, resume=False) as writer:
            for rollout in self._with_transcripts():
                writer.add(rollout)
        return replace(self, path=Path(folder))

    def regraded(self, judge: Judge | None = None) -> "Run":
        """The same replies, graded afresh in memory. The model is not called."""
        rulebook = self.bundle.rulebook
        jobs = ((self.bundle[rollout["task"] - 1], rollout) for rollout in self._with_transcripts())
        rollouts = list(in_order(lambda job: regrade(rulebook, *job, judge), jobs, width_for(judge)))
        return Run(replace(self.info, judge=name_of(judge) if judge else None), self.bundle, rollouts)

    def _with_transcripts(self) -> list[Rollout]:
        """A run that was opened without them must not lose them in a copy."""
        if self.path is None or any(rollout["transcript"] for rollout in self.rollouts):
            return self.rollouts
        saved = {(r["task"], r["rollout"]): r["transcript"] for r, _ in read_rollouts(self.path)}
        return [{**r, "transcript": saved.get((r["task"], r["rollout"]), [])} for r in self.rollouts]


def name_of(agent_or_judge: object) -> str:
    names = (getattr(agent_or_judge, key, None) for key in ("name", "__name__"))
    return next((name for name in names if isinstance(name, str)), type(agent_or_judge).__name__)
