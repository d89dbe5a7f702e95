from dataclasses import replace
from pathlib import Path

import click

from gen_tasks.bundle.reader import Bundle
from gen_tasks.cli import grading, options
from gen_tasks.cli.console import print_json_text
from gen_tasks.core.chat import MODES
from gen_tasks.core.errors import UsageError
from gen_tasks.core.jsontext import to_text
from gen_tasks.results.files import INFO, ROLLOUTS, open_bundle, read_header
from gen_tasks.results.info import RunInfo
from gen_tasks.results.rollouts import Rollout
from gen_tasks.results.run import Run
from gen_tasks.results.writer import check_folder
from gen_tasks.runner.replies import grade_replies
from gen_tasks.task_types.grades import Grade

_PRINTED = ("id", "task", "rollout", *Grade.__annotations__)


@click.command("grade")
@click.argument("source", type=options.PATH, metavar="BUNDLE|RUN")
@click.argument("replies", type=options.PATH, required=False)
@click.option("--out", type=options.PATH, metavar="RUN", help="Save the grades as a new run folder.")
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

    REPLIES is a JSON Lines file of {"id": ..., "reply": ...}. With a RUN folder, leave it out.
    """
    if replies is None and source.exists() and not (source / INFO).exists():
        raise UsageError(f"{source} is not a run folder. Give a run, or a bundle and a file of replies")
    if out:
        check_folder(out, resume=False)
    info, bundle = _origin(source, replies)
    bundle.verify()
    info = replace(info, model=model or info.model, mode=mode or info.mode)
    kept: list[Rollout] = []
    with grading.runner_notes(), grading.opened_judge(bundle.rulebook, **judge_choices) as judge:
        graded = (
            grade_replies(bundle, replies, judge) if replies else Run.open(source).regraded(judge).rollouts
        )
        for rollout in graded:
            if as_json:
                print_json_text(to_text({key: rollout.get(key) for key in _PRINTED}))
            if out or not as_json or rollout["status"] == "error":
                kept.append(rollout)
    run = Run(info.graded_now(judge_choices["judge_model"]), bundle, kept)
    unjudged = [r["cause"] for r in kept if r["status"] == "error" and r["reply"] is not None]
    remedy = "Grade again once the judge works"
    if out and unjudged and not any(rollout["verdict"] for rollout in kept):
        remedy = f"The judge marked nothing, so {out} was not written"
    elif out:
        run.save(out)
        remedy += ", with another --out"
    if not as_json:
        grading.print_summary(run)
    grading.fail_on_errors(unjudged, remedy)


def _origin(source: Path, replies: Path | None) -> tuple[RunInfo, Bundle]:
    if replies is None:
        return read_header(source)
    if replies.is_dir():
        raise UsageError(f"{replies} is a folder. To grade a saved run afresh, give it alone: grade RUN")
    if replies.name == ROLLOUTS and replies.with_name(INFO).exists():
        # A scripted agent's replies keep their label.
        return replace(read_header(replies.parent)[0], tasks=None, rollouts=None), open_bundle(source)
    return RunInfo(replies.stem), open_bundle(source)
