from dataclasses import replace
from pathlib import Path

import click

from gen_tasks.bundle.reader import Bundle
from gen_tasks.cli import grading, options
from gen_tasks.cli.console import print_json_text, say
from gen_tasks.core.chat import MODES
from gen_tasks.core.errors import GenTasksError, UsageError
from gen_tasks.core.jsontext import to_text
from gen_tasks.results.files import is_run, open_bundle, read_header, read_info
from gen_tasks.results.info import RunInfo
from gen_tasks.results.rollouts import Rollout, is_unjudged
from gen_tasks.results.run import Run
from gen_tasks.runner.grading import grade_all
from gen_tasks.runner.replies import Replies
from gen_tasks.runner.submissions import Submission, run_folder_of
from gen_tasks.task_types.grades import Grade

_PRINTED = ("id", "task", "rollout", *Grade.__annotations__)


@click.command("grade")
@click.argument("source", type=options.PATH, metavar="BUNDLE|RUN")
@click.argument("replies", type=options.PATH, required=False, metavar="[REPLIES|RUN]")
@click.option(
    "--out", type=options.PATH, metavar="RUN", help="Save the grades as a run folder, new or to resume."
)
@click.option("--model", metavar="NAME", help="Whose replies they are.  [default: the file's name]")
@click.option("--mode", type=click.Choice(MODES), help="How they were collected.  [default: tools]")
@click.option(
    "--submission", is_flag=True, help="From an outside team: every task counts, and no reply is a wrong one."
)
@click.option(
    "--rollouts",
    type=click.IntRange(1, 1000),
    metavar="N",
    help="Of each task of a submission.  [default: 1]",
)
@grading.judge_options
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each reply, not the summary.")
def command(
    source: Path,
    replies: Path | None,
    out: Path | None,
    model: str | None,
    mode: str | None,
    submission: bool,
    rollouts: int | None,
    as_json: bool,
    **judge_choices: str | None,
) -> None:
    """Grade replies, or grade a saved run afresh.

    REPLIES is a JSON Lines file of {"id": ..., "reply": ...}, or a provider's batch results.
    To grade a RUN afresh, give it alone. With --submission, give the BUNDLE and the team's REPLIES or RUN.
    """
    if submission and replies is None:
        raise UsageError("--submission takes your own bundle, and then the team's run or file of replies")
    if rollouts and not submission:
        raise UsageError("--rollouts needs --submission")
    if replies and replies.is_dir() and not submission:
        raise UsageError(
            f"{replies} is a folder. To grade a saved run afresh, give it alone: grade RUN. "
            "For an outside team's run, add --submission"
        )
    if replies is None and source.exists() and not is_run(source):
        raise UsageError(f"{source} is not a run folder. Give a run, or a bundle and a file of replies")
    info, bundle = _origin(source, replies)
    bundle.verify()
    info = replace(info, model=model or info.model, mode=mode or info.mode)
    info = info.graded_now(judge_choices["judge_model"])

    def show(rollout: Rollout) -> None:
        if as_json:
            print_json_text(to_text({key: rollout.get(key) for key in _PRINTED}))

    with grading.runner_notes(), grading.opened_judge(bundle.rulebook, **judge_choices) as judge:
        ungraded: Replies | Run
        if replies and submission:
            ungraded = Submission(bundle, replies, rollouts or 1)
            info = replace(info, tasks=len(bundle) or None, rollouts=rollouts or 1)
        else:
            ungraded = Replies(bundle, replies) if replies else Run.open(source, transcripts=False)
        if judge and not out:
            say("Without --out, the judge's verdicts are not kept")
        try:
            run = grade_all(ungraded, bundle, info, judge, out, show)
        except KeyboardInterrupt:
            if out:
                say(f"The grades so far are saved in {out}. Repeat the command to resume")
            raise
    if not as_json:
        grading.print_summary(run)
    unjudged = [rollout["cause"] for rollout in run.rollouts if is_unjudged(rollout)]
    grading.fail_on_errors(unjudged, "Repeat the command once the judge works")


def _origin(source: Path, replies: Path | None) -> tuple[RunInfo, Bundle]:
    if replies is None:
        info, bundle = read_header(source)
        if info.unfinished:
            raise GenTasksError(f"{source} is not wholly graded. First repeat the command that wrote it")
        return info, bundle
    bundle = open_bundle(source)
    if folder := run_folder_of(replies):
        # The replies keep their label and options, but not their plan.
        info, _ = read_info(folder)
        return replace(info, tasks=None, rollouts=None, unfinished=None, task_numbers=None), bundle
    return RunInfo(replies.stem), bundle
