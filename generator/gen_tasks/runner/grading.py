"""Grading many replies. With a run folder, an interrupted command resumes and keeps its verdicts."""

import hashlib
import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from gen_tasks.bundle.reader import Bundle
from gen_tasks.bundle.tasks import Tasks, as_tasks
from gen_tasks.core.errors import UsageError
from gen_tasks.core.files import file_errors
from gen_tasks.core.records import Json
from gen_tasks.core.threads import in_order
from gen_tasks.gym.agents import traits_of
from gen_tasks.results.files import is_run, read_info, write_header
from gen_tasks.results.info import RunInfo
from gen_tasks.results.memory import without_transcript
from gen_tasks.results.rollouts import Rollout, is_unjudged, key_of, regrade
from gen_tasks.results.run import Run, with_transcripts
from gen_tasks.results.writer import RunWriter
from gen_tasks.rulebooks.reply_format import Judge
from gen_tasks.runner.replies import Replies, Ungraded
from gen_tasks.runner.submissions import Submission

_log = logging.getLogger(__name__)


def grade_replies(
    bundle: Tasks | Path | str,
    replies: Path | str | Iterable[Json] | Run,
    judge: Judge | None = None,
    *,
    submission: bool = False,
    rollouts: int | None = None,
) -> Iterator[Rollout]:
    """Grade a JSON Lines file, or objects of the same form, in order. A repeated id is another rollout.

    Every line is checked before the first is graded. A `submission` may also be a run or its folder. Each
    task then counts `rollouts` times, by default once, and the missing replies come last, as wrong ones.
    """
    if rollouts is not None and not submission:
        raise UsageError("rollouts is for a submission. Add submission=True, or leave it out")
    tasks = as_tasks(bundle)
    if isinstance(replies, Run):
        replies = map(dict, with_transcripts(replies))
    count = 1 if rollouts is None else rollouts
    lines = Submission(tasks, replies, count) if submission else Replies(tasks, replies)
    return in_order(lambda line: line.grade(judge), lines, traits_of(judge).concurrency or 1)


def grade_all(
    source: Replies | Run,
    bundle: Bundle,
    info: RunInfo,
    judge: Judge | None,
    out: Path | None,
    on_rollout: Callable[[Rollout], None],
) -> Run:
    """The run comes back without its transcripts. `on_rollout` sees each rollout, in order."""
    jobs = source if isinstance(source, Replies) else _saved_replies(source)
    if out is None:
        return Run(
            info, bundle, _each(lambda job: without_transcript(job.grade(judge)), jobs, judge, on_rollout)
        )
    count, digest = (
        (len(source), source.digest)
        if isinstance(source, Replies)
        else (len(source.rollouts), _digest(source))
    )
    unfinished = replace(info, unfinished={"sha256": digest, "rollouts": count})
    resume = is_run(out) and read_info(out)[0].unfinished == unfinished.unfinished
    with RunWriter(out, bundle, unfinished, resume=resume) as writer:
        if done := sum(not is_unjudged(rollout) for rollout in writer.rollouts.values()):
            _log.info(f"Resuming {out}: {done:,} of {count:,} rollouts are already graded")

        # Each is saved by its own thread, since a verdict may have to wait its turn to be reported.
        def grade_and_save(job: Ungraded) -> Rollout:
            if job.key not in writer.rollouts or is_unjudged(writer.rollouts[job.key]):
                writer.add(job.grade(judge))
            return writer.rollouts[job.key]

        rollouts = _each(grade_and_save, jobs, judge, on_rollout)
        if not any(map(is_unjudged, rollouts)):
            with file_errors("write", out):
                write_header(out, bundle, info)
    return Run(info, bundle, rollouts, out)


def _each(
    work: Callable[[Ungraded], Rollout],
    jobs: Iterable[Ungraded],
    judge: Judge | None,
    on_rollout: Callable[[Rollout], None],
) -> list[Rollout]:
    rollouts = []
    for rollout in in_order(work, jobs, traits_of(judge).concurrency or 1):
        on_rollout(rollout)
        rollouts.append(rollout)
    return rollouts


def _saved_replies(run: Run) -> Iterator[Ungraded]:
    for rollout in with_transcripts(run):
        item = run.bundle[rollout["task"] - 1]
        yield Ungraded(key_of(rollout), partial(regrade, run.bundle.rulebook, item, rollout))


def _digest(run: Run) -> str:
    digest = hashlib.sha256()
    for rollout in run.rollouts:
        digest.update(repr((key_of(rollout), rollout["reply"], rollout["cause"])).encode())
    return digest.hexdigest()
