"""A run: its info, its tasks and its rollouts, from a folder or only in memory."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from gen_tasks.bundle.tasks import Tasks
from gen_tasks.core.records import Answer
from gen_tasks.core.threads import in_order
from gen_tasks.gym.agents import traits_of
from gen_tasks.results.files import ROLLOUTS, read_header, read_rollouts
from gen_tasks.results.info import RunInfo
from gen_tasks.results.rollouts import Key, Rollout, key_of, regrade
from gen_tasks.results.writer import RunWriter
from gen_tasks.rulebooks.reply_format import Judge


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
        """Read a run folder, even one that is being written. Transcripts take most of the memory."""
        folder = Path(folder)
        info, bundle = read_header(folder)
        latest: dict[Key, Rollout] = {}
        for rollout, _ in read_rollouts(folder, bundle):
            if not transcripts:
                rollout["transcript"] = []
            latest[key_of(rollout)] = rollout
        return cls(info, bundle, [latest[key] for key in sorted(latest)], folder)

    @cached_property
    def answers(self) -> dict[int, Answer]:
        """The answer of each task that has a rollout, by task number."""
        numbers = sorted({rollout["task"] for rollout in self.rollouts})
        return {number: self.bundle[number - 1].answer for number in numbers}

    @property
    def missing(self) -> int:
        """How many planned rollouts have not been tried yet."""
        return self.info.planned - sum(self.info.plans(*key_of(rollout)) for rollout in self.rollouts)

    def save(self, folder: Path | str) -> "Run":
        """Write a new run folder."""
        with RunWriter(folder, self.bundle, self.info, resume=False) as writer:
            for rollout in with_transcripts(self):
                writer.add(rollout)
        return replace(self, path=Path(folder))

    def regraded(self, judge: Judge | None = None) -> "Run":
        """The same replies, graded afresh in memory. The model is not called."""
        rulebook = self.bundle.rulebook
        jobs = ((self.bundle[rollout["task"] - 1], rollout) for rollout in with_transcripts(self))
        traits = traits_of(judge)
        rollouts = list(in_order(lambda job: regrade(rulebook, *job, judge), jobs, traits.concurrency or 1))
        return Run(self.info.graded_now(traits.name if judge else None), self.bundle, rollouts)


def with_transcripts(run: Run) -> list[Rollout]:
    """Its rollouts, with their transcripts read from its folder if it was opened without them."""
    if any(r["transcript"] for r in run.rollouts) or run.path is None or not (run.path / ROLLOUTS).is_file():
        return run.rollouts
    # The reply is part of the key, because a live run may have retried the rollout by now.
    saved = {(key_of(r), r["reply"]): r["transcript"] for r, _ in read_rollouts(run.path)}
    return [r | {"transcript": saved.get((key_of(r), r["reply"]), [])} for r in run.rollouts]
