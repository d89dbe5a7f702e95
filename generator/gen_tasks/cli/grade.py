from dataclasses import replace
from pathlib import Path

import click

from gen_tasks.bundle.reader import Bundle
from gen_tasks.cli import grading, options
from gen_tasks.cli.console import print_json_text, say
from gen_tasks.core.chat import MODES
from gen_tasks.core.errors import GenTasksError, UsageError
from gen_tasks.core.jsontext import to_text
from gen_tasks.results.files import INFO, ROLLOUTS, open_bundle, read_header
from gen_tasks.results.info import RunInfo
from gen_tasks.results.rollouts import Rollout, is_unjudged
from gen_tasks.results.run import Run
from gen_tasks.runner.grading import grade_all
from gen_tasks.runner.replies import Replies
from gen_tasks.task_types.grades import Grade

_PRINTED = ("id", "task", "rollout", *Grade.__annotations__)


@click.command("grade")
@click.argument("source", type=options.PATH, metavar="BUNDLE|RUN")
@click.argument("replies", type=options.PATH, required=False)
@click.option(
    "--out", type=options.PATH, metavar="RUN", help="Save the grades as a run folder, new or to resume."
)
@click.option("--model", metavar="NAME", help="Whose replies they are.  [default: the file's name]")
@click.option("--mode", type=click.Choice(MODES), help="How they were collected.  [default: tools]")
@grading.judge_options
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each reply, not the summary.")
def command(
    source: Path,
    replies: Path | None,
    out: Path | None,
    model: str | None,
    mode: str | None,
    as_json: bool,
    **judge_choices: str | None,
) -> None:
    """Grade replies, or grade a saved run afresh.

    REPLIES is a JSON Lines file of {"id": ..., "reply": ...}, or a provider's batch results.
    With a RUN folder, leave it out.
    """
    if replies is None and source.exists() and not (source / INFO).exists():
        raise UsageError(f"{source} is not a run folder. Give a run, or a bundle and a file of replies")
    info, bundle = _origin(source, replies)
    bundle.verify()
    info = replace(info, model=model or info.model, mode=mode or info.mode)
    info = info.graded_now(judge_choices["judge_model"])

    def show(rollout: Rollout) -> None:
        if as_json:
            print_json_text(to_text({key: rollout.get(key) for key in _PRINTED}))

    with grading.runner_notes(), grading.opened_judge(bundle.rulebook, **judge_choices) as judge:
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
    if replies.is_dir():
        raise UsageError(f"{replies} is a folder. To grade a saved run afresh, give it alone: grade RUN")
    if replies.name == ROLLOUTS and replies.with_name(INFO).exists():
        # A scripted agent's replies keep their label.
        return replace(
            read_header(replies.parent)[0], tasks=None, rollouts=None, unfinished=None
        ), open_bundle(source)
    return RunInfo(replies.stem), open_bundle(source)
