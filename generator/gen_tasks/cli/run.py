import sys
from collections import Counter
from contextlib import ExitStack, redirect_stdout
from dataclasses import asdict, replace
from decimal import Decimal
from pathlib import Path
from typing import Any

import click

from gen_tasks.bundle.blind import BlindBundle
from gen_tasks.bundle.reader import TaskFolder
from gen_tasks.cli import grading, model_options, options
from gen_tasks.cli.console import Advance, echo, print_json, print_table, progress, say
from gen_tasks.core.errors import GenTasksError, UsageError, many
from gen_tasks.core.files import read_user_text
from gen_tasks.core.records import Json
from gen_tasks.gym.agents import Agent, RunStopped, traits_of
from gen_tasks.results.files import open_bundle_or_blind
from gen_tasks.results.info import RunInfo
from gen_tasks.results.rollouts import UNGRADED, Rollout, cost_of, format_dollars, key_of
from gen_tasks.results.run import Run
from gen_tasks.results.spending import Spending
from gen_tasks.results.stats.summary import summarize
from gen_tasks.results.turns import TURNS
from gen_tasks.runner.command.agent import DEFAULT_TIMEOUT, CommandAgent
from gen_tasks.runner.loop import RunOptions, plan_of, run_agent
from gen_tasks.runner.named_agents import is_own_agent
from gen_tasks.task_types.solve.agents import AGENTS

_COUNT = click.IntRange(min=1)
_ROLLOUTS_OF_A_MODEL = 3
_LONGEST_SYSTEM_PROMPT = 1_000_000
_UNSET: tuple[object, ...] = (None, ())


def _system_prompt(context: click.Context, option: click.Parameter, file: Path | None) -> str | None:
    if file is None:
        return None
    text = read_user_text(file, _LONGEST_SYSTEM_PROMPT)
    if len(text) > _LONGEST_SYSTEM_PROMPT or not text.strip():
        raise GenTasksError(f"{file} must hold a system prompt of 1 to {_LONGEST_SYSTEM_PROMPT:,} characters")
    return text.strip()


@click.command("run")
@click.argument("bundle", type=options.PATH)
@click.option("--out", type=options.PATH, metavar="RUN", help="The run folder, new or to resume.")
@click.option(
    "--agent", metavar="NAME", help=f"Your own as MODULE:NAME, or a scripted one: {', '.join(AGENTS)}."
)
@click.option(
    "--agent-command", metavar="CMD", help="Start this shell command for each rollout. It is no sandbox."
)
@model_options.options
@click.option(
    "--system-prompt",
    type=options.PATH,
    callback=_system_prompt,
    metavar="FILE",
    help="Add this text to the system message.",
)
@options.mode
@click.option("--rollouts", type=_COUNT, metavar="N", help="Of each task.  [default: 3; agents, blind: 1]")
@click.option(
    "--scenario", "scenarios", multiple=True, metavar="NAME", help="Run only its tasks; repeatable."
)
@click.option("--tasks", type=_COUNT, metavar="N", help="Run only the first N tasks.")
@click.option("--concurrency", type=_COUNT, metavar="N", help="Rollouts at a time.  [default: 8; agents: 1]")
@click.option("--max-turns", type=_COUNT, metavar="N", help="Of a rollout.  [default: by task]")
@click.option("--max-tool-calls", type=_COUNT, metavar="N", help="Of a rollout.  [default: by task]")
@click.option("--max-cost", callback=model_options.amount, metavar="USD", help="Then make no more requests.")
@click.option("--dry-run", is_flag=True, help="Estimate requests, tokens and cost. Call and write nothing.")
@grading.judge_options
@options.as_json
def command(
    bundle: Path,
    out: Path | None,
    agent: str | None,
    agent_command: str | None,
    dry_run: bool,
    as_json: bool,
    **choices: Any,
) -> None:
    """Put a model or an agent through a bundle.

    Repeat the command to resume the run and to retry its errors. On a blind export, replies stay ungraded.
    """
    judge_choices = {name: choices.pop(name) for name in list(choices) if name.startswith("judge_")}
    # Whatever is left, and is not a field of `RunOptions`, describes the model.
    model = {name: choices.pop(name) for name in choices.keys() - RunOptions.__annotations__}
    _check_choice_of_agent(agent, agent_command, model, dry_run)
    if out is None and not dry_run:
        raise UsageError("give --out, the folder to save the run in")
    tasks = open_bundle_or_blind(bundle)
    # One attempt is also what `grade --submission` takes by default.
    once = agent or agent_command or isinstance(tasks, BlindBundle)
    choices["rollouts"] = choices["rollouts"] or (1 if once else _ROLLOUTS_OF_A_MODEL)
    plan = RunOptions(**choices)
    if dry_run or out is None:
        _print_estimate(tasks, plan, model, out, as_json)
        return
    with ExitStack() as stack:
        actor: Agent | str
        if agent_command is not None:
            timeout = DEFAULT_TIMEOUT if model["timeout"] is None else model["timeout"]
            actor = CommandAgent(agent_command, timeout=timeout)
        else:
            actor = agent or stack.enter_context(model_options.model_agent(**model))
        plan = replace(plan, judge=stack.enter_context(grading.opened_judge(tasks.rulebook, **judge_choices)))
        total = plan_of(tasks, plan).planned
        stack.enter_context(grading.runner_notes())
        scripted = bool(agent and not is_own_agent(agent))
        label = RunInfo(model["model"] or agent or traits_of(actor).name, scripted=scripted).label
        # A model's first rollout can take minutes.
        score = _RunningScore(stack.enter_context(progress(label, total, at_once=not scripted)))
        # What an agent prints must not get into the results.
        stack.enter_context(redirect_stdout(sys.stderr))
        try:
            run = run_agent(tasks, actor, plan, out=out, name=model["model"], on_rollout=score)
        except (KeyboardInterrupt, RunStopped, SystemExit) as stop:
            spent = Spending(out).total
            if score.saved or spent or (out / TURNS).exists():
                saved = f"{score.saved:,} of {total:,} rollouts are saved in {out}"
                turns = ", with the turns of unfinished ones" if (out / TURNS).exists() else ""
                cost = f" {format_dollars(spent)} is spent in all." if spent else ""
                say(f"{saved}{turns}.{cost} Repeat the command to resume")
            if isinstance(stop, SystemExit):  # Its status may be 0, which would pass for a finished run.
                raise GenTasksError(f"the agent ended the run with sys.exit({stop.code!r})") from None
            raise
    _print_result(run, as_json)
    _say_what_is_spent(run, Spending(out).total, plan.max_cost)
    planned = (rollout for rollout in run.rollouts if run.info.plans(*key_of(rollout)))
    errors = [rollout["cause"] for rollout in planned if rollout["status"] == "error"]
    grading.fail_on_errors(errors, "Repeat the command to retry")


def _check_choice_of_agent(agent: str | None, agent_command: str | None, model: Json, dry_run: bool) -> None:
    if agent is None and agent_command is None:
        if not (dry_run or (model["model"] and model["base_url"])):
            raise UsageError(
                "give --model with --base-url (there is no default endpoint), or --agent, or --agent-command"
            )
        return
    if agent is not None and agent_command is not None:
        raise UsageError("give --agent or --agent-command, not both")
    if agent == "":
        raise UsageError("--agent needs a name")
    allowed = ["model", "timeout"] if agent is None else ["model"] if is_own_agent(agent) else []
    allowed += [name for name in model if dry_run and name.endswith("_price")]
    for option in command.params:
        if option.name not in allowed and model.get(str(option.name)) not in _UNSET:
            flag = "--agent" if agent else "--agent-command"
            raise UsageError(f"{option.opts[0]} is for a model. Leave it out with {flag}")


def _print_estimate(
    tasks: TaskFolder, plan: RunOptions, model: Json, out: Path | None, as_json: bool
) -> None:
    from gen_tasks.runner.estimates import dry_run  # It imports httpx, which is slow.

    estimate = dry_run(tasks, plan, prices=model_options.prices_of(model), out=out)
    if as_json:
        print_json(asdict(estimate))
        return
    done = f", and {estimate.done:,} already in {out}" if estimate.done else ""
    echo(f"{many(estimate.rollouts, 'rollout')} to run{done}. Nothing was called.\n")
    cases = {"many a turn": estimate.parallel_calls, "one a turn": estimate.single_calls}
    rows = []
    for name, one in (cases if plan.mode == "tools" else {"none": estimate.single_calls}).items():
        counts = (f"{count:,}" for count in (one.requests, one.input_tokens, one.output_tokens))
        rows.append([name, *counts, format_dollars(Decimal(one.cost)) if one.cost else "unknown"])
    print_table(["Tool calls", "Requests", "Tokens in", "Tokens out", "Cost"], rows)
    echo("\nThese are estimates. They leave out reasoning, retries, caching and any judge.")
    if not estimate.from_oracle:
        echo("With no oracle to follow, they allow for one calculation a task. A search takes far more.")
    if estimate.single_calls.cost is None:
        say("For the cost, give --input-price and --output-price")


def _print_result(run: Run, as_json: bool) -> None:
    if isinstance(run.bundle, BlindBundle):
        _print_collected(run, as_json)
    elif as_json:
        print_json(asdict(summarize(run)))
    else:
        grading.print_summary(run)


def _print_collected(run: Run, as_json: bool) -> None:
    statuses = Counter(rollout["status"] for rollout in run.rollouts)
    if as_json:
        counts = {"rollouts": len(run.rollouts), "errors": statuses["error"], "missing": run.missing}
        print_json({"model": run.info.model, "mode": run.info.mode, **counts, "statuses": statuses})
        return
    replies = statuses.pop(UNGRADED, 0)
    others = ", ".join(f"{status} {count:,}" for status, count in statuses.items())
    echo(f"{run.info.label}, {run.info.mode} mode: {many(replies, 'reply', 'replies')} collected, ungraded")
    if others:
        echo(f"Without a reply: {others}")
    if untried := len(run.bundle) - len({rollout["task"] for rollout in run.rollouts}):
        echo(f"Not run: {many(untried, 'task')}, which a submission counts as wrong")
    say(f"Send {run.path} to whoever has the bundle, for `gen-tasks grade --submission`")


def _say_what_is_spent(run: Run, spent: Decimal, cap: Decimal | None) -> None:
    work_left = run.missing or any(rollout["status"] == "error" for rollout in run.rollouts)
    if work_left and cap is not None and spent >= cap:
        remedy = "Repeat the command with a higher limit to go on"
        say(f"Stopped at --max-cost {cap}, with {format_dollars(spent)} spent in all. {remedy}.")
    elif spent > sum(map(cost_of, run.rollouts)):
        say(f"{format_dollars(spent)} is spent in all, with any judge and any attempts that were given up.")


class _RunningScore:
    def __init__(self, advance: Advance) -> None:
        self._advance = advance
        self._total, self._graded, self.saved, self._errors, self._cost = 0.0, 0, 0, 0, Decimal(0)

    def __call__(self, rollout: Rollout) -> None:
        self._total += rollout["score"] or 0
        self._graded += rollout["score"] is not None
        self.saved += rollout["status"] != "error"
        self._errors += rollout["status"] == "error"
        self._cost += cost_of(rollout)
        notes = (
            self._graded and f"score {self._total / self._graded:.3f}",
            self._errors and many(self._errors, "error"),
            self._cost and format_dollars(self._cost),
        )
        self._advance(note=", ".join(note for note in notes if isinstance(note, str)))
