"""Putting an agent through a suite."""

import inspect
import logging
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from gen_tasks.core.errors import UsageError
from gen_tasks.core.records import Item
from gen_tasks.core.threads import as_finished, width_for
from gen_tasks.gym.agents import ScriptedAgent, scripted_agent
from gen_tasks.gym.episode import Agent, Episode
from gen_tasks.gym.grader import Judge
from gen_tasks.results.folder import Key, RunWriter, read_rollouts
from gen_tasks.results.info import RunInfo
from gen_tasks.results.rollouts import Rollout, RunStopped, Tasks, as_tasks, make_rollout, play, regrade
from gen_tasks.results.run import Run, name_of
from gen_tasks.runner.amounts import require_amount
from gen_tasks.task_types.solve.prompts import check_mode

MAX_CONCURRENCY = 1024
MAX_ERRORS_IN_A_ROW = 25

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RunOptions:
    rollouts: int = 1  # of each task
    tasks: int | None = None  # only the first so many
    mode: str = "tools"
    concurrency: int | None = None  # by default the agent's own `concurrency`, or else one at a time
    max_turns: int | None = None  # by default the rulebook sets both limits, by task
    max_tool_calls: int | None = None
    max_cost: Decimal | None = None  # of the whole run; once it is reached, no new rollout starts
    judge: Judge | None = None

    def __post_init__(self) -> None:
        check_mode(self.mode)
        for name in ("rollouts", "tasks", "concurrency", "max_turns", "max_tool_calls"):
            value = getattr(self, name)
            if value is not None and (type(value) is not int or value < 1):
                raise UsageError(f"{name} must be a whole number from 1, not {value!r}")
        if (self.concurrency or 1) > MAX_CONCURRENCY:
            raise UsageError(f"concurrency is limited to {MAX_CONCURRENCY}")
        if self.max_cost is not None:
            object.__setattr__(self, "max_cost", require_amount("max_cost", self.max_cost))


def run_agent(
    bundle: Tasks | Path | str,
    agent: Agent | str,
    options: RunOptions | None = None,
    *,
    out: Path | str | None = None,
    name: str | None = None,
    on_rollout: Callable[[Rollout], None] | None = None,
) -> Run:
    """Run any callable, or a scripted agent by name. With `out` the run is saved as it goes, and resumed.

    `on_rollout` sees each planned rollout once: first those already saved, then the new ones as they finish.
    A saved run comes back without its transcripts, which `Run.open` reads.
    """
    bundle, options = as_tasks(bundle), options or RunOptions()
    if not isinstance(options, RunOptions):
        raise UsageError(f"give the options as RunOptions(...), not as a {type(options).__name__}")
    agent = scripted_agent(agent, bundle.rulebook) if isinstance(agent, str) else agent
    if not callable(agent) or any(map(inspect.iscoroutinefunction, (agent, type(agent).__call__))):
        raise UsageError(
            "an agent is a scripted agent's name, or a callable that takes an episode and is not async"
        )
    info = _describe(bundle, agent, options, name)
    report = on_rollout or (lambda rollout: None)
    kept: list[Rollout] = []
    with nullcontext() if out is None else RunWriter(out, bundle, info) as writer:
        if writer:
            _recall(writer.path, info, report)
        _Loop(bundle, agent, options, info, writer).run(writer.add if writer else kept.append, report)
    if out is not None:
        return Run.open(out, transcripts=False)
    return Run(info, bundle, sorted(kept, key=lambda rollout: (rollout["task"], rollout["rollout"])))


def _recall(folder: Path, info: RunInfo, report: Callable[[Rollout], None]) -> None:
    done = unplanned = 0
    for saved, _ in read_rollouts(folder):
        if not info.plans(saved["task"], saved["rollout"]):
            unplanned += 1
        elif saved["status"] != "error":
            done += 1
            report(saved)
    if done:
        _log.info(f"Resuming {folder}: {done:,} of {info.planned:,} rollouts are already done")
    if unplanned:
        _log.info(f"{folder} also holds {unplanned:,} from a larger plan. They count in its figures")


def _describe(bundle: Tasks, agent: Agent, options: RunOptions, name: str | None) -> RunInfo:
    limits = {"max_turns": options.max_turns, "max_tool_calls": options.max_tool_calls}
    settings = {**getattr(agent, "recorded_options", {}), **limits}
    return RunInfo(
        model=name or name_of(agent),
        mode=options.mode,
        scripted=isinstance(agent, ScriptedAgent),
        judge=name_of(options.judge) if options.judge else None,
        options={key: value for key, value in settings.items() if value is not None},
        endpoint=getattr(agent, "recorded_endpoint", None),
        tasks=min(options.tasks or len(bundle), len(bundle)),
        rollouts=options.rollouts,
    )


class _Job(NamedTuple):
    key: Key
    item: Item
    episode: Episode
    failed: Rollout | None  # an earlier attempt that ended in an error


@dataclass
class _Loop:
    """Only `_work` runs in other threads."""

    bundle: Tasks
    agent: Agent
    options: RunOptions
    info: RunInfo
    writer: RunWriter | None
    spent: Decimal = Decimal(0)
    running: dict[Key, _Job] = field(default_factory=dict)

    def run(self, keep: Callable[[Rollout], None], report: Callable[[Rollout], None]) -> None:
        self.spent = self.writer.spent if self.writer else Decimal(0)
        width = self.options.concurrency or width_for(self.agent)
        errors_in_a_row = 0
        try:
            for rollout in as_finished(self._work, self._jobs(), width):
                keep(rollout)
                report(rollout)
                self._settle(rollout)
                errors_in_a_row = errors_in_a_row + 1 if rollout["status"] == "error" else 0
                if errors_in_a_row == MAX_ERRORS_IN_A_ROW:
                    raise RunStopped(
                        f"stopped after {errors_in_a_row} errors in a row. The last: {rollout['cause']}"
                    )
        finally:
            for job in self.running.values():
                job.episode.stop("error", "the run was stopped")

    def _jobs(self) -> Iterator[_Job]:
        options, bundle = self.options, self.bundle
        for key in self._keys():
            if self._is_out_of_money():
                return
            item = bundle[key[0] - 1]
            episode = Episode(
                item.task,
                bundle.rulebook,
                bundle.rulebook_text,
                mode=options.mode,
                max_turns=options.max_turns,
                max_tool_calls=options.max_tool_calls,
            )
            self.running[key] = _Job(key, item, episode, self.writer.errors.get(key) if self.writer else None)
            yield self.running[key]

    def _keys(self) -> Iterator[Key]:
        """Every task once before any twice, so that a run cut short still covers the mix.

        Retries come last: tasks that always fail must not keep a resumed run from reaching the others.
        """
        retries = sorted(self.writer.errors) if self.writer else []
        for rollout in range(1, self.options.rollouts + 1):
            for task in range(1, (self.info.tasks or 0) + 1):
                if self.writer is None or (task, rollout) not in self.writer:
                    yield task, rollout
        yield from (key for key in retries if self.info.plans(*key))

    def _work(self, job: _Job) -> Rollout:
        rulebook, judge = self.bundle.rulebook, self.options.judge
        if job.failed and job.failed["reply"] is not None:
            return regrade(rulebook, job.item, job.failed, judge)  # Only the judge had failed.
        seconds = play(self.agent, job.episode)
        task, rollout = job.key
        return make_rollout(
            rulebook, job.item, job.episode, task=task, rollout=rollout, seconds=seconds, judge=judge
        )

    def _settle(self, rollout: Rollout) -> None:
        job = self.running.pop((rollout["task"], rollout["rollout"]))
        self.spent += job.episode.usage.cost or 0
        if broken := getattr(self.options.judge, "broken", None):
            raise RunStopped(f"the judge failed: {broken}")
        unpriced = rollout["cost"] is None and rollout["status"] != "error"
        if self.options.max_cost is not None and unpriced and not isinstance(self.agent, ScriptedAgent):
            raise RunStopped(
                "a limit on cost cannot be kept, because a rollout's cost is unknown. "
                "The server must report it, or report tokens for --input-price and --output-price"
            )

    def _is_out_of_money(self) -> bool:
        if self.options.max_cost is None:
            return False
        under_way = sum(job.episode.usage.cost or Decimal(0) for job in self.running.values())
        return self.spent + under_way >= self.options.max_cost
