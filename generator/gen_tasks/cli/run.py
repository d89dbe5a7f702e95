from contextlib import ExitStack
from dataclasses import asdict
from decimal import Decimal
from pathlib import Path
from typing import Any

import click

from gen_tasks.cli import grading, model_options, options
from gen_tasks.cli.console import Advance, print_json, progress, say
from gen_tasks.core.errors import UsageError, many
from gen_tasks.gym.agents import Agent, RunStopped
from gen_tasks.results.files import open_bundle
from gen_tasks.results.info import RunInfo
from gen_tasks.results.rollouts import Rollout, cost_of, key_of
from gen_tasks.results.run import Run
from gen_tasks.results.spending import Spending
from gen_tasks.results.stats.summary import summarize
from gen_tasks.results.turns import TURNS
from gen_tasks.runner.loop import RunOptions, run_agent
from gen_tasks.task_types.solve.agents import AGENTS

_COUNT = click.IntRange(min=1)
_ROLLOUTS_OF_A_MODEL = 3
_UNSET: tuple[object, ...] = (None, ())


@click.command("run")
@click.argument("bundle", type=options.PATH)
@click.option(
    "--out", type=options.PATH, required=True, metavar="RUN", help="The run folder, new or to resume."
)
@click.option("--agent", metavar="NAME", help=f"A scripted agent: {', '.join(AGENTS)}.")
@model_options.options
@options.mode
@click.option("--rollouts", type=_COUNT, metavar="N", help="Of each task.  [default: 3; scripted: 1]")
@click.option("--tasks", type=_COUNT, metavar="N", help="Run only the first N tasks.")
@click.option("--concurrency", type=_COUNT, metavar="N", help="Requests at a time.  [default: 8]")
@click.option("--max-turns", type=_COUNT, metavar="N", help="Of a rollout.  [default: by task]")
@click.option("--max-tool-calls", type=_COUNT, metavar="N", help="Of a rollout.  [default: by task]")
@click.option("--max-cost", callback=model_options.amount, metavar="USD", help="Then make no more requests.")
@grading.judge_options
@options.as_json
def command(bundle: Path, out: Path, agent: str | None, as_json: bool, **choices: Any) -> None:
    """Put a model or a scripted agent through a bundle.

    Repeat the command to resume the run and to retry its errors.
    """
    judge_choices = {name: choices.pop(name) for name in list(choices) if name.startswith("judge_")}
    # Whatever is left, and is not a field of `RunOptions`, describes the model.
    model = {name: choices.pop(name) for name in choices.keys() - RunOptions.__annotations__}
    given = [option.opts[0] for option in command.params if model.get(str(option.name)) not in _UNSET]
    if agent and given:
        raise UsageError(f"{given[0]} is for a model. Leave it out with --agent")
    if not agent and not (model["model"] and model["base_url"]):
        raise UsageError("give --model with --base-url (there is no default endpoint), or --agent")
    choices["rollouts"] = choices["rollouts"] or (1 if agent else _ROLLOUTS_OF_A_MODEL)
    tasks = open_bundle(bundle)
    with ExitStack() as stack:
        actor: Agent | str = agent or stack.enter_context(model_options.model_agent(**model))
        judge = stack.enter_context(grading.opened_judge(tasks.rulebook, **judge_choices))
        plan = RunOptions(**choices, judge=judge)
        total = min(plan.tasks or len(tasks), len(tasks)) * plan.rollouts
        stack.enter_context(grading.runner_notes())
        # A model's first rollout can take minutes.
        label = RunInfo(agent or model["model"], scripted=bool(agent)).label
        score = _RunningScore(stack.enter_context(progress(label, total, at_once=not agent)))
        try:
            run = run_agent(tasks, actor, plan, out=out, on_rollout=score)
        except (KeyboardInterrupt, RunStopped):
            spent = Spending(out).total
            if score.graded or spent or (out / TURNS).exists():
                saved = f"{score.graded:,} of {total:,} rollouts are saved in {out}"
                turns = ", with the turns of unfinished ones" if (out / TURNS).exists() else ""
                cost = f" {_dollars(spent)} is spent in all." if spent else ""
                say(f"{saved}{turns}.{cost} Repeat the command to resume")
            raise
    if as_json:
        print_json(asdict(summarize(run)))
    else:
        grading.print_summary(run)
    _say_what_is_spent(run, Spending(out).total, plan.max_cost)
    planned = (rollout for rollout in run.rollouts if run.info.plans(*key_of(rollout)))
    errors = [rollout["cause"] for rollout in planned if rollout["status"] == "error"]
    grading.fail_on_errors(errors, "Repeat the command to retry")


def _say_what_is_spent(run: Run, spent: Decimal, cap: Decimal | None) -> None:
    work_left = run.missing or any(rollout["status"] == "error" for rollout in run.rollouts)
    if work_left and cap is not None and spent >= cap:
        remedy = "Repeat the command with a higher limit to go on"
        say(f"Stopped at --max-cost {cap}, with {_dollars(spent)} spent in all. {remedy}.")
    elif spent > sum(map(cost_of, run.rollouts)):
        say(f"{_dollars(spent)} is spent in all, with any judge and any attempts that were given up.")


def _dollars(amount: Decimal) -> str:
    return f"${amount:,.2f}" if amount >= 1 or amount == round(amount, 2) else f"${amount:.4f}"


class _RunningScore:
    def __init__(self, advance: Advance) -> None:
        self._advance = advance
        self._total, self.graded, self._errors, self._cost = 0.0, 0, 0, Decimal(0)

    def __call__(self, rollout: Rollout) -> None:
        self._total += rollout["score"] or 0
        self.graded += rollout["score"] is not None
        self._errors += rollout["score"] is None
        self._cost += cost_of(rollout)
        notes = (
            self.graded and f"score {self._total / self.graded:.3f}",
            self._errors and many(self._errors, "error"),
            self._cost and f"${self._cost:.4f}",
        )
        self._advance(note=", ".join(note for note in notes if isinstance(note, str)))
